// The words of an edit script; docs/scripts.md has the grammar.

#ifndef DYNMSG_FILE_INTERNAL_SCRIPT_LEXER_H_
#define DYNMSG_FILE_INTERNAL_SCRIPT_LEXER_H_

#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace dynmsg::internal {

// What the parser expects, which decides how quotes and backslashes are read.
enum class ScriptWordKind : uint8_t { kPlain, kPath, kRegex };

// Errors have a line and a column, and never quote the script: it may hold the
// value of a redacted field.
class ScriptLexer {
 public:
  // CRLF must already be LF.
  explicit ScriptLexer(absl::string_view text) : text_(text) {}

  // Moves to the first word of the next step. Returns false at the end.
  bool StartStep();

  // Moves to the next word of this step. Returns false if there is none.
  bool StartWord();

  // Whether that word starts with a hyphen, which no path does.
  bool IsAtHyphen() const { return text_[offset_] == '-'; }

  absl::StatusOr<std::string> ReadWord(ScriptWordKind kind);

  uint64_t line() const { return line_; }

  // `cause` with the position of the last word that was started.
  absl::Status AnnotateWithWordPosition(const absl::Status& cause) const;

 private:
  static bool IsLineEnd(char c) { return c == '\n' || c == '\r'; }
  bool IsAtEnd() const { return offset_ == text_.size(); }
  char TakeCharacter();

  absl::Status ReadEscape(ScriptWordKind kind, std::string& word);
  absl::Status ReadQuoted(char quote, bool is_in_brackets, std::string& word);

  absl::string_view text_;
  size_t offset_ = 0;
  uint64_t line_ = 1;
  size_t line_offset_ = 0;
  uint64_t word_line_ = 1;
  absl::string_view word_prefix_;  // The text of the word's line before it.
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_FILE_INTERNAL_SCRIPT_LEXER_H_
