// Prevents edits from leaving required fields unset. The whole result is
// checked only in the rare case that planning finds a possible violation.

#ifndef DYNMSG_EDIT_INTERNAL_PLAN_REQUIRED_H_
#define DYNMSG_EDIT_INTERNAL_PLAN_REQUIRED_H_

#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/source/view.h"

namespace dynmsg::internal {

struct RequiredFieldTracker {
  // Records that the value at `path_node` will be removed.
  void RecordRemoval(const FieldPathNode* path_node, const MessageLayout& root);
  // Records that the value at `path_node` will lack the field at
  // `missing_path`.
  void RecordIncompleteValue(const FieldPathNode* path_node,
                             absl::string_view missing_path);
  // Records that the path from `first_absent` to `path_node` will be created.
  void RecordCreation(const FieldPathNode* path_node,
                      const FieldPathNode* first_absent);

  bool needs_check = false;  // Whether to call CheckRequiredFields.
  // The path of a field that will be missing from a message embedded in a bytes
  // field, which CheckRequiredFields cannot detect.
  std::string missing_embedded_path;
};

// Returns FailedPrecondition if a required field is missing more often in
// `after` than in `before`.
absl::Status CheckRequiredFields(const MessageView& before,
                                 const MessageView& after);

absl::Status MakeUnsetRequiredFieldError(absl::string_view path);

}  // namespace dynmsg::internal

#endif  // DYNMSG_EDIT_INTERNAL_PLAN_REQUIRED_H_
