#include "dynmsg/edit/internal/text/text_lines.h"

#include <cstddef>
#include <optional>

#include "absl/strings/match.h"
#include "absl/strings/string_view.h"

namespace dynmsg::internal {

constexpr size_t kNotFound = absl::string_view::npos;

const char* TextLines::SkipBlanks(const char* position) const {
  const size_t blank_count = GetTextFrom(position).find_first_not_of(kBlanks);
  return blank_count == kNotFound ? end() : position + blank_count;
}

std::optional<absl::string_view> TextLines::GetIndent(
    const char* position) const {
  const absl::string_view before = GetTextBefore(position);
  const size_t last = before.find_last_not_of(kBlanks);
  if (last == kNotFound) return before;
  if (before[last] != '\n') return std::nullopt;
  return before.substr(last + 1);
}

bool TextLines::IsFollowedByComment(const char* position) const {
  return absl::StartsWith(GetTextFrom(SkipBlanks(position)), "#");
}

bool TextLines::IsAtLineEnd(const char* position) const {
  position = SkipBlanks(position);
  return position == end() || *position == '\n' || *position == '#';
}

const char* TextLines::FindLineEnd(const char* position) const {
  const size_t size = GetTextFrom(position).find('\n');
  if (size == kNotFound) return end();
  return position + size - (size > 0 && position[size - 1] == '\r' ? 1 : 0);
}

const char* TextLines::FindNextLine(const char* position) const {
  const size_t size = GetTextFrom(position).find('\n');
  return size == kNotFound ? end() : position + size + 1;
}

bool TextLines::IsBlankLine(const char* line) const {
  return absl::StartsWith(GetTextFrom(SkipBlanks(line)), "\n");
}

absl::string_view TextLines::FindLeadingComment(const char* previous_end,
                                                const char* token) const {
  if (!absl::StrContains({previous_end, token}, '#')) return {};
  const char* first = previous_end == begin()
                          ? begin()
                          : FindNextLine(FindTrailingCommentEnd(previous_end));
  const char* const token_line = FindLineStart(token);
  for (const char* line = first; line < token_line; line = FindNextLine(line)) {
    if (IsBlankLine(line)) first = FindNextLine(line);
  }
  return {first, token_line};
}

const char* TextLines::FindTrailingCommentEnd(const char* position) const {
  if (!IsFollowedByComment(position)) return FindLineEnd(position);
  const ptrdiff_t column = SkipBlanks(position) - FindLineStart(position);
  for (const char* line = FindNextLine(position);
       IsFollowedByComment(line) && SkipBlanks(line) - line == column;
       line = FindNextLine(line)) {
    position = line;
  }
  return FindLineEnd(position);
}

const char* TextLines::FindLineStart(const char* position) const {
  return begin() + (GetTextBefore(position).rfind('\n') + 1);
}

}  // namespace dynmsg::internal
