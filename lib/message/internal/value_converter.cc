#include "dynmsg/message/internal/value_converter.h"

#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/internal/redaction.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/message/builder.h"
#include "dynmsg/message/internal/field_lookup.h"
#include "dynmsg/message/internal/message_storage.h"
#include "dynmsg/message/internal/private_access.h"
#include "dynmsg/message/internal/reflection_util.h"
#include "dynmsg/message/message.h"
#include "dynmsg/message/value.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/internal/names.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/descriptor.h"
#include "utf8_validity.h"

namespace dynmsg::internal {
namespace {

using google::protobuf::EnumDescriptor;
using Kind = Value::Kind;

absl::Status MakeWrongTypeError(absl::string_view expected,
                                const Value& value) {
  return absl::InvalidArgumentError(
      absl::StrCat("expected ", EscapeForError(expected), ", got ",
                   ValueAccess::DescribeValue(value)));
}

absl::Status MakeWrongTypeError(const FieldInfo& field, const Value& value) {
  const EnumDescriptor* type = field.descriptor->enum_type();
  return MakeWrongTypeError(
      type != nullptr ? type->full_name() : field.descriptor->type_name(),
      value);
}

template <typename Number>
absl::Status MakeNumberRangeError(const FieldInfo& field, Number number,
                                  absl::string_view hint = "") {
  return MakeValueError(
      {.value = absl::StrCat(number),
       .suffix =
           absl::StrCat(" does not fit ", field.descriptor->type_name(), hint)},
      absl::StatusCode::kOutOfRange);
}

// Whether Real represents `number` exactly: its significant bits must fit the
// mantissa.
template <typename Real, typename Integer>
bool IsExactlyRepresentable(Integer number) {
  const auto bits = static_cast<uint64_t>(number);
  const uint64_t magnitude = std::cmp_less(number, 0) ? 0 - bits : bits;
  return magnitude == 0 ||
         64 - std::countl_zero(magnitude) - std::countr_zero(magnitude) <=
             std::numeric_limits<Real>::digits;
}

template <typename Integer>
absl::Status ConvertInteger(const FieldInfo& field, Integer number,
                            Value& value) {
  bool is_representable = false;
  switch (GetValueKind(field.type)) {
    case Kind::kInt32:
    case Kind::kEnum:
      is_representable = std::in_range<int32_t>(number);
      break;
    case Kind::kInt64:
      is_representable = std::in_range<int64_t>(number);
      break;
    case Kind::kUint32:
      is_representable = std::in_range<uint32_t>(number);
      break;
    case Kind::kUint64:
      is_representable = std::in_range<uint64_t>(number);
      break;
    case Kind::kFloat:
      is_representable = IsExactlyRepresentable<float>(number);
      ValueAccess::SetBits(value,
                           MakeFloatScalar(static_cast<float>(number)).bits);
      break;
    case Kind::kDouble:
      is_representable = IsExactlyRepresentable<double>(number);
      ValueAccess::SetBits(value,
                           MakeDoubleScalar(static_cast<double>(number)).bits);
      break;
    default:
      return MakeWrongTypeError(field, value);
  }
  return is_representable ? absl::OkStatus()
                          : MakeNumberRangeError(field, number);
}

// Whether `number`, stored as a float, is or prints as the same number.
bool IsRepresentableAsFloat(double number) {
  if (!std::isfinite(number)) return true;
  const auto narrowed = static_cast<float>(number);
  if (narrowed == number) return true;
  std::array<char, 32> text;
  double reparsed = 0;
  std::from_chars(text.begin(),
                  std::to_chars(text.begin(), text.end(), narrowed).ptr,
                  reparsed);
  return reparsed == number;
}

absl::Status ConvertEnumName(const EnumDescriptor& type, Value& value) {
  ABSL_ASSIGN_OR_RETURN(const int number,
                        FindEnumNumber(type, ValueAccess::scalar(value).bytes));
  ValueAccess::SetBits(value, MakeSignedScalar(number).bits);
  return absl::OkStatus();
}

// Converts an untyped `value` whose kind differs from that of `field`.
absl::Status ConvertUntyped(const FieldInfo& field, Value& value) {
  const Scalar scalar = ValueAccess::scalar(value);
  const Kind source_kind = value.kind();
  const Kind target_kind = GetValueKind(field.type);
  if (source_kind == Kind::kInt32 || source_kind == Kind::kInt64) {
    return ConvertInteger(field, scalar.as_signed(), value);
  }
  if (source_kind == Kind::kUint32 || source_kind == Kind::kUint64) {
    return ConvertInteger(field, scalar.bits, value);
  }
  if (source_kind == Kind::kFloat && target_kind == Kind::kDouble) {
    ValueAccess::SetBits(value, MakeDoubleScalar(scalar.as_float()).bits);
    return absl::OkStatus();
  }
  if (source_kind == Kind::kDouble && target_kind == Kind::kFloat) {
    const double number = scalar.as_double();
    if (!IsRepresentableAsFloat(number)) {
      return MakeNumberRangeError(field, absl::HighPrecision(number),
                                  "; cast it to float to round it");
    }
    ValueAccess::SetBits(value,
                         MakeFloatScalar(static_cast<float>(number)).bits);
    return absl::OkStatus();
  }
  if (source_kind == Kind::kString && target_kind == Kind::kEnum) {
    return ConvertEnumName(*field.descriptor->enum_type(), value);
  }
  if (source_kind == Kind::kString && target_kind == Kind::kBytes) {
    return absl::OkStatus();
  }
  return MakeWrongTypeError(field, value);
}

bool MatchesFieldType(const FieldInfo& field, const Value& value) {
  const Kind expected = GetValueKind(field.type);
  if (value.kind() == Kind::kBytes && expected == Kind::kString) return true;
  if (value.kind() != expected) return false;
  if (expected != Kind::kEnum) return true;
  const EnumDescriptor* type = field.descriptor->enum_type();
  return value.enum_type() == type ||
         (value.enum_type() != nullptr &&
          value.enum_type()->full_name() == type->full_name());
}

absl::Status ConvertScalar(const FieldInfo& field, Value& value) {
  if (!MatchesFieldType(field, value)) {
    if (ValueAccess::is_typed(value)) return MakeWrongTypeError(field, value);
    ABSL_RETURN_IF_ERROR(ConvertUntyped(field, value));
  }
  const Scalar scalar = ValueAccess::scalar(value);
  if (field.checks_utf8 && !utf8_range::IsStructurallyValid(scalar.bytes)) {
    return MakeValueError(
        {.value = QuoteForError(scalar.bytes),
         .suffix =
             absl::StrCat(" is not valid UTF-8, at byte ",
                          utf8_range::SpanStructurallyValid(scalar.bytes))});
  }
  if (field.AcceptsValue(scalar.bits)) return absl::OkStatus();
  return MakeClosedEnumError(*field.closed_enum, scalar.as_signed(),
                             absl::StatusCode::kInvalidArgument);
}

// Converts a message of the same type name from another schema to `layout`. Any
// other `value` is an error.
absl::Status ReparseMessage(const MessageLayout& layout, Value& value) {
  const absl::string_view expected = layout.descriptor().full_name();
  const Message* source = value.message();
  if (source == nullptr || source->type().full_name() != expected) {
    return MakeWrongTypeError(expected, value);
  }
  ABSL_ASSIGN_OR_RETURN(const std::string bytes, source->Serialize());
  ABSL_ASSIGN_OR_RETURN(value, Message::ParsePartialFrom(Type(layout), bytes));
  return absl::OkStatus();
}

absl::Status AnnotateWithElement(const FieldInfo& field, size_t index,
                                 const absl::Status& status) {
  return AnnotateWithField(
      field, AnnotateStatus(absl::StrCat("element ", index), status));
}

}  // namespace

absl::Status ValueConverter::ConvertMessageValue(const MessageLayout& layout,
                                                 Value& value, int levels) {
  const Message* message = value.message();
  const bool from_builder =
      message != nullptr && ValueAccess::from_builder(value);
  if (message == nullptr || &MessageAccess::layout(*message) != &layout) {
    ABSL_RETURN_IF_ERROR(ReparseMessage(layout, value));
    message = value.message();
  }
  if (from_builder) {
    ABSL_RETURN_IF_ERROR(CheckInitialized(*message));
  }
  const size_t size =
      MessageAccess::storage(*message).GetSerializedSize(message->proto());
  const int remaining_depth = layout.max_depth() - depth_ - levels;
  // Each nesting level takes at least two bytes, so a small message needs no
  // traversal.
  if (std::cmp_greater(size / 2, remaining_depth) &&
      !IsWithinDepth(layout, message->proto(), remaining_depth)) {
    return MakeDepthLimitError(layout.max_depth());
  }
  bytes_ += size;
  return absl::OkStatus();
}

// An entry is always stored with a value, even if the input has none.
absl::Status ValueConverter::CheckEntryDepth(const FieldInfo& map) const {
  const int max_depth = map.parent->max_depth();
  if (depth_ + GetValueNestingLevels(map) <= max_depth) return absl::OkStatus();
  return MakeDepthLimitError(max_depth);
}

absl::Status ValueConverter::ConvertAtDepth(const FieldInfo& field,
                                            Value& value, int levels) {
  if (field.is_map) {
    ABSL_RETURN_IF_ERROR(CheckEntryDepth(field));
  }
  bytes_ += kMaxRecordOverheadBytes + ValueAccess::scalar(value).bytes.size();
  if (field.is_message()) {
    return ConvertMessageValue(field.message(), value, levels);
  }
  absl::Status status = ConvertScalar(field, value);
  if (status.ok()) return status;
  return ApplyRedaction(
      redact_ || field.is_redacted || ValueAccess::is_redacted(value),
      std::move(status));
}

absl::Status ValueConverter::ConvertValue(const FieldInfo& field,
                                          Value& value) {
  return AnnotateWithField(
      field, ConvertAtDepth(field, value, GetDepthIncrement(field)));
}

absl::Status ValueConverter::ConvertList(const FieldInfo& field,
                                         Value::List& values) {
  for (size_t i = 0; i < values.size(); ++i) {
    const absl::Status status =
        ConvertAtDepth(field, values[i], GetDepthIncrement(field));
    if (!status.ok()) return AnnotateWithElement(field, i, status);
  }
  return absl::OkStatus();
}

absl::Status ValueConverter::ConvertEntry(const FieldInfo& map, Value& key,
                                          Value& value) {
  ABSL_RETURN_IF_ERROR(AnnotateWithField(map, CheckEntryDepth(map)));
  ABSL_RETURN_IF_ERROR(ConvertMapKey(map, key, redact_));
  bytes_ += 2 * kMaxRecordOverheadBytes + ValueAccess::scalar(key).bytes.size();
  return AnnotateWithField(
      map, ConvertAtDepth(map.map_value(), value, /*levels=*/2));
}

absl::Status ValueConverter::ConvertEntries(const FieldInfo& map,
                                            Value::Map& entries) {
  for (auto& [key, value] : entries) {
    ABSL_RETURN_IF_ERROR(ConvertEntry(map, key, value));
  }
  return absl::OkStatus();
}

absl::Status ConvertMapKey(const FieldInfo& map, Value& key, bool redact) {
  absl::Status status = ConvertScalar(map.map_key(), key);
  if (status.ok()) return status;
  return AnnotateWithField(
      map, AnnotateStatus("key", ApplyRedaction(redact || map.is_redacted,
                                                std::move(status))));
}

}  // namespace dynmsg::internal
