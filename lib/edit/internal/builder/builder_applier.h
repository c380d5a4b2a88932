// Applies a plan to a Builder, using its validating methods.

#ifndef DYNMSG_EDIT_INTERNAL_BUILDER_BUILDER_APPLIER_H_
#define DYNMSG_EDIT_INTERNAL_BUILDER_BUILDER_APPLIER_H_

#include "absl/status/status.h"
#include "dynmsg/edit/internal/plan/plan_node.h"
#include "dynmsg/message/builder.h"

namespace dynmsg::internal {

// `root` must be planned from the content of `builder`. On failure `builder` is
// unchanged. Returns the errors of ApplyToBytes for payloads and unknown
// fields.
absl::Status ApplyToBuilder(const PlanNode& root, Builder& builder);

}  // namespace dynmsg::internal

#endif  // DYNMSG_EDIT_INTERNAL_BUILDER_BUILDER_APPLIER_H_
