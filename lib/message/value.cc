#include "dynmsg/message/value.h"

#include <concepts>
#include <cstdint>
#include <memory>
#include <ostream>
#include <string>
#include <utility>
#include <variant>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/internal/redaction.h"
#include "dynmsg/base/status.h"
#include "dynmsg/message/builder.h"
#include "dynmsg/message/internal/private_access.h"
#include "dynmsg/message/message.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/internal/debug_text.h"
#include "dynmsg/source/internal/view_access.h"
#include "dynmsg/source/view.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg {
namespace {

using internal::FieldType;
using internal::ValueAccess;
using internal::ValueContent;
using internal::ViewAccess;

template <typename T>
std::shared_ptr<const ValueContent> MakeSharedContent(
    T data, bool from_builder = false) {
  return std::make_shared<const ValueContent>(
      ValueContent{std::move(data), from_builder});
}

template <typename T>
const T* GetContentIf(const std::shared_ptr<const ValueContent>& content) {
  return content == nullptr ? nullptr : std::get_if<T>(&content->data);
}

absl::Status MakeWrongKindError(const Value& value,
                                absl::string_view expected) {
  return absl::InvalidArgumentError(absl::StrCat(
      ValueAccess::DescribeValue(value), " cannot be read as ", expected));
}

absl::StatusOr<absl::string_view> GetEnumName(const Value& value) {
  const int64_t number = ValueAccess::scalar(value).as_signed();
  const google::protobuf::EnumDescriptor& type = *value.enum_type();
  if (const auto* enum_value =
          type.FindValueByNumber(static_cast<int>(number))) {
    return enum_value->name();
  }
  return absl::OutOfRangeError(
      absl::StrCat(EscapeForError(type.full_name()), " has no name for ",
                   internal::RedactIf(ValueAccess::is_redacted(value),
                                      absl::StrCat(number))));
}

}  // namespace

Value::Value(const google::protobuf::EnumValueDescriptor* value)
    : Value(value == nullptr ? Value(Kind::kEnum, 0, /*is_typed=*/true)
                             : Enum(*value->type(), value->number())) {}

Value::Value(const Message& message)
    : kind_(Kind::kMessage), content_(MakeSharedContent(message)) {}

Value::Value(const Builder& builder)
    : kind_(Kind::kMessage),
      content_(
          MakeSharedContent(builder.BuildPartial(), /*from_builder=*/true)) {}

Value::Value(List elements)
    : kind_(Kind::kList), content_(MakeSharedContent(std::move(elements))) {}

Value::Value(Map entries)
    : kind_(Kind::kMap), content_(MakeSharedContent(std::move(entries))) {}

Value Value::Bytes(std::string bytes) {
  Value value = String(std::move(bytes));
  value.kind_ = Kind::kBytes;
  return value;
}

Value Value::Enum(const google::protobuf::EnumDescriptor& type, int number) {
  return ValueAccess::MakeScalarValue(
      FieldType::TYPE_ENUM, internal::MakeSignedScalar(number), &type);
}

absl::StatusOr<Value> Value::CopyOf(const ValueView& view) {
  if (view.is_message()) {
    ABSL_ASSIGN_OR_RETURN(const Message message,
                          Message::CopyOf(ViewAccess::message(view)));
    return ValueAccess::SetRedacted(message, ViewAccess::is_redacted(view));
  }
  return ValueAccess::SetRedacted(
      ValueAccess::MakeScalarValue(
          view.type(), ViewAccess::scalar(view),
          view.field() == nullptr ? nullptr : view.field()->enum_type()),
      ViewAccess::is_redacted(view));
}

template <typename T>
absl::StatusOr<T> Value::As() const {
  if constexpr (std::same_as<T, Value>) {
    return *this;
  } else if constexpr (std::same_as<T, Message>) {
    if (message() != nullptr) return *message();
    return MakeWrongKindError(*this, "a message");
  } else {
    if (kind_ == Kind::kList || kind_ == Kind::kMap) {
      return MakeWrongKindError(*this, "one value");
    }
    if constexpr (std::convertible_to<T, absl::string_view>) {
      if (enum_type_ != nullptr) return absl::StatusOr<T>(GetEnumName(*this));
    }
    return ViewAccess::MakeScalar(ValueAccess::GetFieldType(*this),
                                  ValueAccess::scalar(*this), is_redacted_)
        .As<T>();
  }
}

