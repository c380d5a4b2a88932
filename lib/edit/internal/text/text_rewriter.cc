#include "dynmsg/edit/internal/text/text_rewriter.h"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "absl/types/span.h"
#include "dynmsg/base/status.h"
#include "dynmsg/edit/internal/text/syntax_tree.h"
#include "dynmsg/edit/internal/text/text_lines.h"
#include "dynmsg/edit/internal/text/text_output.h"
#include "dynmsg/edit/internal/text/text_style.h"
#include "dynmsg/edit/internal/text/text_writer.h"

namespace dynmsg::internal {
namespace {

using SyntaxKind = TextNode::SyntaxKind;
using InsertionSide = TextAddition::InsertionSide;
using Additions = absl::Span<const TextAddition* const>;

// A message or list node, with its indentation and nesting depth.
struct NestingLevel {
  const TextNode& node;
  absl::string_view indentation;  // Of the line on which `node` starts.
  int depth;                      // Of the children of `node`; 0 for the root.
};

std::vector<const TextAddition*> GetSortedAdditions(const TextNode& parent) {
  std::vector<const TextAddition*> sorted;
  if (parent.changes == nullptr) return sorted;
  for (const TextAddition& addition : parent.changes->additions) {
    sorted.push_back(&addition);
  }
  absl::c_sort(sorted, [](const TextAddition* a, const TextAddition* b) {
    return std::tie(a->child_index, a->side, a) <
           std::tie(b->child_index, b->side, b);
  });
  return sorted;
}

// Removes and returns the longest prefix of `additions` that satisfies
// `predicate`.
template <typename Predicate>
Additions TakeWhile(Additions& additions, Predicate predicate) {
  const Additions taken = additions.first(static_cast<size_t>(
      absl::c_find_if_not(additions, predicate) - additions.begin()));
  additions.remove_prefix(taken.size());
  return taken;
}

// If `parent` is a list, formats only the values, without the field name.
absl::StatusOr<TextFragments> FormatAdditions(const TextWriter& writer,
                                              const TextNode& parent,
                                              Additions additions) {
  TextFragments fragments;
  for (const TextAddition* addition : additions) {
    ABSL_RETURN_IF_ERROR(
        parent.syntax_kind == SyntaxKind::kList
            ? writer.AppendElements(addition->values, fragments)
            : writer.AppendFields(addition->values, addition->is_new_field,
                                  fragments));
  }
  return fragments;
}

// A field or element to insert. Only a moved element has comments.
struct CommentedFragment {
  std::string text;
  absl::string_view leading_comment = {};   // See TextNode::comment.
  absl::string_view trailing_comment = {};  // Includes preceding blanks.
};

bool HasComment(absl::Span<const CommentedFragment> fragments) {
  return absl::c_any_of(fragments, [](const CommentedFragment& fragment) {
    return !fragment.leading_comment.empty() ||
           !fragment.trailing_comment.empty();
  });
}

class TextRewriter {
 public:
  explicit TextRewriter(const TextNode& root)
      : root_(root), lines_(root.value), out_(root.value) {}

  absl::StatusOr<std::string> Rewrite() && {
    ABSL_RETURN_IF_ERROR(WriteChildren({root_, "", 0}));
    return std::move(out_).Finish();
  }

 private:
  // The state for writing the children of one node.
  struct SiblingSequence {
    const NestingLevel& level;
    absl::Span<const TextNode> children;
    std::unique_ptr<TextStyle> style;  // Set if there are additions.
    // The index of the last child that is kept or has additions.
    size_t last_index;
    // Whether the last child has no separator. If so, the last child in the
    // output has none either.
    bool omit_last_separator;
  };

  absl::Status WriteChildren(const NestingLevel& level) {
    const std::vector<const TextAddition*> sorted =
        GetSortedAdditions(level.node);
    Additions additions = sorted;
    if (level.node.children.empty()) {
      return sorted.empty() ? absl::OkStatus()
                            : WriteIntoEmptyNode(level, additions);
    }
    const SiblingSequence siblings = MakeSiblingSequence(level, additions);
    for (size_t i = 0; i < siblings.children.size(); ++i) {
      // An addition next to a removed child takes its position.
      const Additions before = TakeWhile(additions, [&](const TextAddition* a) {
        return a->child_index == i && (a->side == InsertionSide::kBefore ||
                                       siblings.children[i].removed);
      });
      const Additions after = TakeWhile(additions, [i](const TextAddition* a) {
        return a->child_index == i;
      });
      if (siblings.children[i].removed &&
          !siblings.children[i].comment.empty()) {
        out_.Replace(siblings.children[i].comment, "");
      }
      ABSL_RETURN_IF_ERROR(InsertBefore(siblings, i, before));
      ABSL_RETURN_IF_ERROR(WriteChild(siblings, i, !after.empty()));
      ABSL_RETURN_IF_ERROR(InsertAfter(siblings, i, after));
    }
    return absl::OkStatus();
  }

