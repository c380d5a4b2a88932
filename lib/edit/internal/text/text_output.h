// Builds the output in a single pass over the original text, which it
// copies, skips or extends.

#ifndef DYNMSG_EDIT_INTERNAL_TEXT_TEXT_OUTPUT_H_
#define DYNMSG_EDIT_INTERNAL_TEXT_TEXT_OUTPUT_H_

#include <string>

#include "absl/strings/string_view.h"
#include "dynmsg/edit/internal/text/text_lines.h"

namespace dynmsg::internal {

class TextOutput {
 public:
  explicit TextOutput(absl::string_view text)
      : lines_(text), position_(text.data()) {
    out_.reserve(text.size());
  }

  // Copies the original up to `position`. Does nothing if `position` has
  // already been consumed.
  void CopyTo(const char* position);

  // Appends `text`, after a space if it would otherwise extend the last token.
  void Append(absl::string_view text);

  // Replaces `span`, a substring of the original, with `text`.
  void Replace(absl::string_view span, absl::string_view text);

  // Omits `span` and the whitespace that becomes redundant. If no other token
  // is on its last line, also omits that line's trailing comment.
  void Erase(absl::string_view span);

  // Appends `line_break`, unless the current line contains only indentation.
  void StartLine(absl::string_view line_break);

  // Appends a space if the next token of the original would otherwise merge
  // with the last token written.
  void SeparateTokens();

  std::string Finish() &&;

 private:
  TextLines output_lines() const { return TextLines(out_); }
  void TrimBlanks();
  void TrimLineBreak();
  void EraseLine();
  bool IsAtClosingBracket(const char* position) const;

  TextLines lines_;
  const char* position_;
  std::string out_;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_EDIT_INTERNAL_TEXT_TEXT_OUTPUT_H_
