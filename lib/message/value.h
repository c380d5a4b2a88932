// An owned field value: a scalar, a message, a list or a map.
//
// Native C++ values convert implicitly to a Value, and can be stored in any
// field that represents them exactly:
//
//   integer      any integer type, an enum by number, a float or double
//   double       double; float if it prints the same (0.1 does, 1.0 / 3 not)
//   float        float or double
//   string       string, bytes, or an enum by name
//
// A value that was read from a field, or created by Int32(), String() and so
// on, is typed, and can be stored only in a field of the same type. Bytes can
// also be stored in a string field. Values other than strings are cheap to
// copy.

#ifndef DYNMSG_MESSAGE_VALUE_H_
#define DYNMSG_MESSAGE_VALUE_H_

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/source/view.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg {

namespace internal {
struct ValueAccess;
struct ValueContent;
}  // namespace internal

class Builder;
class Message;

class Value {
 public:
  using List = std::vector<Value>;
  using Map = std::vector<std::pair<Value, Value>>;

  enum class Kind : uint8_t {
    kInt32,
    kInt64,
    kUint32,
    kUint64,
    kFloat,
    kDouble,
    kBool,
    kEnum,
    kString,
    kBytes,
    kMessage,
    kList,
    kMap,
  };

  // NOLINTBEGIN(google-explicit-constructor): allows SetField("quantity", 3).
  template <std::integral T>
    requires(sizeof(T) <= sizeof(uint64_t) && !std::same_as<T, char>)
  Value(T number)
      : Value(GetValueKind<T>(), static_cast<uint64_t>(number),
              /*is_typed=*/false) {}
  template <std::same_as<float> T>
  Value(T number)
      : Value(Kind::kFloat, std::bit_cast<uint32_t>(number),
              /*is_typed=*/false) {}
  template <std::same_as<double> T>
  Value(T number)
      : Value(Kind::kDouble, std::bit_cast<uint64_t>(number),
              /*is_typed=*/false) {}
  Value(std::string text) : kind_(Kind::kString), text_(std::move(text)) {}
  Value(absl::string_view text) : kind_(Kind::kString), text_(text) {}
  Value(const char* text) : Value(absl::NullSafeStringView(text)) {}
  Value(std::nullptr_t) = delete;
  // `value` must outlive this Value. If it is null, every field rejects it.
  Value(const google::protobuf::EnumValueDescriptor* value);
  Value(const Message& message);
  // Takes a snapshot of `builder`. As in Java, storing it fails if a required
  // field is missing.
  Value(const Builder& builder);
  Value(List elements);
  // For duplicate keys, the last value is stored at the first key's position.
  Value(Map entries);
  // NOLINTEND(google-explicit-constructor)

  static Value Int32(int32_t number) { return MarkTyped(number); }
  static Value Int64(int64_t number) { return MarkTyped(number); }
  static Value Uint32(uint32_t number) { return MarkTyped(number); }
  static Value Uint64(uint64_t number) { return MarkTyped(number); }
  static Value Float(float number) { return MarkTyped(number); }
  static Value Double(double number) { return MarkTyped(number); }
  static Value String(std::string text) { return MarkTyped(std::move(text)); }
  static Value Bytes(std::string bytes);
  // `type` must outlive the value. It need not declare `number`.
  static Value Enum(const google::protobuf::EnumDescriptor& type, int number);

  // Returns a typed copy of `view`, with the errors of Message::CopyOf. The
  // schema must outlive the copy of an enum value.
  static absl::StatusOr<Value> CopyOf(const ValueView& view);

  Kind kind() const { return kind_; }

  // Converts to T: Value, Message, or any scalar or string type that
  // ValueView::As supports, with the same errors. A string_view points into
  // this Value.
  template <typename T>
  absl::StatusOr<T> As() const;

  // Each is empty or null for a value of another kind.
  absl::Span<const Value> list() const;
  absl::Span<const std::pair<Value, Value>> map() const;
  const Message* message() const;
  const google::protobuf::EnumDescriptor* enum_type() const {
    return enum_type_;
  }

  // Debug output: the format of ValueView, `[a, b]` or `{key: value}`. A value
  // that was read from a `debug_redact` field prints as `[REDACTED]`.
  template <typename Out>
  friend void AbslStringify(Out& out, const Value& value) {
    out.Append(value.ToRedactedString());
  }
  friend std::ostream& operator<<(std::ostream& out, const Value& value);

 private:
  friend struct internal::ValueAccess;

  Value(Kind kind, uint64_t bits, bool is_typed)
      : kind_(kind), is_typed_(is_typed), bits_(bits) {}

  static Value MarkTyped(Value value) {
    value.is_typed_ = true;
    return value;
  }

  template <typename T>
  static constexpr Kind GetValueKind() {
    if (std::same_as<T, bool>) return Kind::kBool;
    if (sizeof(T) == sizeof(uint64_t)) {
      return std::is_signed_v<T> ? Kind::kInt64 : Kind::kUint64;
    }
    return std::is_signed_v<T> ? Kind::kInt32 : Kind::kUint32;
  }

  std::string ToRedactedString() const;

  Kind kind_;
  bool is_typed_ = false;
  bool is_redacted_ = false;
  uint64_t bits_ = 0;
  const google::protobuf::EnumDescriptor* enum_type_ = nullptr;
  std::string text_;
  std::shared_ptr<const internal::ValueContent> content_;
};

}  // namespace dynmsg

#endif  // DYNMSG_MESSAGE_VALUE_H_
