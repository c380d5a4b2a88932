#include "dynmsg/format/internal/text/text_tokens.h"

#include <algorithm>

#include "absl/functional/function_ref.h"
#include "absl/strings/ascii.h"
#include "absl/strings/string_view.h"

namespace dynmsg::internal {
namespace {

bool IsWordByte(char c) { return absl::ascii_isalnum(c) || c == '_'; }

const char* SkipWhitespaceAndComments(const char* cursor, const char* end) {
  while (cursor < end) {
    if (*cursor == '#') {
      cursor = std::find(cursor, end, '\n');
    } else if (absl::ascii_isspace(*cursor)) {
      ++cursor;
    } else {
      break;
    }
  }
  return cursor;
}

const char* SkipNumber(const char* cursor, const char* end) {
  const bool is_hex = end - cursor > 1 && absl::ascii_tolower(cursor[1]) == 'x';
  for (++cursor; cursor < end; ++cursor) {
    const bool is_exponent_sign = (*cursor == '+' || *cursor == '-') &&
                                  !is_hex &&
                                  absl::ascii_tolower(cursor[-1]) == 'e';
    if (!IsWordByte(*cursor) && *cursor != '.' && !is_exponent_sign) break;
  }
  return cursor;
}

const char* SkipString(const char* cursor, const char* end) {
  const char quote = *cursor++;
  for (; cursor < end && *cursor != '\n'; ++cursor) {
    if (*cursor == quote) return cursor + 1;
    if (*cursor == '\\' && end - cursor > 1 && cursor[1] != '\n') ++cursor;
  }
  return cursor;
}

}  // namespace

TextToken TextToken::Read(const char* cursor, const char* end) {
  cursor = SkipWhitespaceAndComments(cursor, end);
  if (cursor == end) return {Kind::kEnd, {cursor, cursor}};
  if (absl::ascii_isdigit(*cursor) ||
      (*cursor == '.' && end - cursor > 1 && absl::ascii_isdigit(cursor[1]))) {
    return {Kind::kNumber, {cursor, SkipNumber(cursor, end)}};
  }
  if (IsWordByte(*cursor)) {
    const auto is_word_byte = [](char c) { return IsWordByte(c); };
    return {Kind::kWord, {cursor, std::find_if_not(cursor, end, is_word_byte)}};
  }
  if (*cursor == '"' || *cursor == '\'') {
    return {Kind::kString, {cursor, SkipString(cursor, end)}};
  }
  const auto is_continuation_byte = [](char c) { return (c & 0xC0) == 0x80; };
  return {
      Kind::kSymbol,
      {cursor, absl::ascii_isascii(*cursor)
                   ? cursor + 1
                   : std::find_if_not(cursor + 1, end, is_continuation_byte)}};
}

void ForEachComment(absl::string_view text,
                    absl::FunctionRef<bool(absl::string_view)> on_comment) {
  if (text.find('#') == text.npos) return;
  const char* const end = text.data() + text.size();
  for (const char* cursor = text.data(); cursor < end;) {
    if (*cursor == '"' || *cursor == '\'') {
      cursor = SkipString(cursor, end);
    } else if (*cursor != '#') {
      ++cursor;
    } else {
      const absl::string_view comment(cursor, std::find(cursor, end, '\n'));
      if (!on_comment(comment)) return;
      cursor += comment.size();
    }
  }
}

}  // namespace dynmsg::internal
