#include "dynmsg/edit/internal/text/text_writer.h"

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/status.h"
#include "dynmsg/edit/internal/text/syntax_tree.h"
#include "dynmsg/edit/internal/text/text_lines.h"
#include "dynmsg/edit/internal/text/text_style.h"
#include "dynmsg/edit/internal/text/text_values.h"
#include "dynmsg/format/internal/field_names.h"
#include "dynmsg/format/internal/text/text_scalar_printer.h"
#include "dynmsg/format/internal/text/text_tokens.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {
namespace {

std::string FormatFieldName(const FieldValues& values) {
  if (values.payload != nullptr) {
    return absl::StrCat("[", values.keys.front().bytes, "]");
  }
  return GetTextFormatName(*values.field->descriptor);
}

bool HasMessageValues(const FieldValues& values) {
  return values.payload != nullptr || values.field->is_message();
}

std::string ConvertToSingleQuotes(absl::string_view literal) {
  std::string out = "'";
  for (size_t i = 1; i + 1 < literal.size(); ++i) {
    const bool escaped = literal[i] == '\\';
    const char c = literal[escaped ? ++i : i];
    if (c == '\'' || (escaped && c != '"')) out.push_back('\\');
    out.push_back(c);
  }
  return out + "'";
}

// The suffix of `text` that starts at its last "\n" or "\r\n".
absl::string_view FindLastLineBreak(absl::string_view text) {
  const size_t last = text.rfind('\n');
  return text.substr(last > 0 && text[last - 1] == '\r' ? last - 1 : last);
}

std::string FormatScalarLiteral(const FieldInfo& field, const Scalar& value,
                                char quote) {
  std::string literal;
  AppendTextScalar(field, value, literal);
  if (quote == '\'' && field.is_string_or_bytes()) {
    return ConvertToSingleQuotes(literal);
  }
  return literal;
}

}  // namespace

std::string FormatReplacementLiteral(absl::string_view old_literal,
                                     const FieldInfo& field,
                                     const Scalar& value) {
  if (!IsMultiline(old_literal)) {
    return FormatScalarLiteral(field, value, old_literal.front());
  }
  std::string out;
  absl::string_view line_break;  // With the indentation that follows it.
  TextTokenizer tokens(old_literal);
  for (tokens.Next(); tokens.peek().kind != TextToken::Kind::kEnd;
       tokens.Next()) {
    const absl::string_view spacing(tokens.consumed_end(),
                                    tokens.peek().text.data());
    if (absl::StrContains(spacing, '#')) {
      out.append(spacing.substr(spacing.find('#')));
    }
    if (IsMultiline(spacing)) {
      line_break = FindLastLineBreak(spacing);
    }
  }
  Scalar remaining = value;
  while (true) {
    const TextLines lines(remaining.bytes);
    const auto size =
        static_cast<size_t>(lines.FindNextLine(lines.begin()) - lines.begin());
    out.append(FormatScalarLiteral(
        field, {remaining.bits, remaining.bytes.substr(0, size)},
        old_literal.front()));
    remaining.bytes.remove_prefix(size);
    if (remaining.bytes.empty()) return out;
    out.append(line_break);
  }
}

absl::Status TextWriter::AppendFields(const FieldValues& values,
                                      bool allow_list,
                                      TextFragments& fragments) const {
  const bool is_message = HasMessageValues(values);
  if (allow_list && values.field->repeated &&
      *(is_message ? style_.message_lists : style_.scalar_lists)) {
    return AppendList(values, fragments);
  }
  const std::string prefix = absl::StrCat(
      FormatFieldName(values),
      is_message ? FormatMessagePrefix() : std::string(*style_.before_scalar));
  for (size_t i = 0; i < values.items.size(); ++i) {
    ABSL_ASSIGN_OR_RETURN(const std::string item, FormatValue(values, i));
    fragments.push_back(prefix + item);
  }
  return absl::OkStatus();
}

absl::Status TextWriter::AppendElements(const FieldValues& values,
                                        TextFragments& fragments) const {
  for (size_t i = 0; i < values.items.size(); ++i) {
    ABSL_ASSIGN_OR_RETURN(fragments.emplace_back(), FormatValue(values, i));
  }
  return absl::OkStatus();
}

