// Borrowed, read-only views of messages and values, backed by serialized bytes
// or by a message object. A view owns nothing: its data and its schema must
// outlive it. A view that is passed to a callback is valid during that call.

#ifndef DYNMSG_SOURCE_VIEW_H_
#define DYNMSG_SOURCE_VIEW_H_

#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <limits>
#include <string>
#include <type_traits>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/schema/schema.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"

namespace dynmsg {

namespace internal {
struct ViewAccess;
}  // namespace internal

// A message. Message and Builder convert to one implicitly.
class MessageView {
 public:
  // Serialized bytes. They are not parsed here, so malformed bytes are reported
  // on use.
  MessageView(const Type& type, absl::string_view bytes)
      : layout_(&type.layout()), bytes_(bytes) {}

  // A message object, generated or dynamic.
  //   InvalidArgument: its descriptor is not that of `type`.
  static absl::StatusOr<MessageView> FromProto(
      const Type& type, const google::protobuf::Message& proto);

  Type type() const { return Type(*layout_); }

  // Returns the serialized message. A view of bytes returns them unchanged.
  std::string ToBytes() const;

  // Text for logs, in which each `debug_redact` field is `name: [REDACTED]`. An
  // Any is expanded, or if it cannot be, its `value` is redacted. After
  // malformed bytes, the text ends with the error as a comment.
  template <typename Out>
  friend void AbslStringify(Out& out, const MessageView& message) {
    out.Append(message.ToRedactedString());
  }
  friend std::ostream& operator<<(std::ostream& out,
                                  const MessageView& message);

 private:
  friend class ValueView;
  friend struct internal::ViewAccess;

  MessageView() = default;

  std::string ToRedactedString() const;

  const internal::MessageLayout* layout_ = nullptr;
  // One of these three holds the message.
  absl::string_view bytes_;
  absl::Span<const absl::string_view> parts_;
  const google::protobuf::Message* proto_ = nullptr;
};

// One value: a scalar, a string or a message.
class ValueView {
 public:
  using FieldType = google::protobuf::FieldDescriptor::Type;

  // A whole message, as a value that no field holds.
  explicit ValueView(const MessageView& message)
      : type_(FieldType::TYPE_MESSAGE), message_(message) {}

  FieldType type() const { return type_; }
  bool is_message() const { return message_.layout_ != nullptr; }

  // The field that holds the value; for a map's value, the entry's value field.
  // Null for a root, a payload, an unknown field and a computed value.
  const google::protobuf::FieldDescriptor* field() const { return field_; }

  // The value as a T, which is one of:
  //   bool; int32_t, int64_t, uint32_t or uint64_t, for integers and enums;
  //   float for floats; double for floats and doubles;
  //   absl::string_view or std::string, for strings, bytes and enum names;
  //   MessageView.
  // Errors:
  //   InvalidArgument: the value is of another kind.
  //   OutOfRange: the number does not fit T, or the enum number has no name.
  template <typename T>
  absl::StatusOr<T> As() const {
    // The common cases are inline, since a call is a significant part of the
    // cost of a short query.
    if constexpr (std::same_as<T, absl::string_view> ||
                  std::same_as<T, std::string>) {
      if (IsOneOf<FieldType::TYPE_STRING, FieldType::TYPE_BYTES>()) {
        return T(bytes_.data(), bytes_.size());
      }
    } else if constexpr (std::integral<T> && !std::same_as<T, bool>) {
      if (bits_ <=
              uint64_t{std::numeric_limits<std::make_signed_t<T>>::max()} &&
          !IsOneOf<FieldType::TYPE_STRING, FieldType::TYPE_BYTES,
                   FieldType::TYPE_FLOAT, FieldType::TYPE_DOUBLE,
                   FieldType::TYPE_BOOL, FieldType::TYPE_MESSAGE,
                   FieldType::TYPE_GROUP>()) {
        return static_cast<T>(bits_);
      }
    }
    return ConvertValue<T>();
  }

  // Text for logs: a literal, a message as MessageView prints it, or
  // `[REDACTED]` if field() is marked `debug_redact`.
  template <typename Out>
  friend void AbslStringify(Out& out, const ValueView& value) {
    out.Append(value.ToRedactedString());
  }
  friend std::ostream& operator<<(std::ostream& out, const ValueView& value);

 private:
  friend struct internal::ViewAccess;

  ValueView() = default;

  template <FieldType... kTypes>
  bool IsOneOf() const {
    return (((1U << kTypes) | ...) >> type_ & 1) != 0;
  }
  template <typename T>
  absl::StatusOr<T> ConvertValue() const;
  std::string ToRedactedString() const;

  FieldType type_ = FieldType::TYPE_BYTES;
  bool is_redacted_ = false;
  const google::protobuf::FieldDescriptor* field_ = nullptr;
  uint64_t bits_ = 0;
  absl::string_view bytes_;
  MessageView message_;
};

}  // namespace dynmsg

#endif  // DYNMSG_SOURCE_VIEW_H_
