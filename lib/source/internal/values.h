// Visits the values of a field of any kind, each with its field path.

#ifndef DYNMSG_SOURCE_INTERNAL_VALUES_H_
#define DYNMSG_SOURCE_INTERNAL_VALUES_H_

#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/source/internal/source.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {

// Calls `on_value(field_value, path_node)`. The result is as in source.h.
template <typename SourceType, typename Node, typename OnValue>
bool ForEachValue(SourceType&& source, Node node, const FieldInfo& field,
                  const FieldPathNode* parent, OnValue&& on_value) {
  if (field.is_map) {
    return source.VisitEntries(
        node, field,
        [&](const Scalar& key, const FieldValue<Node>& field_value) {
          return on_value(field_value,
                          FieldPathNode::MakeEntry(parent, field, key));
        });
  }
  FieldPathNode path_node = field.repeated
                                ? FieldPathNode::MakeElement(parent, field, 0)
                                : FieldPathNode::MakeField(parent, field);
  const auto visit = [&](const FieldValue<Node>& field_value) {
    const bool should_continue = on_value(field_value, path_node);
    ++path_node.index;
    return should_continue;
  };
  return field.repeated ? source.VisitElements(node, field, visit)
                        : source.VisitSingular(node, field, visit);
}

}  // namespace dynmsg::internal

#endif  // DYNMSG_SOURCE_INTERNAL_VALUES_H_
