#include "dynmsg/path/internal/unknown_values.h"

#include <cstdint>

#include "absl/strings/string_view.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/source.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/wire/internal/record.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {
namespace {

FieldValue<WireNode> DecodeFieldValue(const Record& record, FieldType type) {
  return {{DecodeBits(type, record.raw), record.payload}, {&record.payload, 1}};
}

}  // namespace

bool UnknownValueReader::VisitRecord(const Record& record) {
  if (selected_field_.number == 0) return VisitRecordOfAnyNumber(record);
  if (record.number() != selected_field_.number) return true;
  if (!selected_field_.has_presence || record.tag == selected_field_.tag) {
    return on_value_({&selected_field_, count_++, record.wire_type(),
                      DecodeFieldValue(record, selected_field_.type)});
  }
  return record.tag != selected_field_.packed_tag ||
         source_.VisitPacked(
             record.payload, selected_field_.wire_type(),
             [&](uint64_t raw, absl::string_view) {
               return on_value_({&selected_field_,
                                 count_++,
                                 selected_field_.wire_type(),
                                 {{DecodeBits(selected_field_.type, raw)}}});
             });
}

bool UnknownValueReader::VisitRecordOfAnyNumber(const Record& record) {
  UnknownFieldInfo field(record.number(),
                         GetDefaultFieldType(record.wire_type()));
  // A bare number would name the declared field, so the path needs a type.
  field.has_presence =
      selected_field_.parent->FindField(field.number) != nullptr;
  const uint32_t counter_tag = field.has_presence
                                   ? record.tag
                                   : MakeTag(field.number, WireType::kVarint);
  return on_value_({&field, count_by_tag_[counter_tag]++, record.wire_type(),
                    DecodeFieldValue(record, field.type)});
}

}  // namespace dynmsg::internal