std::string TextWriter::CopyValue(const TextNode& node,
                                  const FieldValues& values,
                                  bool as_element) const {
  if (as_element || !node.name.empty()) {
    return {as_element ? node.value.data() : node.begin(), node.value_end()};
  }
  return absl::StrCat(
      FormatFieldName(values),
      HasMessageValues(values) ? *style_.before_message : *style_.before_scalar,
      node.value);
}

absl::Status TextWriter::AppendList(const FieldValues& values,
                                    TextFragments& fragments) const {
  TextWriter list_writer = *this;
  list_writer.indent_context_.one_line |= !HasMessageValues(values);
  TextFragments elements;
  ABSL_RETURN_IF_ERROR(
      list_writer.MakeNestedWriter(0).AppendElements(values, elements));
  fragments.push_back(
      absl::StrCat(FormatFieldName(values), *style_.before_scalar,
                   list_writer.EncloseInBrackets("[]", elements)));
  return absl::OkStatus();
}

absl::StatusOr<std::string> TextWriter::FormatValue(const FieldValues& values,
                                                    size_t index) const {
  const FieldInfo& field = *values.field;
  const Scalar& item = values.items[index];
  if (!HasMessageValues(values)) {
    return FormatScalarLiteral(field, item, *style_.quote);
  }
  if (field.is_map) {
    return FormatMessage({{&field.map_key(), {values.keys[index]}},
                          {&field.map_value(), {item}}});
  }
  const MessageLayout& layout =
      values.payload != nullptr ? *values.payload : field.message();
  ByteStore store;
  ABSL_ASSIGN_OR_RETURN(std::vector<FieldValues> fields,
                        SplitFields(layout, item.bytes, store));
  ExpandAny(layout, indent_context_.depth + 1, fields);
  return FormatMessage(fields);
}

absl::StatusOr<std::string> TextWriter::FormatMessage(
    const std::vector<FieldValues>& fields) const {
  if (fields.empty() &&
      (indent_context_.one_line || *style_.empty_on_one_line)) {
    return std::string(*style_.brackets);
  }
  TextWriter message_writer = *this;
  message_writer.indent_context_.one_line |= *style_.one_line;
  const TextWriter nested_writer = message_writer.MakeNestedWriter(1);
  TextFragments fragments;
  for (const FieldValues& values : fields) {
    ABSL_RETURN_IF_ERROR(
        nested_writer.AppendFields(values, /*allow_list=*/true, fragments));
  }
  return message_writer.EncloseInBrackets(*style_.brackets, fragments);
}

std::string TextWriter::FormatMessagePrefix() const {
  if (indent_context_.one_line || *style_.one_line ||
      !*style_.bracket_on_next_line) {
    return std::string(*style_.before_message);
  }
  return absl::StrCat(absl::StripAsciiWhitespace(*style_.before_message),
                      style_.newline, indent_context_.indentation);
}

std::string TextWriter::EncloseInBrackets(
    absl::string_view brackets, const TextFragments& fragments) const {
  const bool is_list = brackets == "[]";
  const SeparatorStyle& separators = indent_context_.one_line
                                         ? style_.single_line_separators
                                         : style_.multiline_separators;
  const absl::string_view symbol = is_list ? "," : *separators.symbol;
  std::string opening_padding;
  std::string spacing;
  std::string closing_padding;
  if (indent_context_.one_line) {
    opening_padding = closing_padding =
        *(is_list ? style_.list_padding : style_.message_padding);
    spacing = symbol.empty() ? " " : *style_.spacing;
  } else {
    closing_padding = absl::StrCat(style_.newline, indent_context_.indentation);
    opening_padding = spacing = absl::StrCat(closing_padding, *style_.indent);
  }
  if (fragments.empty()) {
    return absl::StrCat(brackets.substr(0, 1), closing_padding,
                        brackets.substr(1));
  }
  return absl::StrCat(brackets.substr(0, 1), opening_padding,
                      absl::StrJoin(fragments, absl::StrCat(symbol, spacing)),
                      !is_list && *separators.after_last ? symbol : "",
                      closing_padding, brackets.substr(1));
}

TextWriter TextWriter::MakeNestedWriter(int levels) const {
  return {levels == 0 ? style_ : nested_style_,
          nested_style_,
          {absl::StrCat(indent_context_.indentation, *style_.indent),
           indent_context_.depth + levels, indent_context_.one_line}};
}

}  // namespace dynmsg::internal
