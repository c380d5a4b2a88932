// Applies a plan to text format. Comments, layout and field order are
// preserved, and new fields use the style of their siblings.

#ifndef DYNMSG_EDIT_INTERNAL_TEXT_TEXT_APPLIER_H_
#define DYNMSG_EDIT_INTERNAL_TEXT_TEXT_APPLIER_H_

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/edit/internal/plan/edit_step.h"

namespace dynmsg::internal {

// The parser must have accepted `text`, and `plan_result` must be made from
// that parse. An expanded Any preserves its payload's content, not its
// encoding.
//   InvalidArgument: the plan would add an unknown field.
// Payloads stored as bytes can fail with the errors of ApplyToBytes.
//
// `original` is the text before the first step of the edit. It determines the
// file header, even if a step has moved a field's comment to the start of
// `text`.
absl::StatusOr<std::string> ApplyToText(const PlanResult& plan_result,
                                        absl::string_view text,
                                        absl::string_view original);

}  // namespace dynmsg::internal

#endif  // DYNMSG_EDIT_INTERNAL_TEXT_TEXT_APPLIER_H_
