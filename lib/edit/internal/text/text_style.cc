#include "dynmsg/edit/internal/text/text_style.h"

#include <cstddef>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/edit/internal/text/syntax_tree.h"
#include "dynmsg/edit/internal/text/text_lines.h"

namespace dynmsg::internal {
namespace {

using SyntaxKind = TextNode::SyntaxKind;

// Returns one space if `c` is whitespace. Wider spacing is treated as
// alignment, which new fields do not copy.
absl::string_view NormalizeSpace(char c) {
  return absl::ascii_isspace(static_cast<unsigned char>(c)) ? " " : "";
}

absl::string_view GetValuePrefix(const TextNode& field) {
  const bool space_before =
      !NormalizeSpace(field.name.data()[field.name.size()]).empty();
  const bool space_after = !NormalizeSpace(field.value.data()[-1]).empty();
  if (!field.has_colon) return space_after ? " " : "";
  if (space_before) return space_after ? " : " : " :";
  return space_after ? ": " : ":";
}

}  // namespace

absl::string_view GetSeparator(const TextNode& node) {
  return {node.separator, node.separator != nullptr ? size_t{1} : size_t{0}};
}

TextStyle TextStyle::InferFromTree(const TextNode& root) {
  TextStyle style(root.value);
  const char* const first_break = style.lines_.FindLineEnd(root.value.data());
  if (first_break != style.lines_.end() && *first_break == '\r') {
    style.newline = "\r\n";
  }
  style.SampleSeparators(root,
                         IsMultiline(absl::StripAsciiWhitespace(root.value))
                             ? style.multiline_separators
                             : style.single_line_separators);
  style.SampleTree(root);
  return style;
}

TextStyle TextStyle::InferLocalStyle(
    absl::Span<const TextNode> siblings) const {
  TextStyle style = *this;
  ++style.round_;
  style.SampleSiblings(siblings);
  return style;
}

void TextStyle::SampleTree(const TextNode& parent) {
  SampleSiblings(parent.children);
  for (const TextNode& child : parent.children) SampleTree(child);
}

void TextStyle::SampleSiblings(absl::Span<const TextNode> siblings) {
  absl::string_view previous_name;
  for (const TextNode& node : siblings) {
    SampleNode(node);
    const bool is_list = node.syntax_kind == SyntaxKind::kList;
    if (is_list ? !node.children.empty()
                : !previous_name.empty() && node.name == previous_name) {
      const TextNode& element = is_list ? node.children.front() : node;
      (element.syntax_kind == SyntaxKind::kMessage ? message_lists
                                                   : scalar_lists)
          .AddSample(is_list, round_);
    }
    previous_name = node.name;
  }
}

void TextStyle::SampleNode(const TextNode& node) {
  if (!node.name.empty()) SampleValuePrefix(node);
  const char first = node.value.front();
  if (first == '"' || first == '\'') quote.AddSample(first, round_);
  if (node.syntax_kind == SyntaxKind::kMessage) {
    brackets.AddSample(first == '<' ? "<>" : "{}", round_);
    (node.children.empty() ? empty_on_one_line : one_line)
        .AddSample(!IsMultiline(node.value), round_);
  }
  if (!node.children.empty()) SampleContent(node);
}

void TextStyle::SampleValuePrefix(const TextNode& field) {
  if (field.syntax_kind == SyntaxKind::kMessage) {
    before_message.AddSample(GetValuePrefix(field), round_);
    bracket_on_next_line.AddSample(
        lines_.GetIndent(field.value.data()).has_value(), round_);
  } else if (field.has_colon) {
    before_scalar.AddSample(GetValuePrefix(field), round_);
  }
}

void TextStyle::SampleContent(const TextNode& parent) {
  const bool is_message = parent.syntax_kind == SyntaxKind::kMessage;
  const bool spans_lines = IsMultiline(parent.value);
  SampleSeparators(parent,
                   spans_lines ? multiline_separators : single_line_separators);
  if (!spans_lines) {
    (is_message ? message_padding : list_padding)
        .AddSample(NormalizeSpace(parent.value[1]), round_);
    return;
  }
  const auto parent_indent = lines_.GetIndent(parent.begin());
  const auto child_indent = lines_.GetIndent(parent.children.front().begin());
  if (parent_indent.has_value() && child_indent.has_value() &&
      absl::StartsWith(*child_indent, *parent_indent)) {
    indent.AddSample(child_indent->substr(parent_indent->size()), round_);
  }
}

// Samples only the first and the last child.
void TextStyle::SampleSeparators(const TextNode& parent,
                                 SeparatorStyle& separators) {
  if (parent.children.empty()) return;
  const TextNode& first = parent.children.front();
  const bool has_multiple_children = parent.children.size() > 1;
  if (has_multiple_children && first.separator != nullptr) {
    spacing.AddSample(NormalizeSpace(first.separator[1]), round_);
  }
  if (parent.syntax_kind != SyntaxKind::kMessage) return;
  if (has_multiple_children || first.separator != nullptr) {
    separators.symbol.AddSample(GetSeparator(first), round_);
  }
  separators.after_last.AddSample(parent.children.back().separator != nullptr,
                                  round_);
}

}  // namespace dynmsg::internal
