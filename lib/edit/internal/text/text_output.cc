#include "dynmsg/edit/internal/text/text_output.h"

#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/string_view.h"
#include "dynmsg/edit/internal/text/text_lines.h"

namespace dynmsg::internal {
namespace {

bool IsTokenCharacter(char c) {
  return absl::ascii_isalnum(static_cast<unsigned char>(c)) || c == '_' ||
         c == '.';
}

}  // namespace

void TextOutput::CopyTo(const char* position) {
  if (position <= position_) return;
  out_.append(position_, position);
  position_ = position;
}

void TextOutput::Append(absl::string_view text) {
  if (!out_.empty() && !text.empty() && IsTokenCharacter(out_.back()) &&
      IsTokenCharacter(text.front())) {
    out_.push_back(' ');
  }
  out_.append(text);
}

void TextOutput::Replace(absl::string_view span, absl::string_view text) {
  CopyTo(span.data());
  Append(text);
  position_ = span.data() + span.size();
}

void TextOutput::Erase(absl::string_view span) {
  Replace(span, "");
  const bool starts_line =
      output_lines().GetIndent(output_lines().end()).has_value();
  const bool ends_line = lines_.IsAtLineEnd(position_);
  if (starts_line && ends_line) {
    EraseLine();
  } else if (!starts_line && (ends_line || IsAtClosingBracket(position_))) {
    if (ends_line && IsMultiline(span)) {
      position_ = lines_.FindTrailingCommentEnd(position_);
    }
    TrimBlanks();
  } else {
    position_ = lines_.SkipBlanks(position_);
    SeparateTokens();
  }
}

void TextOutput::EraseLine() {
  const char* const line_end = lines_.FindTrailingCommentEnd(position_);
  position_ = lines_.FindNextLine(line_end);
  TrimBlanks();

  // Keep only one of two adjacent blank lines, and none next to a bracket.
  const bool follows_blank_line =
      !out_.empty() &&
      output_lines().GetIndent(output_lines().end() - 1).has_value();
  const bool follows_opening_bracket =
      out_.empty() ||
      (!follows_blank_line &&
       absl::StrContains("{<[",
                         absl::StripTrailingAsciiWhitespace(out_).back()));
  if (lines_.IsBlankLine(position_)) {
    if (follows_blank_line || follows_opening_bracket) {
      position_ = lines_.FindNextLine(position_);
    }
  } else if (follows_blank_line && IsAtClosingBracket(position_)) {
    out_.pop_back();
    TrimBlanks();
  }
  if (line_end == lines_.end()) TrimLineBreak();
}

void TextOutput::StartLine(absl::string_view line_break) {
  if (output_lines().GetIndent(output_lines().end()).has_value()) return;
  TrimBlanks();
  out_.append(line_break);
}

void TextOutput::SeparateTokens() {
  if (!out_.empty() && position_ != lines_.end() &&
      IsTokenCharacter(out_.back()) && IsTokenCharacter(*position_)) {
    Append(" ");
  }
}

std::string TextOutput::Finish() && {
  CopyTo(lines_.end());
  return std::move(out_);
}

void TextOutput::TrimBlanks() {
  out_.resize(absl::string_view(out_).find_last_not_of(kBlanks) + 1);
}

void TextOutput::TrimLineBreak() {
  if (absl::EndsWith(out_, "\n")) out_.pop_back();
  if (absl::EndsWith(out_, "\r")) out_.pop_back();
}

bool TextOutput::IsAtClosingBracket(const char* position) const {
  position = lines_.SkipBlanks(position);
  return position == lines_.end() || absl::StrContains("}>]", *position);
}

}  // namespace dynmsg::internal
