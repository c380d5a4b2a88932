#include "dynmsg/source/view.h"

#include <concepts>
#include <cstdint>
#include <ostream>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/internal/redaction.h"
#include "dynmsg/base/status.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/internal/debug_text.h"
#include "dynmsg/source/internal/view_access.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"

namespace dynmsg {
namespace {

using google::protobuf::FieldDescriptor;
using internal::FieldType;
using internal::Scalar;
using internal::ViewAccess;

absl::Status MakeTypeMismatchError(const ValueView& value,
                                   absl::string_view expected_type) {
  return absl::InvalidArgumentError(
      absl::StrCat("a value of type ", FieldDescriptor::TypeName(value.type()),
                   " cannot be read as ", expected_type));
}

template <typename T, typename WideInteger>
absl::StatusOr<T> NarrowInteger(WideInteger number, bool redact) {
  if (std::in_range<T>(number)) return static_cast<T>(number);
  return absl::OutOfRangeError(absl::StrCat(
      internal::RedactIf(redact, absl::StrCat(number)), " does not fit ",
      std::signed_integral<T> ? "" : "u", "int", 8 * sizeof(T), "_t"));
}

template <typename T>
absl::StatusOr<T> ReadInteger(const ValueView& value) {
  const Scalar scalar = ViewAccess::scalar(value);
  const bool redact = ViewAccess::is_redacted(value);
  if (internal::IsSigned(value.type())) {
    return NarrowInteger<T>(scalar.as_signed(), redact);
  }
  const auto kind = FieldDescriptor::TypeToCppType(value.type());
  if (kind == FieldDescriptor::CPPTYPE_UINT32 ||
      kind == FieldDescriptor::CPPTYPE_UINT64) {
    return NarrowInteger<T>(scalar.bits, redact);
  }
  return MakeTypeMismatchError(value, "an integer");
}

absl::StatusOr<absl::string_view> ReadString(const ValueView& value) {
  const Scalar scalar = ViewAccess::scalar(value);
  if (value.type() == FieldType::TYPE_STRING ||
      value.type() == FieldType::TYPE_BYTES) {
    return scalar.bytes;
  }
  if (value.type() != FieldType::TYPE_ENUM || value.field() == nullptr) {
    return MakeTypeMismatchError(value, "a string");
  }
  const google::protobuf::EnumDescriptor& type = *value.field()->enum_type();
  const auto number = static_cast<int>(scalar.as_signed());
  if (const auto* enum_value = type.FindValueByNumber(number)) {
    return enum_value->name();
  }
  return absl::OutOfRangeError(
      absl::StrCat(type.full_name(), " has no name for ",
                   internal::RedactIf(ViewAccess::is_redacted(value),
                                      absl::StrCat(number))));
}

}  // namespace

absl::StatusOr<MessageView> MessageView::FromProto(
    const Type& type, const google::protobuf::Message& proto) {
  if (proto.GetDescriptor() == &type.descriptor()) {
    return ViewAccess::MakeMessage(type.layout(), &proto);
  }
  const absl::string_view name = proto.GetDescriptor()->full_name();
  return absl::InvalidArgumentError(
      absl::StrCat("expected a ", type.full_name(), ", got a ", name,
                   name == type.full_name() ? " of another schema" : ""));
}

std::string MessageView::ToBytes() const {
  return proto_ != nullptr ? proto_->SerializePartialAsString()
                           : absl::StrJoin(ViewAccess::wire(*this), "");
}

std::string MessageView::ToRedactedString() const {
  return internal::FormatDebugMessage(*this, /*redact=*/true);
}

std::ostream& operator<<(std::ostream& out, const MessageView& message) {
  return out << message.ToRedactedString();
}

std::string ValueView::ToRedactedString() const {
  if (is_redacted_) return std::string(internal::kRedactedValue);
  if (is_message()) return message_.ToRedactedString();
  return internal::FormatDebugScalar(
      type_, field_ == nullptr ? nullptr : field_->enum_type(),
      ViewAccess::scalar(*this));
}

std::ostream& operator<<(std::ostream& out, const ValueView& value) {
  return out << value.ToRedactedString();
}

template <typename T>
absl::StatusOr<T> ValueView::ConvertValue() const {
  const Scalar scalar = ViewAccess::scalar(*this);
  if constexpr (std::same_as<T, bool>) {
    if (type_ == FieldType::TYPE_BOOL) return bits_ != 0;
    return MakeTypeMismatchError(*this, "bool");
  } else if constexpr (std::integral<T>) {
    return ReadInteger<T>(*this);
  } else if constexpr (std::floating_point<T>) {
    if (type_ == FieldType::TYPE_FLOAT) return scalar.as_float();
    if constexpr (std::same_as<T, double>) {
      if (type_ == FieldType::TYPE_DOUBLE) return scalar.as_double();
    }
    return MakeTypeMismatchError(*this,
                                 std::same_as<T, float> ? "float" : "double");
  } else if constexpr (std::same_as<T, MessageView>) {
    if (is_message()) return message_;
    return MakeTypeMismatchError(*this, "a message");
  } else {
    ABSL_ASSIGN_OR_RETURN(const absl::string_view text, ReadString(*this));
    return T(text);
  }
}

template absl::StatusOr<bool> ValueView::ConvertValue() const;
template absl::StatusOr<int32_t> ValueView::ConvertValue() const;
template absl::StatusOr<int64_t> ValueView::ConvertValue() const;
template absl::StatusOr<uint32_t> ValueView::ConvertValue() const;
template absl::StatusOr<uint64_t> ValueView::ConvertValue() const;
template absl::StatusOr<float> ValueView::ConvertValue() const;
template absl::StatusOr<double> ValueView::ConvertValue() const;
template absl::StatusOr<absl::string_view> ValueView::ConvertValue() const;
template absl::StatusOr<std::string> ValueView::ConvertValue() const;
template absl::StatusOr<MessageView> ValueView::ConvertValue() const;

}  // namespace dynmsg
