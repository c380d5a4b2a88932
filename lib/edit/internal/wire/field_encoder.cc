#include "dynmsg/edit/internal/wire/field_encoder.h"

#include <string>

#include "absl/types/span.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/wire/internal/record.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {
namespace {

void AppendNumber(const FieldInfo& field, const Scalar& value,
                  std::string& out) {
  AppendRaw(field.wire_type(), EncodeBits(field.type, value.bits), out);
}

}  // namespace

void AppendRecord(const FieldInfo& field, const Scalar& value,
                  std::string& out) {
  if (field.in_message_set) {
    std::string item;
    AppendVarint(kMessageSetTypeIdTag, item);
    AppendVarint(field.number, item);
    AppendPayloadRecord(kMessageSetPayloadTag, value.bytes, item);
    AppendPayloadRecord(kMessageSetItemTag, item, out);
  } else if (field.is_string_or_bytes() || field.is_message()) {
    AppendPayloadRecord(field.tag, value.bytes, out);
  } else {
    AppendVarint(field.tag, out);
    AppendNumber(field, value, out);
  }
}

void AppendEntry(const FieldInfo& field, const Scalar& key, const Scalar& value,
                 std::string& out) {
  std::string entry;
  AppendRecord(field.map_key(), key, entry);
  AppendRecord(field.map_value(), value, entry);
  AppendPayloadRecord(field.tag, entry, out);
}

void AppendElements(const FieldInfo& field, absl::Span<const Scalar> values,
                    bool within_packed, std::string& out) {
  for (const Scalar& value : values) {
    if (within_packed) {
      AppendNumber(field, value, out);
    } else {
      AppendRecord(field, value, out);
    }
  }
}

void AppendList(const FieldInfo& field, absl::Span<const Scalar> values,
                std::string& out) {
  if (!field.writes_packed || values.empty()) {
    AppendElements(field, values, false, out);
    return;
  }
  std::string packed;
  AppendElements(field, values, true, packed);
  AppendPayloadRecord(field.packed_tag, packed, out);
}

}  // namespace dynmsg::internal
