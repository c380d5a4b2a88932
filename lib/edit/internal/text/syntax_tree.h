// The syntax tree of a text format file: the source range of each field and
// value, and its pending changes. The applier records the changes, and the
// rewriter writes them.

#ifndef DYNMSG_EDIT_INTERNAL_TEXT_SYNTAX_TREE_H_
#define DYNMSG_EDIT_INTERNAL_TEXT_SYNTAX_TREE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "dynmsg/edit/internal/text/text_values.h"

namespace dynmsg::internal {

struct TextNode;

// Values to insert before or after a child of a message or list.
struct TextAddition {
  // Additions at the same child are written in this order.
  enum class InsertionSide : uint8_t { kBefore, kAfterSameField, kAfter };

  size_t child_index = 0;  // 0 if the parent has no children.
  InsertionSide side = InsertionSide::kAfter;
  bool is_new_field = false;  // Whether the field is absent from the text.
  FieldValues values;
  // If not null, the only value is this element, copied with its comments.
  const TextNode* moved_from = nullptr;
};

struct TextChanges {
  std::string name;     // If not empty, replaces the name.
  std::string literal;  // If not empty, replaces a scalar.
  std::vector<TextAddition> additions;
};

// A field, an element of a list in square brackets, or the root. All string
// views point into the source text.
struct TextNode {
  enum class SyntaxKind : uint8_t { kScalar, kMessage, kList };

  const char* begin() const {
    return name.empty() ? value.data() : name.data();
  }
  const char* value_end() const { return value.data() + value.size(); }
  const char* end() const {
    return separator != nullptr ? separator + 1 : value_end();
  }

  // The text between the brackets of a message or list. Invalid for the root.
  absl::string_view content() const {
    return value.substr(1, value.size() - 2);
  }

  TextChanges& GetMutableChanges() {
    if (changes == nullptr) changes = std::make_unique<TextChanges>();
    return *changes;
  }

  absl::string_view name;   // Includes brackets. Empty for a non-field.
  absl::string_view value;  // Includes brackets. The whole text for the root.
  // The leading comment: the comment lines directly above the node, from the
  // start of the first one to the start of the node's line.
  absl::string_view comment;
  const char* separator = nullptr;  // The `,` or `;` that follows, if any.
  SyntaxKind syntax_kind = SyntaxKind::kScalar;
  bool has_colon = false;
  bool removed = false;
  bool moved = false;  // Removed here, and the source of an addition.
  std::vector<TextNode> children;
  std::unique_ptr<TextChanges> changes;
};

// The size of the file header: the block of comment lines that starts `text`,
// which has no byte order mark. It belongs to no field.
size_t GetHeaderSize(absl::string_view text);

// Builds the syntax tree of `text`, which must have no byte order mark and must
// have been accepted by the parser. That also bounds the recursion depth.
TextNode BuildSyntaxTree(absl::string_view text, size_t header_size);

}  // namespace dynmsg::internal

#endif  // DYNMSG_EDIT_INTERNAL_TEXT_SYNTAX_TREE_H_
