// Resolves the field names and parses the literals of a syntax tree, using a
// schema.

#ifndef DYNMSG_EDIT_INTERNAL_TEXT_SYNTAX_TREE_READER_H_
#define DYNMSG_EDIT_INTERNAL_TEXT_SYNTAX_TREE_READER_H_

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/edit/internal/text/syntax_tree.h"
#include "dynmsg/edit/internal/text/text_values.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/message.h"

namespace dynmsg::internal {

// The position of a field or an element in the syntax tree.
struct TextSlot {
  TextNode& node() const { return parent->children[child_index]; }

  TextNode* parent;
  size_t child_index;
};

// A message node with its field names resolved.
struct TextBlock {
  struct Occurrence {
    const FieldInfo* info;
    size_t child_index;
  };

  // The children that name `field`, in order.
  absl::Span<const Occurrence> FindOccurrences(const FieldInfo& field) const;

  // The values of `field`, including elements of lists in square brackets.
  std::vector<TextSlot> ListValueSlots(const FieldInfo& field) const;
  // The type of `payload`, or null if it is absent or of an unknown type.
  const MessageLayout* FindPayloadType() const;

  TextNode& node;
  const MessageLayout& layout;
  int depth;
  std::vector<Occurrence> fields = {};  // By number, then in source order.
  bool in_number_order = true;          // Whether the source is in that order.
  TextNode* payload = nullptr;  // The `[url] { ... }` of an expanded Any.
};

// Resolves the fields of `node`, a message of `layout` at nesting depth
// `depth`.
TextBlock ResolveBlock(TextNode& node, const MessageLayout& layout, int depth);

struct TextMapEntry {
  Scalar key;
  TextSlot slot;
};

// Returns `name` without its square brackets, whitespace and comments.
std::string ParseBracketedName(absl::string_view name);

class SyntaxTreeReader {
 public:
  // `store` owns the bytes of the map keys that ReadEntries returns.
  explicit SyntaxTreeReader(ByteStore& store) : store_(store) {}

  // The bytes of the result are valid until the next call.
  absl::StatusOr<Scalar> ReadScalar(const FieldInfo& field,
                                    const TextNode& node);

  // The entries of `map`, in source order.
  absl::StatusOr<std::vector<TextMapEntry>> ReadEntries(const TextBlock& block,
                                                        const FieldInfo& map);

 private:
  ByteStore& store_;
  // One scratch message per type, for parsing literals.
  absl::flat_hash_map<const MessageLayout*,
                      std::unique_ptr<google::protobuf::Message>>
      scratch_;
  std::string bytes_;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_EDIT_INTERNAL_TEXT_SYNTAX_TREE_READER_H_
