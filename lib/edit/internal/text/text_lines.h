// Queries on the lines of a text. Positions are pointers into the text. Each
// query scans only as far as necessary, so very long lines add no cost.

#ifndef DYNMSG_EDIT_INTERNAL_TEXT_TEXT_LINES_H_
#define DYNMSG_EDIT_INTERNAL_TEXT_TEXT_LINES_H_

#include <optional>

#include "absl/strings/string_view.h"

namespace dynmsg::internal {

// Whitespace characters other than newline.
inline constexpr absl::string_view kBlanks = " \t\r\f\v";

inline bool IsMultiline(absl::string_view text) {
  return text.find('\n') != absl::string_view::npos;
}

class TextLines {
 public:
  explicit TextLines(absl::string_view text) : text_(text) {}

  const char* begin() const { return text_.data(); }
  const char* end() const { return text_.data() + text_.size(); }

  // The first non-blank character at or after `position`.
  const char* SkipBlanks(const char* position) const;

  // The indentation before `position`, or nullopt if a non-blank character
  // precedes `position` on its line.
  std::optional<absl::string_view> GetIndent(const char* position) const;

  bool IsFollowedByComment(const char* position) const;

  // Whether only blanks and a comment follow `position` on its line.
  bool IsAtLineEnd(const char* position) const;

  // The end of the line that contains `position`. If a comment follows
  // `position` and continues in the same column on later lines, the end of its
  // last line.
  const char* FindLineEnd(const char* position) const;
  const char* FindNextLine(const char* position) const;

  // Whether the line that starts at `line` exists and contains only blanks.
  bool IsBlankLine(const char* line) const;

  // The comment lines directly above `token`, if `token` starts its line. Only
  // whitespace and comments may be between `previous_end` and `token`. A
  // trailing comment after `previous_end` is excluded.
  absl::string_view FindLeadingComment(const char* previous_end,
                                       const char* token) const;

  // The end of the line that holds `position`. If a comment follows `position`
  // and continues in the same column of the lines below, the end of those.
  const char* FindTrailingCommentEnd(const char* position) const;

 private:
  const char* FindLineStart(const char* position) const;
  absl::string_view GetTextBefore(const char* position) const {
    return {begin(), position};
  }
  absl::string_view GetTextFrom(const char* position) const {
    return {position, end()};
  }

  absl::string_view text_;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_EDIT_INTERNAL_TEXT_TEXT_LINES_H_