  SiblingSequence MakeSiblingSequence(const NestingLevel& level,
                                      Additions additions) {
    const absl::Span<const TextNode> children = level.node.children;
    size_t last_index = children.size() - 1;
    const size_t last_addition_index =
        additions.empty() ? 0 : additions.back()->child_index;
    while (last_index > last_addition_index && children[last_index].removed) {
      --last_index;
    }
    SiblingSequence siblings = {level, children, nullptr, last_index,
                                children.back().separator == nullptr};
    if (!additions.empty()) {
      siblings.style =
          std::make_unique<TextStyle>(GetFileStyle().InferLocalStyle(children));
    }
    return siblings;
  }

  absl::Status WriteChild(const SiblingSequence& siblings, size_t index,
                          bool has_additions_after) {
    const TextNode& child = siblings.children[index];
    if (child.removed) {
      RemoveNode(child);
      return absl::OkStatus();
    }
    if (child.changes != nullptr) {
      if (!child.changes->name.empty()) {
        out_.Replace(child.name, child.changes->name);
      }
      if (!child.changes->literal.empty()) {
        out_.Replace(child.value, child.changes->literal);
      }
    }
    if (child.syntax_kind != SyntaxKind::kScalar) {
      ABSL_RETURN_IF_ERROR(WriteChildren(
          {child, GetIndentation(siblings.level, child),
           siblings.level.depth +
               (child.syntax_kind == SyntaxKind::kMessage ? 1 : 0)}));
    }
    if (!has_additions_after && ShouldOmitSeparator(siblings, index) &&
        child.separator != nullptr) {
      RemoveSeparator(child);
    }
    return absl::OkStatus();
  }

  // The end of `node`, including its separator unless that is on a later line,
  // where it may follow unrelated comments.
  const char* FindNodeEnd(const TextNode& node) const {
    return node.separator == lines_.SkipBlanks(node.value_end())
               ? node.end()
               : node.value_end();
  }

  absl::string_view GetTrailingComment(const TextNode& node) const {
    const char* const end = FindNodeEnd(node);
    return {end, lines_.IsFollowedByComment(end)
                     ? lines_.FindTrailingCommentEnd(end)
                     : end};
  }

  void RemoveNode(const TextNode& child) {
    const char* const end = FindNodeEnd(child);
    out_.Erase({child.begin(),
                end + (child.moved ? GetTrailingComment(child).size() : 0)});
    if (end != child.end()) RemoveSeparator(child);
  }

  void RemoveSeparator(const TextNode& child) {
    if (lines_.IsFollowedByComment(child.end())) {
      out_.Replace(GetSeparator(child), "");
    } else {
      out_.Erase(GetSeparator(child));
    }
  }

  absl::Status InsertBefore(const SiblingSequence& siblings, size_t index,
                            Additions additions) {
    if (additions.empty()) return absl::OkStatus();
    const TextNode& child = siblings.children[index];
    ABSL_ASSIGN_OR_RETURN(const std::vector<CommentedFragment> fragments,
                          FormatSiblingAdditions(siblings, child, additions));
    const bool insert_before_comment = !child.removed && !child.comment.empty();
    const bool on_separate_lines = IsOnSeparateLines(child) ||
                                   insert_before_comment ||
                                   HasComment(fragments);
    const std::string spacing =
        ComputeSpacing(siblings, index, additions, on_separate_lines);
    const absl::string_view indentation = GetIndentation(siblings.level, child);
    if (insert_before_comment) {
      // The comment keeps its own indentation.
      out_.CopyTo(child.comment.data());
      out_.Append(indentation);
    } else {
      out_.CopyTo(child.begin());
      if (on_separate_lines) out_.StartLine(spacing);
    }
    WriteFragments(siblings, index, fragments, spacing,
                   child.removed && ShouldOmitSeparator(siblings, index));
    out_.Append(
        absl::StripSuffix(spacing, insert_before_comment ? indentation : ""));
    return absl::OkStatus();
  }

