#include "dynmsg/format/internal/json/json_tokens.h"

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "dynmsg/format/internal/scalar/scalar_reader.h"

namespace dynmsg::internal {
namespace {

using Kind = JsonToken::Kind;

constexpr size_t kUnicodeEscapeSize = 6;

// The UTF-16 code unit of the \uXXXX that `text` starts with.
std::optional<uint16_t> ParseUnicodeEscape(absl::string_view text) {
  if (text.size() < kUnicodeEscapeSize || !absl::StartsWith(text, "\\u")) {
    return std::nullopt;
  }
  uint16_t code_unit = 0;
  const char* const end = text.data() + kUnicodeEscapeSize;
  if (std::from_chars(text.data() + 2, end, code_unit, 16).ptr != end) {
    return std::nullopt;
  }
  return code_unit;
}

// The size of the escape that `text` starts with, or 0 if it is invalid.
size_t GetEscapeSize(absl::string_view text) {
  if (text.size() > 1 && absl::StrContains("\"\\/bfnrt", text[1])) return 2;
  const std::optional<uint16_t> code_unit = ParseUnicodeEscape(text);
  if (!code_unit.has_value()) return 0;
  if (*code_unit < 0xD800 || *code_unit > 0xDFFF) return kUnicodeEscapeSize;
  const uint16_t low =
      ParseUnicodeEscape(text.substr(kUnicodeEscapeSize)).value_or(0);
  const bool is_surrogate_pair =
      *code_unit < 0xDC00 && low >= 0xDC00 && low <= 0xDFFF;
  return is_surrogate_pair ? 2 * kUnicodeEscapeSize : 0;
}

JsonToken ReadStringToken(const char* begin, const char* end) {
  bool has_escapes = false;
  const char* cursor = begin + 1;
  while (cursor < end && static_cast<uint8_t>(*cursor) >= ' ') {
    if (*cursor == '"') {
      return {Kind::kString, has_escapes, {begin, cursor + 1}};
    }
    size_t size = 1;
    if (*cursor == '\\') {
      has_escapes = true;
      size = GetEscapeSize({cursor, end});
      if (size == 0) break;
    }
    cursor += size;
  }
  return {Kind::kInvalidString, has_escapes, {begin, cursor}};
}

bool IsJsonWhitespace(char c) {
  return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

bool IsSymbolCharacter(char c) {
  return c == ',' || c == ':' || c == '{' || c == '}' || c == '[' || c == ']';
}

Kind ClassifyWord(absl::string_view word) {
  if (word == "true" || word == "false") return Kind::kBool;
  if (word == "null") return Kind::kNull;
  return IsJsonNumber(word) ? Kind::kNumber : Kind::kInvalid;
}

bool SkipDigits(absl::string_view& text) {
  const size_t size = text.size();
  while (!text.empty() && absl::ascii_isdigit(text[0])) text.remove_prefix(1);
  return text.size() < size;
}

}  // namespace

absl::string_view JsonToken::DecodeContent(std::string& storage) const {
  if (kind != Kind::kString) return text;
  if (!has_escapes) return text.substr(1, text.size() - 2);
  // Except for \/, JSON's escapes are among those of text format.
  storage.clear();
  AppendStringToken(absl::StrReplaceAll(text, {{"\\\\", "\\\\"}, {"\\/", "/"}}),
                    storage);
  return storage;
}

JsonToken JsonToken::Read(const char* cursor, const char* end) {
  while (cursor < end && IsJsonWhitespace(*cursor)) ++cursor;
  if (cursor == end) return {.kind = Kind::kEnd, .text = {cursor, cursor}};
  if (*cursor == '"') return ReadStringToken(cursor, end);
  if (IsSymbolCharacter(*cursor)) {
    return {.kind = Kind::kSymbol, .text = {cursor, 1}};
  }
  const auto ends_word = [](char c) {
    return IsSymbolCharacter(c) || IsJsonWhitespace(c);
  };
  const absl::string_view word(cursor, std::find_if(cursor, end, ends_word));
  return {.kind = ClassifyWord(word), .text = word};
}

bool IsJsonNumber(absl::string_view text) {
  absl::ConsumePrefix(&text, "-");
  if (!absl::ConsumePrefix(&text, "0") && !SkipDigits(text)) return false;
  if (absl::ConsumePrefix(&text, ".") && !SkipDigits(text)) return false;
  if (absl::ConsumePrefix(&text, "e") || absl::ConsumePrefix(&text, "E")) {
    if (!absl::ConsumePrefix(&text, "-")) absl::ConsumePrefix(&text, "+");
    if (!SkipDigits(text)) return false;
  }
  return text.empty();
}

}  // namespace dynmsg::internal
