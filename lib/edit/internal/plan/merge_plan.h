// Expands a merge into equivalent sets and insertions, so that the appliers
// modify only the fields present in the source message.

#ifndef DYNMSG_EDIT_INTERNAL_PLAN_MERGE_PLAN_H_
#define DYNMSG_EDIT_INTERNAL_PLAN_MERGE_PLAN_H_

#include <deque>
#include <vector>

#include "absl/strings/string_view.h"
#include "dynmsg/edit/internal/plan/plan.h"
#include "dynmsg/edit/internal/plan/plan_node.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/source/internal/wire_source.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {

class MergePlan {
 public:
  // `message` must be well-formed and outlive this object.
  MergePlan(const MessageLayout& type, absl::string_view message);

  // The children to attach to the plan node of each merge target.
  PlanNode* children() const { return plan_.root().first_child; }

 private:
  void AddFields(WireNode node, const MessageLayout& type,
                 const FieldPathNode* path_node);
  void AddField(WireNode node, const FieldInfo& field,
                const FieldPathNode* parent);
  void AddWriteNode(const FieldPathNode& path_node, PlanAction action,
                    std::vector<Scalar> items);

  WireSource source_;
  Plan plan_;
  std::deque<std::vector<Scalar>> items_;
  std::deque<PlanValue> values_;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_EDIT_INTERNAL_PLAN_MERGE_PLAN_H_