template absl::StatusOr<bool> Value::As() const;
template absl::StatusOr<int32_t> Value::As() const;
template absl::StatusOr<int64_t> Value::As() const;
template absl::StatusOr<uint32_t> Value::As() const;
template absl::StatusOr<uint64_t> Value::As() const;
template absl::StatusOr<float> Value::As() const;
template absl::StatusOr<double> Value::As() const;
template absl::StatusOr<absl::string_view> Value::As() const;
template absl::StatusOr<std::string> Value::As() const;
template absl::StatusOr<Message> Value::As() const;
template absl::StatusOr<Value> Value::As() const;

absl::Span<const Value> Value::list() const {
  const List* elements = GetContentIf<List>(content_);
  return elements == nullptr ? absl::Span<const Value>() : *elements;
}

absl::Span<const std::pair<Value, Value>> Value::map() const {
  const Map* entries = GetContentIf<Map>(content_);
  return entries == nullptr ? absl::Span<const Map::value_type>() : *entries;
}

const Message* Value::message() const {
  return GetContentIf<Message>(content_);
}

std::string Value::ToRedactedString() const {
  if (is_redacted_) return std::string(internal::kRedactedValue);
  const auto append_value = [](std::string* out, const Value& value) {
    const bool needs_braces = value.message() != nullptr && !value.is_redacted_;
    absl::StrAppend(out, needs_braces ? "{\n" : "", value,
                    needs_braces ? "}" : "");
  };
  switch (kind_) {
    case Kind::kMessage:
      return absl::StrCat(*message());
    case Kind::kList:
      return absl::StrCat("[", absl::StrJoin(list(), ", ", append_value), "]");
    case Kind::kMap:
      return absl::StrCat(
          "{",
          absl::StrJoin(map(), ", ",
                        absl::PairFormatter(append_value, ": ", append_value)),
          "}");
    default:
      return internal::FormatDebugScalar(ValueAccess::GetFieldType(*this),
                                         enum_type_,
                                         ValueAccess::scalar(*this));
  }
}

std::ostream& operator<<(std::ostream& out, const Value& value) {
  return out << value.ToRedactedString();
}

namespace internal {

Value ValueAccess::MakeScalarValue(const FieldInfo& field,
                                   const Scalar& scalar) {
  const bool is_enum = field.type == FieldType::TYPE_ENUM;
  Value value = MakeScalarValue(
      field.type, scalar, is_enum ? field.descriptor->enum_type() : nullptr);
  if (is_enum) value.content_ = MakeSharedContent(Type(*field.parent).schema());
  value.is_redacted_ = IsRedactedInLogs(field);
  return value;
}

FieldType ValueAccess::GetFieldType(const Value& value) {
  switch (value.kind()) {
    case Value::Kind::kInt32:
      return FieldType::TYPE_INT32;
    case Value::Kind::kInt64:
      return FieldType::TYPE_INT64;
    case Value::Kind::kUint32:
      return FieldType::TYPE_UINT32;
    case Value::Kind::kUint64:
      return FieldType::TYPE_UINT64;
    case Value::Kind::kFloat:
      return FieldType::TYPE_FLOAT;
    case Value::Kind::kDouble:
      return FieldType::TYPE_DOUBLE;
    case Value::Kind::kBool:
      return FieldType::TYPE_BOOL;
    case Value::Kind::kEnum:
      return FieldType::TYPE_ENUM;
    case Value::Kind::kString:
      return FieldType::TYPE_STRING;
    case Value::Kind::kBytes:
      return FieldType::TYPE_BYTES;
    default:
      return FieldType::TYPE_MESSAGE;
  }
}

std::string ValueAccess::DescribeValue(const Value& value) {
  if (value.kind() == Value::Kind::kList) return "a list";
  if (value.kind() == Value::Kind::kMap) return "a map";
  absl::string_view name =
      google::protobuf::FieldDescriptor::TypeName(GetFieldType(value));
  if (value.enum_type() != nullptr) name = value.enum_type()->full_name();
  if (const Message* message = value.message()) {
    name = MessageAccess::layout(*message).descriptor().full_name();
  }
  return absl::StrCat("a value of type ", EscapeForError(name));
}

}  // namespace internal
}  // namespace dynmsg
