// An edit plan: a tree of concrete field paths in one message. The planner
// builds it; the bytes, builder and text appliers execute it.
//
// The planner guarantees that values match their field types, indexes are in
// range, limits are respected and removed values exist. Indexes and keys refer
// to the unmodified message.

#ifndef DYNMSG_EDIT_INTERNAL_PLAN_PLAN_NODE_H_
#define DYNMSG_EDIT_INTERNAL_PLAN_PLAN_NODE_H_

#include <cstddef>
#include <cstdint>

#include "absl/types/span.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {

// The operand of a set or an insertion. Messages are stored serialized.
struct PlanValue {
  // Exactly one, unless the plan node is a list or map.
  absl::Span<const Scalar> items;
  // For a whole map: the key of each item, in ascending order.
  absl::Span<const Scalar> keys;
};

enum class PlanAction : uint8_t {
  // Descends to the children. The value is a message, or bytes whose only child
  // is a payload. An absent field or map entry is created, even with no
  // children, and clears any other member of its oneof.
  kEnter,
  // Replaces a field (a whole list or map too), an element, a map entry or the
  // root. Zero clears a field that has no presence.
  kSet,
  // Clears a field or the root, or removes an element or a map entry.
  kRemove,
  // Inserts into the list at this plan node, before `index` or at kAppend.
  kInsert,
};

inline constexpr size_t kAppend = SIZE_MAX;

// Children are ordered by field number, then by index or key. A field has one
// kField plan node, or else any number of kElement or kEntry plan nodes.
//
// A payload is the only child of a bytes value, and always has
// PlanAction::kEnter. The payload of an Any is a child of its `value` field. A
// payload or root with Action::kEnter may have a `value`, its baseline: its
// bytes without superseded records. The children then apply to the baseline,
// which parses to the same message.
//
// A field without a descriptor represents the list of unknown fields with its
// number, of any wire type unless it has presence. Number 0 represents all
// unknown fields: kRemove removes them, and kInsert appends its single item,
// which consists of complete records.
struct PlanNode {
  // The field that defines the type of this node's values.
  const FieldInfo& value_field() const { return field->value_field(); }

  // The root is a payload.
  FieldPathNode::Kind kind = FieldPathNode::Kind::kPayload;
  PlanAction action = PlanAction::kEnter;
  bool is_new = false;  // For the planner: the value is absent.
  union {
    const FieldInfo* field;
    const MessageLayout* payload = nullptr;
  };
  union {
    size_t index = 0;
    const Scalar* key;
  };
  const PlanValue* value = nullptr;
  PlanNode* first_child = nullptr;
  PlanNode* last_child = nullptr;
  PlanNode* next = nullptr;  // The next sibling.
};

// Returns the first sibling after `plan_node` with a different field, or null.
inline const PlanNode* FindNextField(const PlanNode& plan_node) {
  const PlanNode* next = plan_node.next;
  while (next != nullptr && next->field == plan_node.field) next = next->next;
  return next;
}

}  // namespace dynmsg::internal

#endif  // DYNMSG_EDIT_INTERNAL_PLAN_PLAN_NODE_H_