  absl::Status InsertAfter(const SiblingSequence& siblings, size_t index,
                           Additions additions) {
    if (additions.empty()) return absl::OkStatus();
    const TextNode& child = siblings.children[index];
    ABSL_ASSIGN_OR_RETURN(const std::vector<CommentedFragment> fragments,
                          FormatSiblingAdditions(siblings, child, additions));
    const bool on_separate_lines =
        IsOnSeparateLines(child) || HasComment(fragments);
    const bool ends_line = lines_.IsAtLineEnd(child.end());
    const std::string spacing =
        ComputeSpacing(siblings, index, additions, on_separate_lines);
    out_.CopyTo(child.end());
    if (child.separator == nullptr) {
      out_.Append(ChooseSeparator(siblings, index));
    }
    if (on_separate_lines && ends_line) {
      out_.CopyTo(lines_.FindTrailingCommentEnd(child.end()));
    }
    out_.Append(spacing);
    WriteFragments(siblings, index, fragments, spacing,
                   ShouldOmitSeparator(siblings, index));
    if (!ends_line && !fragments.back().trailing_comment.empty()) {
      out_.Replace({child.end(), lines_.SkipBlanks(child.end())}, spacing);
    }
    out_.SeparateTokens();
    return absl::OkStatus();
  }

  // Writes `fragments` next to the child at `index`, each with a separator,
  // except for the last if `omit_last_separator` is true.
  void WriteFragments(const SiblingSequence& siblings, size_t index,
                      absl::Span<const CommentedFragment> fragments,
                      absl::string_view spacing, bool omit_last_separator) {
    for (const CommentedFragment& fragment : fragments) {
      const bool is_last = &fragment == &fragments.back();
      if (!fragment.leading_comment.empty()) {
        out_.Append(absl::StrCat(
            absl::StripLeadingAsciiWhitespace(fragment.leading_comment),
            GetIndentation(siblings.level, siblings.children[index])));
      }
      out_.Append(absl::StrCat(
          fragment.text,
          is_last && omit_last_separator ? ""
                                         : ChooseSeparator(siblings, index),
          fragment.trailing_comment, is_last ? "" : spacing));
    }
  }

  absl::StatusOr<std::vector<CommentedFragment>> FormatSiblingAdditions(
      const SiblingSequence& siblings, const TextNode& child,
      Additions additions) const {
    const TextStyle style = siblings.style->InferLocalStyle({&child, 1});
    const TextStyle nested_style = style.InferLocalStyle(child.children);
    const TextWriter writer(
        style, nested_style,
        {std::string(GetIndentation(siblings.level, child)),
         siblings.level.depth,
         !IsOnSeparateLines(child) && !IsMultiline(child.value)});
    std::vector<CommentedFragment> fragments;
    for (const TextAddition* addition : additions) {
      if (const TextNode* source = addition->moved_from) {
        fragments.push_back({writer.CopyValue(*source, addition->values,
                                              siblings.level.node.syntax_kind ==
                                                  SyntaxKind::kList),
                             source->comment, GetTrailingComment(*source)});
        continue;
      }
      ABSL_ASSIGN_OR_RETURN(
          TextFragments texts,
          FormatAdditions(writer, siblings.level.node, {&addition, 1}));
      for (std::string& text : texts) fragments.push_back({std::move(text)});
    }
    return fragments;
  }

  // The separator for values inserted next to the child at `index`.
  absl::string_view ChooseSeparator(const SiblingSequence& siblings,
                                    size_t index) const {
    if (siblings.level.node.syntax_kind == SyntaxKind::kList) return ",";
    const TextNode& child = siblings.children[index];
    if (child.separator != nullptr || index + 1 < siblings.children.size()) {
      return GetSeparator(child);
    }
    if (index > 0) return GetSeparator(siblings.children[index - 1]);
    const SeparatorStyle& separator_style =
        IsOnSeparateLines(child) ? siblings.style->multiline_separators
                                 : siblings.style->single_line_separators;
    return *separator_style.after_last ? "" : *separator_style.symbol;
  }

