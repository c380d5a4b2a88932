// Visits a whole message for a printer, in field number order.

#ifndef DYNMSG_SOURCE_INTERNAL_FIELD_VISITOR_H_
#define DYNMSG_SOURCE_INTERNAL_FIELD_VISITOR_H_

#include <cstddef>
#include <cstdint>
#include <utility>

#include "absl/base/attributes.h"
#include "absl/base/optimization.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/reflection_source.h"
#include "dynmsg/source/internal/source.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/source/internal/wire_source.h"
#include "dynmsg/wire/internal/record.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {

// As Source::VisitFields, but passes the values of singular fields:
//   on_value(field, field_value), for each that is present;
//   on_repeated(field, node), for each list or map that may have content;
//   on_unknown(record), last.
template <typename SourceType, typename OnValue, typename OnRepeated>
ABSL_ATTRIBUTE_NOINLINE bool VisitByField(
    SourceType& source, typename SourceType::Node node,
    const MessageLayout& layout, OnValue&& on_value, OnRepeated&& on_repeated,
    absl::FunctionRef<bool(const Record&)> on_unknown) {
  const auto on_field = [&](const FieldInfo& field, auto part) {
    if (field.repeated) return on_repeated(field, part);
    return source.VisitSingular(part, field, [&](const auto& field_value) {
      return on_value(field, field_value);
    });
  };
  return source.VisitFields(node, layout, on_field, on_unknown);
}

// An index of a message whose records are in field number order, with none
// superseded, as serializers write them. One pass then yields every value.
class OrderedFieldIndex {
 public:
  struct IndexedField {
    const FieldInfo* info;
    uint64_t raw;
    // The payload of a singular field; all the records of a list or map.
    const char* begin;
    const char* end;
  };

  // Returns false for any other message, malformed ones included.
  ABSL_ATTRIBUTE_ALWAYS_INLINE bool IndexRecords(absl::string_view bytes,
                                                 const MessageLayout& layout) {
    IndexedField* next_field = fields_;
    uint32_t run_tag = 0;
    uint32_t number = 0;
    uint64_t seen_oneofs = 0;
    for (const char *cursor = bytes.data(), *end = GetEnd(bytes);
         cursor < end;) {
      Record record;
      cursor = ReadRecord(cursor, end, record);
      if (ABSL_PREDICT_FALSE(cursor == nullptr)) return false;
      if (record.tag == run_tag) {
        next_field[-1].end = cursor;
        continue;
      }
      const FieldInfo* info = layout.FindField(record.number());
      if (ABSL_PREDICT_FALSE(record.number() <= number)) return false;
      number = record.number();
      run_tag = 0;
      if (ABSL_PREDICT_FALSE(info == nullptr)) {
        has_unknown_ = true;
        continue;
      }
      const uint64_t oneof = info->oneof < 0 ? 0 : 1ULL << (info->oneof & 63);
      if (ABSL_PREDICT_FALSE(!info->AcceptsTag(record.tag) ||
                             (seen_oneofs & oneof) != 0 ||
                             next_field == fields_ + kMaxFieldCount)) {
        return false;
      }
      seen_oneofs |= oneof;
      if (info->repeated) {
        has_unknown_ |= HoldsClosedEnum(*info);
        run_tag = record.tag;
        *next_field++ = {info, 0, record.begin, cursor};
      } else if (ABSL_PREDICT_TRUE(info->AcceptsValue(record.raw))) {
        *next_field++ = {info, record.raw, record.payload.data(),
                         GetEnd(record.payload)};
      } else {
        return false;
      }
    }
    end_ = next_field;
    return !layout.is_message_set();
  }

  const IndexedField* begin() const { return fields_; }
  const IndexedField* end() const { return end_; }
  bool may_have_unknown() const { return has_unknown_; }

 private:
  static constexpr size_t kMaxFieldCount = 24;

  const IndexedField* end_ = fields_;
  bool has_unknown_ = false;
  IndexedField fields_[kMaxFieldCount];
};

// As VisitByField, with the fastest implementation for each source.
template <typename... Visitors>
bool VisitMessageContents(ReflectionSource source, ReflectionSource::Node node,
                          const MessageLayout& layout, Visitors&&... visitors) {
  return VisitByField(source, node, layout, visitors...);
}

template <typename OnValue, typename OnRepeated, typename OnUnknown>
ABSL_ATTRIBUTE_ALWAYS_INLINE inline bool VisitMessageContents(
    WireSource& source, WireNode node, const MessageLayout& layout,
    OnValue&& on_value, OnRepeated&& on_repeated, OnUnknown&& on_unknown) {
  OrderedFieldIndex fields;
  if (ABSL_PREDICT_FALSE(node.size() != 1 ||
                         !fields.IndexRecords(node[0], layout))) {
    return VisitByField(source, node, layout, on_value, on_repeated,
                        on_unknown);
  }
  // Reused for every field: copying a temporary causes a store-forwarding
  // stall.
  FieldValue<WireNode> field_value;
  field_value.message = {&field_value.scalar.bytes, 1};
  for (const OrderedFieldIndex::IndexedField& field : fields) {
    const FieldInfo& info = *field.info;
    field_value.scalar.bytes = {field.begin, field.end};
    if (info.repeated) {
      if (!on_repeated(info, field_value.message)) return false;
      continue;
    }
    // A record has a number or a payload, and the other is zero.
    field_value.scalar.bits =
        field.raw == 0 ? 0 : DecodeBits(info.type, field.raw);
    const bool present = info.has_presence || !field_value.scalar.is_zero();
    if (present && !on_value(info, std::as_const(field_value))) return false;
  }
  return !fields.may_have_unknown() ||
         source.VisitUnknownFields(node, layout, on_unknown);
}

}  // namespace dynmsg::internal

#endif  // DYNMSG_SOURCE_INTERNAL_FIELD_VISITOR_H_
