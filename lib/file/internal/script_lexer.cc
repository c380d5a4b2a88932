#include "dynmsg/file/internal/script_lexer.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/path/internal/parser.h"
#include "dynmsg/source/internal/utf8.h"

namespace dynmsg::internal {

bool ScriptLexer::StartStep() {
  while (!StartWord()) {
    if (IsAtEnd()) return false;
    TakeCharacter();
  }
  return true;
}

bool ScriptLexer::StartWord() {
  while (!IsAtEnd() && !IsLineEnd(text_[offset_])) {
    const char c = text_[offset_];
    if (c == '#') {
      offset_ = std::min(text_.find_first_of("\r\n", offset_), text_.size());
    } else if (c == ' ' || c == '\t') {
      TakeCharacter();
    } else if (c == '\\' && offset_ + 1 < text_.size() &&
               IsLineEnd(text_[offset_ + 1])) {
      TakeCharacter();
      TakeCharacter();
    } else {
      word_line_ = line_;
      word_prefix_ = text_.substr(line_offset_, offset_ - line_offset_);
      return true;
    }
  }
  return false;
}

absl::StatusOr<std::string> ScriptLexer::ReadWord(ScriptWordKind kind) {
  std::string word;
  const size_t start = offset_;
  int bracket_depth = 0;
  while (!IsAtEnd() && !IsLineEnd(text_[offset_])) {
    // Script quoting can hide a bracket from the count, so the parser decides.
    const bool has_script_quoting = word.size() != offset_ - start;
    if ((text_[offset_] == ' ' || text_[offset_] == '\t') &&
        (bracket_depth == 0 ||
         (has_script_quoting && SplitPaths(word, kHighestMaxDepth).ok()))) {
      break;
    }
    const char c = TakeCharacter();
    if (c == '\'' || c == '"') {
      ABSL_RETURN_IF_ERROR(ReadQuoted(c, bracket_depth > 0, word));
    } else if (c == '\\' && !IsAtEnd()) {
      ABSL_RETURN_IF_ERROR(ReadEscape(kind, word));
    } else {
      word += c;
      if (c == '[' && kind == ScriptWordKind::kPath) ++bracket_depth;
      if (c == ']' && bracket_depth > 0) --bracket_depth;
    }
  }
  return word;
}

absl::Status ScriptLexer::AnnotateWithWordPosition(
    const absl::Status& cause) const {
  if (cause.ok()) return cause;
  const uint64_t column = CountCodePoints(word_prefix_) + 1;
  // A path's own error has a column within the path.
  return AttachErrorDetail(
      absl::Status(cause.code(),
                   absl::StrCat("column ", column, ": ", cause.message())),
      {.reason = GetErrorReason(cause), .line = word_line_, .column = column});
}

char ScriptLexer::TakeCharacter() {
  const char c = text_[offset_++];
  if (IsLineEnd(c)) {
    ++line_;
    line_offset_ = offset_;
  }
  return c;
}

absl::Status ScriptLexer::ReadEscape(ScriptWordKind kind, std::string& word) {
  const char c = TakeCharacter();
  // Here the backslash is probably meant to stay, as in \d+, \1 and a\.b.
  if (absl::ascii_isalnum(c) || !absl::ascii_isascii(c) ||
      (kind == ScriptWordKind::kRegex &&
       absl::StrContains("$()*+.?[]^{|}", c))) {
    return AnnotateWithWordPosition(absl::InvalidArgumentError(
        "this word has an ambiguous backslash outside quotes; put the word in "
        "single "
        "quotes to keep the backslash, or remove it"));
  }
  if (!IsLineEnd(c)) word += c;
  return absl::OkStatus();
}

absl::Status ScriptLexer::ReadQuoted(char quote, bool is_in_brackets,
                                     std::string& word) {
  const size_t start = offset_ - 1;
  std::string content;
  while (!IsAtEnd() && text_[offset_] != quote) {
    const char c = TakeCharacter();
    if (c == '\\' && quote == '"' && !IsAtEnd() &&
        absl::StrContains("\"\\$`\n", text_[offset_])) {
      if (const char escaped = TakeCharacter(); escaped != '\n') {
        content += escaped;
      }
    } else {
      content += c;
    }
  }
  if (IsAtEnd()) {
    return AnnotateWithWordPosition(absl::InvalidArgumentError(
        absl::StrCat("a ", std::string(1, quote), " is not closed")));
  }
  TakeCharacter();
  // In a path's brackets, quotes are the path's own, unless they enclose a
  // string that has the other kind.
  const bool is_path_string =
      is_in_brackets && absl::c_count(content, quote == '"' ? '\'' : '"') < 2;
  word.append(is_path_string ? text_.substr(start, offset_ - start) : content);
  return absl::OkStatus();
}

}  // namespace dynmsg::internal
