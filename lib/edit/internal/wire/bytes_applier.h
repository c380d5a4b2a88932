// Applies a plan to serialized bytes. Every byte outside the edited records and
// their enclosing length prefixes is preserved.

#ifndef DYNMSG_EDIT_INTERNAL_WIRE_BYTES_APPLIER_H_
#define DYNMSG_EDIT_INTERNAL_WIRE_BYTES_APPLIER_H_

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/edit/internal/plan/plan_node.h"
#include "dynmsg/edit/internal/wire/splices.h"

namespace dynmsg::internal {

// `root` is a plan's root or a payload node; `bytes` is its serialized message.
//   DataLoss: the bytes on the path to a plan node are malformed.
//   ResourceExhausted: the result would be too large.
absl::StatusOr<std::string> ApplyToBytes(const PlanNode& root,
                                         absl::string_view bytes);

// Like the overload above, but passes the splices to `write` and returns its
// status.
absl::Status ApplyToBytes(const PlanNode& root, absl::string_view bytes,
                          absl::FunctionRef<absl::Status(Splices&)> write);

}  // namespace dynmsg::internal

#endif  // DYNMSG_EDIT_INTERNAL_WIRE_BYTES_APPLIER_H_
