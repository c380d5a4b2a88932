#include "dynmsg/path/internal/scanner.h"

#include <cstddef>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/path/internal/diagnostics.h"
#include "dynmsg/path/internal/syntax.h"

namespace dynmsg::internal {
namespace {

bool IsIdentifierChar(char c) { return absl::ascii_isalnum(c) || c == '_'; }

// Permissive, so that the error for a malformed number quotes the whole token.
size_t MeasureNumberToken(absl::string_view text) {
  size_t size = 1;
  while (size < text.size() &&
         (IsIdentifierChar(text[size]) || text[size] == '.' ||
          ((text[size] == '-' || text[size] == '+') &&
           absl::ascii_tolower(text[size - 1]) == 'e'))) {
    ++size;
  }
  return size;
}

}  // namespace

bool PathScanner::LookingAt(absl::string_view symbol) const {
  return absl::StartsWith(rest(), symbol);
}

bool PathScanner::TryConsume(absl::string_view symbol) {
  if (!LookingAt(symbol)) return false;
  Advance(symbol.size());
  return true;
}

absl::Status PathScanner::ExpectSymbol(absl::string_view symbol) {
  return TryConsume(symbol) ? absl::OkStatus()
                            : MakeUnexpectedTokenError(QuoteForError(symbol));
}

absl::string_view PathScanner::PeekIdentifier() const {
  const absl::string_view text = rest();
  if (text.empty() || absl::ascii_isdigit(text[0])) return {};
  size_t size = 0;
  while (size < text.size() && IsIdentifierChar(text[size])) ++size;
  return text.substr(0, size);
}

absl::string_view PathScanner::ConsumeIdentifier() {
  return Advance(PeekIdentifier().size());
}

absl::string_view PathScanner::ConsumeDigits() {
  return Advance(
      rest().substr(0, rest().find_first_not_of("0123456789")).size());
}

bool PathScanner::LookingAtConstant() const {
  const absl::string_view text = rest().substr(LookingAt(".") ? 1 : 0);
  return LookingAt("\"") || LookingAt("'") || LookingAt("-") ||
         (!text.empty() && absl::ascii_isdigit(text[0]));
}

absl::StatusOr<Literal> PathScanner::ConsumeLiteral() {
  const size_t start = offset_;
  if (LookingAt("\"") || LookingAt("'")) return ConsumeString();
  if (LookingAtConstant()) {
    return Literal{Literal::Kind::kNumber,
                   std::string(Advance(MeasureNumberToken(rest()))), start};
  }
  if (PeekIdentifier().empty()) {
    return MakeUnexpectedTokenError("a number or a quoted string");
  }
  return Literal{Literal::Kind::kName, std::string(ConsumeIdentifier()), start};
}

absl::StatusOr<Literal> PathScanner::ConsumeString() {
  Literal literal{Literal::Kind::kString, "", offset_};
  const absl::string_view text = rest();
  const bool is_raw = text[0] == '\'';
  size_t close_offset = 1;
  while (close_offset < text.size() && text[close_offset] != text[0]) {
    close_offset += !is_raw && text[close_offset] == '\\' ? 2 : 1;
  }
  if (close_offset >= text.size()) {
    return MakeErrorAt(literal.offset, "this string has no closing quote");
  }
  const absl::string_view content =
      Advance(close_offset + 1).substr(1, close_offset - 1);
  std::string error_message;
  if (is_raw) {
    literal.text = content;
  } else if (!absl::CUnescape(content, &literal.text, &error_message)) {
    return MakeErrorAt(
        literal.offset,
        absl::StrCat(EscapeLibraryError(error_message),
                     "; in single quotes a backslash is a literal character"));
  }
  return literal;
}

absl::Status PathScanner::MakeErrorAt(size_t offset,
                                      absl::string_view cause) const {
  return AnnotateWithCaret(text_, offset, absl::InvalidArgumentError(cause));
}

absl::Status PathScanner::MakeUnexpectedTokenError(
    absl::string_view expected) const {
  if (LookingAt("|") && !LookingAt("||")) {
    return MakeErrorAt(
        offset_,
        "paths have no pipes; write a[*].b, a[?b == 1].c or length(a)");
  }
  absl::string_view hint;
  if (AtEnd()) {
    hint = ", but the path ends";
  } else if (PeekIdentifier() == "and" || PeekIdentifier() == "or") {
    hint = "; conditions are joined by && and ||";
  } else if (LookingAt("=") && !LookingAt("==") && !LookingAt("=~")) {
    hint = "; equality is ==";
  } else if (LookingAt("*")) {
    hint = "; [*] selects all elements, and ..name a field at any depth";
  }
  return MakeErrorAt(offset_, absl::StrCat("expected ", expected, hint));
}

absl::string_view PathScanner::Advance(size_t size) {
  const absl::string_view consumed = text_.substr(offset_, size);
  offset_ += size;
  while (!AtEnd() && absl::ascii_isspace(text_[offset_])) ++offset_;
  return consumed;
}

}  // namespace dynmsg::internal
