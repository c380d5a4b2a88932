// Maps wire records to their fields and decodes their values.

#ifndef DYNMSG_SOURCE_INTERNAL_WIRE_FIELDS_H_
#define DYNMSG_SOURCE_INTERNAL_WIRE_FIELDS_H_

#include <cstdint>

#include "absl/base/attributes.h"
#include "absl/base/optimization.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/wire/internal/record.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {

// A serialized message: the payloads of all its occurrences, in file order.
using WireNode = absl::Span<const absl::string_view>;

// Parse errors that can be detected only with the type of a field.
inline constexpr absl::string_view kInvalidUtf8Message =
    "a string is not valid UTF-8";
inline constexpr absl::string_view kMalformedPackedNumberMessage =
    "a number in a packed list is truncated or too long";

inline const char* GetEnd(absl::string_view bytes) {
  return bytes.data() + bytes.size();
}

// The group that holds one item of a MessageSet, and the records within it.
inline constexpr uint32_t kMessageSetItemTag =
    MakeTag(1, WireType::kStartGroup);
inline constexpr uint32_t kMessageSetTypeIdTag = MakeTag(2, WireType::kVarint);
inline constexpr uint32_t kMessageSetPayloadTag = MakeTag(3, WireType::kLength);

// A MessageSet item, represented as a length-delimited record: `begin` and
// `end` span the group, while `body` and `payload` are those of the message
// inside.
struct MessageSetItem {
  const FieldInfo* field = nullptr;  // Null if the schema lacks the extension.
  Record record;
  bool has_dropped_records = false;  // Whether a parse drops part of it.
};
MessageSetItem ParseMessageSetItem(const MessageLayout& layout, Record group);

// Returns the field whose number and wire type `record` has, or null for an
// unknown field. An item of a MessageSet is rewritten as
// MessageSetItem::record.
ABSL_ATTRIBUTE_ALWAYS_INLINE inline const FieldInfo* FindRecordField(
    const MessageLayout& layout, Record& record) {
  const FieldInfo* field = layout.FindField(record.number());
  if (ABSL_PREDICT_TRUE(field != nullptr && field->AcceptsTag(record.tag))) {
    return field;
  }
  if (record.tag != kMessageSetItemTag || !layout.is_message_set()) {
    return nullptr;
  }
  const MessageSetItem item = ParseMessageSetItem(layout, record);
  record = item.record;
  return item.field;
}

// Decodes the value in a record of `field`, which is neither packed nor a
// message.
ABSL_ATTRIBUTE_ALWAYS_INLINE inline Scalar DecodeScalar(const FieldInfo& field,
                                                        const Record& record) {
  if (record.wire_type() == WireType::kLength) return {.bytes = record.payload};
  return {.bits = DecodeBits(field.type, record.raw)};
}

// Whether a record of `field` is an unknown field for some values.
inline bool HoldsClosedEnum(const FieldInfo& field) {
  return field.value_field().closed_enum != nullptr;
}

// Returns the oneof member that `record` makes active, or null.
inline const FieldInfo* FindOneofMember(const MessageLayout& layout, int oneof,
                                        uint32_t tag, uint64_t raw) {
  const FieldInfo* field = layout.FindField(GetTagFieldNumber(tag));
  return field != nullptr && field->oneof == oneof && field->tag == tag &&
                 field->AcceptsValue(raw)
             ? field
             : nullptr;
}

}  // namespace dynmsg::internal

#endif  // DYNMSG_SOURCE_INTERNAL_WIRE_FIELDS_H_
