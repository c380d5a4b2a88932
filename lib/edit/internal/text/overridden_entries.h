// Removes overridden map entries along a path. The parser discards them, so no
// plan covers them, yet they may hold the values that del or sub must remove.

#ifndef DYNMSG_EDIT_INTERNAL_TEXT_OVERRIDDEN_ENTRIES_H_
#define DYNMSG_EDIT_INTERNAL_TEXT_OVERRIDDEN_ENTRIES_H_

#include "absl/status/status.h"
#include "dynmsg/edit/internal/text/syntax_tree_editor.h"
#include "dynmsg/edit/internal/text/syntax_tree_reader.h"
#include "dynmsg/path/internal/step.h"

namespace dynmsg::internal {

// Marks as removed the overridden entries of each map key in `block` that the
// path starting at `first_step` enters. Every condition counts as true.
absl::Status RemoveOverriddenEntriesOnPath(const BoundStep& first_step,
                                           const TextBlock& block,
                                           SyntaxTreeEditor& editor);

}  // namespace dynmsg::internal

#endif  // DYNMSG_EDIT_INTERNAL_TEXT_OVERRIDDEN_ENTRIES_H_
