// The part of `keep` that is specific to text format. Text can contain data
// that parsing discards, so no plan removes it: overridden map entries,
// implicit-presence zeros and empty lists, each with its comments.

#ifndef DYNMSG_EDIT_INTERNAL_TEXT_TEXT_PRUNER_H_
#define DYNMSG_EDIT_INTERNAL_TEXT_TEXT_PRUNER_H_

#include "absl/status/status.h"
#include "dynmsg/edit/internal/plan/plan_node.h"
#include "dynmsg/edit/internal/text/syntax_tree_editor.h"
#include "dynmsg/edit/internal/text/syntax_tree_reader.h"

namespace dynmsg::internal {

// Marks as removed every overridden map entry in `block`, and every field that
// is not in `kept` (see PlanResult::kept). Call it after the plan's changes are
// recorded in the tree.
absl::Status PruneText(const PlanNode& kept, const TextBlock& block,
                       SyntaxTreeEditor& editor);

}  // namespace dynmsg::internal

#endif  // DYNMSG_EDIT_INTERNAL_TEXT_TEXT_PRUNER_H_
