// The path from a root message to a value, and its formatting as text.

#ifndef DYNMSG_SOURCE_INTERNAL_FIELD_PATH_NODE_H_
#define DYNMSG_SOURCE_INTERNAL_FIELD_PATH_NODE_H_

#include <cstddef>
#include <cstdint>
#include <string>

#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {

// One path component, linked to its parent. Nodes are on the stack of a
// traversal, so a path allocates nothing until it is formatted. The path of the
// root is null.
struct FieldPathNode {
  enum class Kind : uint8_t {
    kField,    // `field`: a singular one, or a whole list or map.
    kElement,  // Element `index` of `field`, which may be an unknown field.
    kEntry,    // The value for `key` in the map `field`.
    kPayload,  // The parent, an Any or bytes, read as `payload`.
  };

  static FieldPathNode MakeField(const FieldPathNode* parent,
                                 const FieldInfo& field) {
    return {parent, Kind::kField, &field, {.index = 0}};
  }
  static FieldPathNode MakeElement(const FieldPathNode* parent,
                                   const FieldInfo& field, size_t index) {
    return {parent, Kind::kElement, &field, {.index = index}};
  }
  static FieldPathNode MakeEntry(const FieldPathNode* parent,
                                 const FieldInfo& field, const Scalar& key) {
    return {parent, Kind::kEntry, &field, {.key = &key}};
  }
  static FieldPathNode MakePayload(const FieldPathNode* parent,
                                   const MessageLayout& type) {
    return {parent, Kind::kPayload, nullptr, {.payload = &type}};
  }

  const FieldPathNode* parent;
  Kind kind;
  const FieldInfo* field;
  union {
    size_t index;
    const Scalar* key;
    const MessageLayout* payload;
  };
};

// Returns the nesting depth of the message at `path_node`. As in a parse, a
// map's entry is a level of its own.
inline int ComputeDepth(const FieldPathNode* path_node) {
  int depth = 0;
  for (; path_node != nullptr; path_node = path_node->parent) {
    depth += path_node->kind == FieldPathNode::Kind::kEntry ? 2 : 1;
  }
  return depth;
}

// Formats `path_node` as a valid path: `items[2].labels["a"]`, or `.` for the
// root. A field without a descriptor is `#7`, and also carries its type, as in
// `#7:sint32`, if it has presence.
std::string FormatFieldPath(const FieldPathNode* path_node);

// As FormatFieldPath, for an error message: map keys and payload types within a
// redacted field are hidden, as in `tokens[REDACTED]`. With `redact`, the root
// itself is within one.
std::string FormatFieldPathForError(const FieldPathNode* path_node,
                                    bool redact = false);

// Whether `path_node` is a redacted field or is nested in one.
bool IsWithinRedactedField(const FieldPathNode* path_node);

// Formats a map key of `type`, or a string, as a literal of the path language.
std::string FormatMapKey(FieldType type, const Scalar& key);

}  // namespace dynmsg::internal

#endif  // DYNMSG_SOURCE_INTERNAL_FIELD_PATH_NODE_H_
