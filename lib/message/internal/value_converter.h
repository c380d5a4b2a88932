// Validates a Value against a field and converts it to the field's type.

#ifndef DYNMSG_MESSAGE_INTERNAL_VALUE_CONVERTER_H_
#define DYNMSG_MESSAGE_INTERNAL_VALUE_CONVERTER_H_

#include <cstddef>
#include <cstdint>

#include "absl/base/attributes.h"
#include "absl/status/status.h"
#include "dynmsg/message/internal/private_access.h"
#include "dynmsg/message/value.h"
#include "dynmsg/schema/internal/layout.h"

namespace dynmsg::internal {

// Validates the values of one Builder call before any is stored, and converts
// each in place to the representation that its field stores.
class ValueConverter {
 public:
  // For the fields of a message at nesting depth `depth`. `redact` means that
  // the message is within a redacted field, so errors redact all values.
  explicit ValueConverter(int depth, bool redact = false)
      : depth_(depth), redact_(redact) {}

  // Converts a singular value, a list element or a map entry message.
  absl::Status ConvertValue(const FieldInfo& field, Value& value);
  absl::Status ConvertList(const FieldInfo& field, Value::List& values);

  absl::Status ConvertEntry(const FieldInfo& map, Value& key, Value& value);
  absl::Status ConvertEntries(const FieldInfo& map, Value::Map& entries);

  // Converts `value` to a message of `layout`, to be stored `levels` nesting
  // levels below `depth`.
  absl::Status ConvertMessageValue(const MessageLayout& layout, Value& value,
                                   int levels);

  // An upper bound on the bytes that the converted values add to the message.
  size_t bytes() const { return bytes_; }

 private:
  absl::Status CheckEntryDepth(const FieldInfo& map) const;
  absl::Status ConvertAtDepth(const FieldInfo& field, Value& value, int levels);

  int depth_;
  bool redact_;
  size_t bytes_ = 0;
};

// Whether `value` is a scalar that `field` can store without conversion,
// provided that it is valid UTF-8. A fast check, with false negatives.
ABSL_ATTRIBUTE_ALWAYS_INLINE inline bool CanStoreWithoutConversion(
    const FieldInfo& field, const Value& value) {
  using Kind = Value::Kind;
  const Kind expected = GetValueKind(field.type);
  const uint64_t bits = ValueAccess::scalar(value).bits;
  if (value.kind() == expected) {
    return expected == Kind::kEnum
               ? value.enum_type() == field.descriptor->enum_type() &&
                     field.AcceptsValue(bits)
               : expected != Kind::kMessage;
  }
  if (ValueAccess::is_typed(value)) return false;
  if (value.kind() == Kind::kString) return expected == Kind::kBytes;
  // All integer kinds have the same representation for values below 2^31.
  return value.kind() <= Kind::kUint64 && bits >> 31 == 0 &&
         (expected <= Kind::kUint64 ||
          (expected == Kind::kEnum && field.AcceptsValue(bits)));
}

// Converts `key` to the key type of `map`.
absl::Status ConvertMapKey(const FieldInfo& map, Value& key, bool redact);

}  // namespace dynmsg::internal

#endif  // DYNMSG_MESSAGE_INTERNAL_VALUE_CONVERTER_H_
