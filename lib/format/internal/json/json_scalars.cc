#include "dynmsg/format/internal/json/json_scalars.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/internal/redaction.h"
#include "dynmsg/base/status.h"
#include "dynmsg/format/internal/json/json_tokens.h"
#include "dynmsg/format/internal/json/json_well_known.h"
#include "dynmsg/format/internal/scalar/number_text.h"
#include "dynmsg/format/internal/scalar/scalar_reader.h"
#include "dynmsg/format/internal/syntax_error.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg::internal {
namespace {

using google::protobuf::Descriptor;
using Kind = JsonToken::Kind;

constexpr uint64_t kExactInDouble = uint64_t{1} << 53;

absl::Status Require(bool holds, absl::string_view expected,
                     const JsonToken& token) {
  return holds ? absl::OkStatus() : UnexpectedTokenError(expected, token);
}

// Either alphabet, padded or not.
bool IsBase64(absl::string_view text) {
  if (text.size() % 4 == 0 && absl::ConsumeSuffix(&text, "=")) {
    absl::ConsumeSuffix(&text, "=");
  }
  return text.size() % 4 != 1 && std::ranges::all_of(text, [](char c) {
           return absl::ascii_isalnum(c) || c == '+' || c == '/' || c == '-' ||
                  c == '_';
         });
}

// libprotobuf reads a number with a fraction or exponent by way of a double.
absl::Status CheckInteger(FieldType type, absl::string_view text) {
  ABSL_ASSIGN_OR_RETURN(const Scalar number, ReadInteger(type, text));
  const uint64_t magnitude = text[0] == '-' ? 0 - number.bits : number.bits;
  if (magnitude <= kExactInDouble || text.find_first_of(".eE") == text.npos) {
    return absl::OkStatus();
  }
  return MakeValueError(
      {.value = EscapeForError(text),
       .suffix = " would be rounded",
       .hint = absl::StrCat("; write it as \"", text[0] == '-' ? "-" : "",
                            magnitude, "\"")});
}

// Whether `digits` is `number` in full, or its shortest form padded with zeros,
// as JavaScript and Go print it.
bool SpellsDouble(absl::string_view digits, double number) {
  if (digits == absl::StrFormat("%.0f", number)) return true;
  char buffer[kNumberBufferSize];
  char* const end = std::to_chars(buffer, std::end(buffer), number,
                                  std::chars_format::scientific)
                        .ptr;
  std::string shortest(buffer, std::find(buffer, end, 'e'));
  std::erase(shortest, '.');
  shortest.resize(digits.size(), '0');
  return digits == shortest;
}

// Free-form JSON often has 64-bit ids, but a Value holds only doubles.
absl::Status CheckReal(const FieldInfo& field, absl::string_view text) {
  ABSL_ASSIGN_OR_RETURN(const Scalar number,
                        ReadFloatingPoint(field.type, text));
  const double magnitude = std::abs(GetFloatingPointValue(field.type, number));
  if (magnitude < static_cast<double>(kExactInDouble) ||
      field.parent->well_known_type() != Descriptor::WELLKNOWNTYPE_VALUE ||
      text.find_first_of(".eE") != text.npos ||
      SpellsDouble(absl::StripPrefix(text, "-"), magnitude)) {
    return absl::OkStatus();
  }
  return ReclassifyAsLoss(MakeValueError(
      {.value = EscapeForError(text),
       .suffix =
           " would be rounded, as a google.protobuf.Value holds a double"}));
}

absl::Status CheckEnum(const FieldInfo& field, const JsonToken& token,
                       absl::string_view text) {
  if (token.kind == Kind::kNull && IsNullValue(*field.descriptor)) {
    return absl::OkStatus();
  }
  ABSL_RETURN_IF_ERROR(
      Require(token.kind == Kind::kString || token.kind == Kind::kNumber,
              "the name or number of an enum value", token));
  const absl::Status status = ReadEnum(*field.descriptor, text).status();
  return token.kind == Kind::kString && absl::IsInvalidArgument(status)
             ? ReclassifyAsLoss(status)
             : status;
}

// For what other dialects of JSON allow.
absl::string_view DialectHint(absl::string_view word) {
  if (word.starts_with('/') || word.starts_with('#')) {
    return "; JSON has no comments";
  }
  if (word == "NaN" || word == "Infinity" || word == "-Infinity") {
    return " without quotes; JSON needs them";
  }
  return "";
}

}  // namespace

absl::Status CheckJsonScalar(const FieldInfo& field, const JsonToken& token) {
  const bool is_string = token.kind == Kind::kString;
  if (field.type == FieldType::TYPE_STRING) {
    return Require(is_string, "a string", token);
  }
  if (field.type == FieldType::TYPE_BOOL) {
    return Require(token.kind == Kind::kBool, "true or false", token);
  }
  std::string storage;
  const absl::string_view text = token.DecodeContent(storage);
  if (field.type == FieldType::TYPE_BYTES) {
    return Require(is_string && IsBase64(text), "a string of base64", token);
  }
  if (field.type == FieldType::TYPE_ENUM) return CheckEnum(field, token, text);
  if (is_string && IsFloatingPoint(field.type) &&
      (text == "NaN" || text == "Infinity" || text == "-Infinity")) {
    return absl::OkStatus();
  }
  ABSL_RETURN_IF_ERROR(
      Require(token.kind == Kind::kNumber || (is_string && IsJsonNumber(text)),
              "a number", token));
  return IsFloatingPoint(field.type) ? CheckReal(field, text)
                                     : CheckInteger(field.type, text);
}

absl::Status CheckJsonStringForm(const MessageLayout& layout,
                                 const JsonToken& token) {
  std::string storage;
  const absl::string_view text = token.DecodeContent(storage);
  const bool is_string = token.kind == Kind::kString;
  switch (layout.well_known_type()) {
    case Descriptor::WELLKNOWNTYPE_TIMESTAMP:
      return Require(is_string && IsTimestampText(text),
                     "a time such as \"2026-01-31T12:00:00Z\"", token);
    case Descriptor::WELLKNOWNTYPE_DURATION:
      return Require(is_string && IsDurationText(text),
                     "a duration in seconds such as \"1.5s\"", token);
    default:
      return Require(is_string && IsFieldMaskText(text),
                     "camelCase paths such as \"id,card.lastDigits\"", token);
  }
}

absl::StatusOr<Scalar> ReadJsonKey(FieldType type, absl::string_view key) {
  if (type == FieldType::TYPE_STRING) return Scalar{.bytes = key};
  if (type == FieldType::TYPE_BOOL) return ReadBool(BoolSyntax::kStrict, key);
  ABSL_ASSIGN_OR_RETURN(const Scalar number, ReadInteger(type, key));
  char buffer[kNumberBufferSize];
  const absl::string_view plain(buffer,
                                WriteInteger(type, number.bits, buffer));
  if (key == plain) return number;
  return MakeValueError({.prefix = "the key ",
                         .value = QuoteForError(key),
                         .suffix = " is not a plain decimal number",
                         .hint = "; write it as " + QuoteForError(plain)});
}

absl::Status UnexpectedTokenError(absl::string_view expected,
                                  const JsonToken& token) {
  if (token.kind != Kind::kInvalidString) {
    return MakeExpectedTokenError(expected, token.text,
                                  DialectHint(token.text));
  }
  return MakeValueError(
      {.prefix = "the string ",
       .value = EscapeLibraryError(token.text.substr(0, kMaxQuotedBytes)),
       .suffix = " is truncated, or has a line end, a control character or a "
                 "bad escape, such as half of a surrogate pair"});
}

}  // namespace dynmsg::internal
