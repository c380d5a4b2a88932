#include "dynmsg/edit/internal/text/syntax_tree.h"

#include <cstddef>

#include "absl/strings/ascii.h"
#include "absl/strings/string_view.h"
#include "dynmsg/edit/internal/text/text_lines.h"
#include "dynmsg/format/internal/text/text_tokens.h"

namespace dynmsg::internal {
namespace {

using SyntaxKind = TextNode::SyntaxKind;

bool IsAtClosingBracket(const TextTokenizer& tokens) {
  const TextToken& token = tokens.peek();
  return token.kind == TextToken::Kind::kEnd || token.IsSymbol('}') ||
         token.IsSymbol('>') || token.IsSymbol(']');
}

void ScanName(TextTokenizer& tokens, TextNode& field) {
  const TextToken first = tokens.Next();
  if (first.IsSymbol('[')) {
    while (!IsAtClosingBracket(tokens)) tokens.Next();
    tokens.Next();
  }
  field.name = {first.text.data(), tokens.consumed_end()};
  field.has_colon = tokens.TryConsume(':');
}

void ScanValue(TextTokenizer& tokens, const TextLines& lines, TextNode& node);

// `previous_end` is the end of the opening bracket or of the file header.
void ScanChildren(TextTokenizer& tokens, const TextLines& lines,
                  const char* previous_end, TextNode& parent) {
  while (!IsAtClosingBracket(tokens)) {
    TextNode& child = parent.children.emplace_back();
    child.comment =
        lines.FindLeadingComment(previous_end, tokens.peek().text.data());
    if (parent.syntax_kind == SyntaxKind::kMessage) ScanName(tokens, child);
    ScanValue(tokens, lines, child);
    if (tokens.TryConsume(',') || tokens.TryConsume(';')) {
      child.separator = tokens.consumed_end() - 1;
    }
    previous_end = child.end();
  }
}

void ScanValue(TextTokenizer& tokens, const TextLines& lines, TextNode& node) {
  const TextToken first = tokens.Next();
  if (first.IsSymbol('{') || first.IsSymbol('<') || first.IsSymbol('[')) {
    node.syntax_kind =
        first.IsSymbol('[') ? SyntaxKind::kList : SyntaxKind::kMessage;
    ScanChildren(tokens, lines, tokens.consumed_end(), node);
    tokens.Next();
  } else if (first.IsSymbol('-')) {
    tokens.Next();
  } else if (first.kind == TextToken::Kind::kString) {
    while (tokens.peek().kind == TextToken::Kind::kString) tokens.Next();
  }
  node.value = {first.text.data(), tokens.consumed_end()};
}

}  // namespace

size_t GetHeaderSize(absl::string_view text) {
  const TextLines lines(text);
  const char* end = lines.begin();
  for (const char* line = absl::StripLeadingAsciiWhitespace(text).data();
       lines.IsFollowedByComment(line); line = lines.FindNextLine(line)) {
    end = lines.FindLineEnd(line);
  }
  return static_cast<size_t>(end - lines.begin());
}

TextNode BuildSyntaxTree(absl::string_view text, size_t header_size) {
  TextNode root;
  root.syntax_kind = SyntaxKind::kMessage;
  root.value = text;
  TextTokenizer tokens(text);
  ScanChildren(tokens, TextLines(text), text.data() + header_size, root);
  return root;
}

}  // namespace dynmsg::internal
