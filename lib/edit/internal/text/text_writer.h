// Formats new fields and values in the style of the text around them.

#ifndef DYNMSG_EDIT_INTERNAL_TEXT_TEXT_WRITER_H_
#define DYNMSG_EDIT_INTERNAL_TEXT_TEXT_WRITER_H_

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/edit/internal/text/syntax_tree.h"
#include "dynmsg/edit/internal/text/text_style.h"
#include "dynmsg/edit/internal/text/text_values.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {

// Formats `value`, which is not a message, to replace `old_literal`. Preserves
// the quote character and any comments between the tokens of `old_literal`. If
// that spans lines, a string is written as one literal per line of its content.
std::string FormatReplacementLiteral(absl::string_view old_literal,
                                     const FieldInfo& field,
                                     const Scalar& value);

// Formatted fields or list elements, each without indentation or separator.
using TextFragments = std::vector<std::string>;

class TextWriter {
 public:
  struct IndentContext {
    std::string indentation;  // Of the line on which fragments start.
    int depth = 0;            // Nesting depth of the enclosing message.
    bool one_line = false;
  };

  // `nested_style` applies inside new messages. Both styles must outlive the
  // writer. Methods fail with the errors of SplitFields.
  TextWriter(const TextStyle& style, const TextStyle& nested_style,
             IndentContext indent_context)
      : style_(style),
        nested_style_(nested_style),
        indent_context_(std::move(indent_context)) {}

  // Appends one field per value, or a single field with a list in square
  // brackets if `allow_list` is true and the style uses lists.
  absl::Status AppendFields(const FieldValues& values, bool allow_list,
                            TextFragments& fragments) const;

  absl::Status AppendElements(const FieldValues& values,
                              TextFragments& fragments) const;

  // The text of `node`, a value of `values.field`, as a list element if
  // `as_element` is true and otherwise as a field.
  std::string CopyValue(const TextNode& node, const FieldValues& values,
                        bool as_element) const;

  // Joins `fragments`, formatted by MakeNestedWriter(), inside `brackets`.
  std::string EncloseInBrackets(absl::string_view brackets,
                                const TextFragments& fragments) const;

  // Returns the writer for bracketed content, `levels` message levels deeper.
  TextWriter MakeNestedWriter(int levels) const;

 private:
  absl::Status AppendList(const FieldValues& values,
                          TextFragments& fragments) const;
  absl::StatusOr<std::string> FormatValue(const FieldValues& values,
                                          size_t index) const;
  absl::StatusOr<std::string> FormatMessage(
      const std::vector<FieldValues>& fields) const;
  std::string FormatMessagePrefix() const;

  const TextStyle& style_;
  const TextStyle& nested_style_;
  IndentContext indent_context_;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_EDIT_INTERNAL_TEXT_TEXT_WRITER_H_
