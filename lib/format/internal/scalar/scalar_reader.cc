#include "dynmsg/format/internal/scalar/scalar_reader.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <system_error>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/internal/redaction.h"
#include "dynmsg/base/status.h"
#include "dynmsg/format/internal/scalar/number_text.h"
#include "dynmsg/format/internal/syntax_error.h"
#include "dynmsg/format/loss.h"
#include "dynmsg/schema/internal/names.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/io/tokenizer.h"

namespace dynmsg::internal {
namespace {

using google::protobuf::FieldDescriptor;

constexpr absl::string_view kDigits = "0123456789";

absl::Status MakeInvalidNumberError(absl::string_view text,
                                    absl::string_view kind) {
  const bool has_comma = absl::StrContains(text, ',');
  return MakeValueError(
      {.value = QuoteForError(text),
       .suffix = absl::StrCat(" is not ", kind),
       .hint = has_comma ? "; numbers are written without commas" : ""});
}

absl::Status MakeNumberRangeError(absl::string_view text, FieldType type) {
  return MakeValueError(
      {.value = EscapeForError(text),
       .suffix =
           absl::StrCat(" does not fit ", FieldDescriptor::TypeName(type))},
      absl::StatusCode::kOutOfRange);
}

// Returns the digits of an integer written with a fraction or an exponent. Caps
// the trailing zeros at a count that still overflows.
std::optional<std::string> ExpandToIntegerDigits(absl::string_view text) {
  const size_t exponent_index = std::min(text.find_first_of("eE"), text.size());
  int32_t explicit_exponent = 0;
  if (exponent_index < text.size() &&
      !absl::SimpleAtoi(text.substr(exponent_index + 1), &explicit_exponent)) {
    return std::nullopt;
  }
  int64_t exponent = explicit_exponent;
  std::string digits(text.substr(0, exponent_index));
  if (const size_t point_index = digits.find('.');
      point_index != std::string::npos) {
    digits.erase(point_index, 1);
    exponent -= static_cast<int64_t>(digits.size() - point_index);
  }
  if (digits.empty() || digits.find_first_not_of(kDigits) != digits.npos) {
    return std::nullopt;
  }
  for (; digits.ends_with('0'); digits.pop_back()) ++exponent;
  if (digits.empty()) return "0";
  if (exponent < 0) return std::nullopt;
  return digits.append(std::min<size_t>(exponent, kNumberBufferSize), '0');
}

std::errc ReadDigits(absl::string_view digits, int base, uint64_t& number) {
  const char* const end = digits.data() + digits.size();
  const auto result = std::from_chars(digits.data(), end, number, base);
  return result.ptr == end ? result.ec : std::errc::invalid_argument;
}

std::errc ReadMagnitude(absl::string_view text, uint64_t& number) {
  if (absl::ConsumePrefix(&text, "0x") || absl::ConsumePrefix(&text, "0X")) {
    return ReadDigits(text, 16, number);
  }
  const std::errc error = ReadDigits(text, 10, number);
  if (error != std::errc::invalid_argument) return error;
  const std::optional<std::string> digits = ExpandToIntegerDigits(text);
  return digits.has_value() ? ReadDigits(*digits, 10, number) : error;
}

// Checks the escape that `rest` starts with, just after its backslash.
bool IsValidEscape(absl::string_view rest) {
  uint64_t code = 0;
  const char kind = rest.front();
  if (kind == 'u' || kind == 'U') {
    const size_t size = kind == 'u' ? 4 : 8;
    return rest.size() > size &&
           ReadDigits(rest.substr(1, size), 16, code) == std::errc() &&
           code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
  }
  if (kind == 'x' || kind == 'X') {
    return rest.size() > 1 && absl::ascii_isxdigit(rest[1]);
  }
  if (kind >= '0' && kind <= '7') {
    return kind <= '3' ||
           ReadDigits(rest.substr(0, 3), 8, code) != std::errc() || code <= 255;
  }
  return absl::StrContains("abfnrtv\\?'\"", kind);
}

}  // namespace

absl::StatusOr<Scalar> ReadInteger(FieldType type, absl::string_view text) {
  absl::string_view digits = text;
  const bool negative = absl::ConsumePrefix(&digits, "-");
  if (!negative) absl::ConsumePrefix(&digits, "+");
  uint64_t magnitude = 0;
  const std::errc error = ReadMagnitude(digits, magnitude);
  if (error == std::errc::invalid_argument) {
    return MakeInvalidNumberError(text, "an integer");
  }
  uint64_t max_magnitude = Is64BitInteger(type)
                               ? std::numeric_limits<uint64_t>::max()
                               : std::numeric_limits<uint32_t>::max();
  if (IsSigned(type)) {
    max_magnitude = max_magnitude / 2 + (negative ? 1 : 0);
  } else if (negative) {
    max_magnitude = 0;
  }
  if (error != std::errc() || magnitude > max_magnitude) {
    return MakeNumberRangeError(text, type);
  }
  return Scalar{negative ? 0 - magnitude : magnitude};
}

absl::StatusOr<Scalar> ReadFloatingPoint(FieldType type,
                                         absl::string_view text) {
  float float_value = 0;
  double double_value = 0;
  const bool is_float = type == FieldType::TYPE_FLOAT;
  if (!(is_float ? absl::SimpleAtof(text, &float_value)
                 : absl::SimpleAtod(text, &double_value))) {
    return MakeInvalidNumberError(text, "a number");
  }
  const Scalar value =
      is_float ? MakeFloatScalar(float_value) : MakeDoubleScalar(double_value);
  if (std::isinf(GetFloatingPointValue(type, value)) &&
      text.find_first_of(kDigits) != text.npos) {
    return MakeNumberRangeError(text, type);
  }
  if (GetFloatingPointValue(type, value) != 0) return value;
  const absl::string_view digits = text.substr(0, text.find_first_of("eEpP"));
  if (digits.find_first_of("123456789") == digits.npos) return value;
  return ReclassifyAsLoss(MakeValueError(
      {.value = EscapeForError(text),
       .suffix = absl::StrCat(" is too close to zero for ",
                              FieldDescriptor::TypeName(type))}));
}

absl::StatusOr<Scalar> ReadNumber(FieldType type, absl::string_view text) {
  if (!IsFloatingPoint(type)) return ReadInteger(type, text);
  absl::StatusOr<Scalar> value = ReadFloatingPoint(type, text);
  if (!IsLossError(value.status())) return value;
  return ReclassifyError(value.status(), absl::StatusCode::kOutOfRange,
                         ErrorReason::kUnspecified);
}

absl::StatusOr<Scalar> ReadBool(BoolSyntax syntax, absl::string_view text) {
  const auto matches = [&](absl::string_view word,
                           absl::string_view capitalized_word,
                           absl::string_view digit) {
    if (syntax == BoolSyntax::kValue) {
      return absl::EqualsIgnoreCase(text, word) || text == digit;
    }
    return text == word ||
           (syntax == BoolSyntax::kTextFormat &&
            (text == capitalized_word || text == word.substr(0, 1)));
  };
  if (matches("true", "True", "1")) return Scalar{1};
  if (matches("false", "False", "0")) return Scalar{0};
  return MakeValueError(
      {.value = QuoteForError(text), .suffix = " is not true or false"});
}

absl::StatusOr<Scalar> ReadEnum(const FieldDescriptor& field,
                                absl::string_view text) {
  const google::protobuf::EnumDescriptor& type = *field.enum_type();
  if (const auto* enum_value = type.FindValueByName(text)) {
    return MakeSignedScalar(enum_value->number());
  }
  absl::StatusOr<Scalar> number = ReadInteger(FieldType::TYPE_INT32, text);
  if (absl::IsInvalidArgument(number.status())) {
    return FindEnumNumber(type, text).status();
  }
  ABSL_RETURN_IF_ERROR(number.status());
  if (field.legacy_enum_field_treated_as_closed() &&
      type.FindValueByNumber(static_cast<int>(number->bits)) == nullptr) {
    return MakeClosedEnumError(type, number->as_signed(),
                               absl::StatusCode::kOutOfRange);
  }
  return number;
}

absl::Status CheckStringToken(absl::string_view token) {
  size_t checked_size = 1;
  for (size_t backslash_index = token.find('\\');
       backslash_index < token.size() - 1;
       backslash_index = token.find('\\', checked_size)) {
    if (!IsValidEscape(token.substr(backslash_index + 1))) {
      return MakeValueError(
          {.prefix = "the escape at ",
           .value = EscapeLibraryError(token.substr(backslash_index, 10)),
           .suffix =
               " is not a byte or a character; a backslash is written \\\\"});
    }
    checked_size = backslash_index + 2;
  }
  if (checked_size < token.size() && token.back() == token.front()) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError("the string does not end on its line");
}

void AppendStringToken(absl::string_view token, std::string& out) {
  google::protobuf::io::Tokenizer::ParseStringAppend(std::string(token), &out);
}

}  // namespace dynmsg::internal