  // The whitespace between the child at `index` and its `additions`.
  std::string ComputeSpacing(const SiblingSequence& siblings, size_t index,
                             Additions additions,
                             bool on_separate_lines) const {
    const TextNode& child = siblings.children[index];
    if (!on_separate_lines) {
      return std::string(ChooseSeparator(siblings, index).empty()
                             ? " "
                             : *siblings.style->spacing);
    }
    const bool blank_line = !child.removed &&
                            !additions.front()->is_new_field &&
                            (IsSeparatedByBlankLine(siblings, index) ||
                             IsSeparatedByBlankLine(siblings, index + 1));
    return absl::StrCat(siblings.style->newline,
                        blank_line ? siblings.style->newline : "",
                        GetIndentation(siblings.level, child));
  }

  // Whether a blank line separates the child at `index` from the previous
  // child, and both are values of the same field.
  bool IsSeparatedByBlankLine(const SiblingSequence& siblings,
                              size_t index) const {
    if (index == 0 || index == siblings.children.size()) return false;
    const TextNode& first = siblings.children[index - 1];
    const TextNode& second = siblings.children[index];
    return first.name == second.name && lines_.IsAtLineEnd(first.end()) &&
           lines_.IsBlankLine(lines_.FindNextLine(first.end()));
  }

  // Writes `additions` into a message or list that has no children.
  absl::Status WriteIntoEmptyNode(const NestingLevel& level,
                                  Additions additions) {
    const TextNode& node = level.node;
    const TextStyle& style = GetFileStyle();
    if (&node == &root_) return WriteIntoEmptyRoot(additions);
    const bool is_list = node.syntax_kind == SyntaxKind::kList;
    const bool one_line =
        !IsMultiline(node.value) &&
        (!IsOnSeparateLines(node) ||
         (is_list ? !additions.front()->values.field->is_message()
                  : *style.one_line));
    const TextWriter writer(
        style, style, {std::string(level.indentation), level.depth, one_line});
    ABSL_ASSIGN_OR_RETURN(
        const TextFragments fragments,
        FormatAdditions(writer.MakeNestedWriter(0), node, additions));
    const std::string formatted = writer.EncloseInBrackets(
        std::string{node.value.front(), node.value.back()}, fragments);
    if (!IsMultiline(node.value)) {
      out_.Replace(node.value, formatted);
      return absl::OkStatus();
    }
    // Insert the new lines after any comments between the brackets.
    const size_t last_line = formatted.rfind(style.newline);
    const absl::string_view indent =
        lines_.GetIndent(node.value_end() - 1).value_or("");
    out_.CopyTo(indent.data());
    out_.Append(absl::string_view(formatted).substr(1 + style.newline.size(),
                                                    last_line - 1));
    return absl::OkStatus();
  }

  absl::Status WriteIntoEmptyRoot(Additions additions) {
    const TextStyle& style = GetFileStyle();
    ABSL_ASSIGN_OR_RETURN(
        const TextFragments fragments,
        FormatAdditions(TextWriter(style, style, {}), root_, additions));
    const std::string lines = absl::StrJoin(fragments, style.newline);
    out_.CopyTo(lines_.end());
    out_.Append(root_.value.empty() || absl::EndsWith(root_.value, "\n")
                    ? absl::StrCat(lines, style.newline)
                    : absl::StrCat(style.newline, lines));
    return absl::OkStatus();
  }

  static bool ShouldOmitSeparator(const SiblingSequence& siblings,
                                  size_t index) {
    return siblings.omit_last_separator && index == siblings.last_index;
  }

  bool IsOnSeparateLines(const TextNode& node) const {
    return lines_.GetIndent(node.begin()).has_value() &&
           lines_.IsAtLineEnd(node.end());
  }

  absl::string_view GetIndentation(const NestingLevel& level,
                                   const TextNode& child) const {
    return lines_.GetIndent(child.begin()).value_or(level.indentation);
  }

  const TextStyle& GetFileStyle() {
    if (!file_style_.has_value()) file_style_ = TextStyle::InferFromTree(root_);
    return *file_style_;
  }

  const TextNode& root_;
  TextLines lines_;
  TextOutput out_;
  std::optional<TextStyle> file_style_;
};

}  // namespace

absl::StatusOr<std::string> RewriteText(const TextNode& root) {
  return TextRewriter(root).Rewrite();
}

}  // namespace dynmsg::internal
