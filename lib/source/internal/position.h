// The field path and depth of a message traversal, in any format.

#ifndef DYNMSG_SOURCE_INTERNAL_POSITION_H_
#define DYNMSG_SOURCE_INTERNAL_POSITION_H_

#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/field_path_node.h"

namespace dynmsg::internal {

// Depth is counted as binary parsing counts it, so a map entry is a level. The
// payload of an Any is one too.
struct TraversalPosition {
  const FieldPathNode* path_node = nullptr;
  int depth = 0;
};

// Returns the number of nesting levels that a message of `field` adds.
inline int GetDepthIncrement(const FieldInfo& field) {
  return field.in_message_set ? 2 : 1;
}

}  // namespace dynmsg::internal

#endif  // DYNMSG_SOURCE_INTERNAL_POSITION_H_
