// The checks of a binary message that depend on what happens to its file.

#ifndef DYNMSG_FILE_INTERNAL_VALIDATION_H_
#define DYNMSG_FILE_INTERNAL_VALIDATION_H_

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/schema/schema.h"

namespace dynmsg::internal {

struct TopLevelSummary {
  bool has_unknown_fields = false;
  // The first field whose wire type conflicts with its declaration.
  absl::Status wire_type_conflict;
};

// Reads only the tags and lengths of the top-level fields, which detects any
// truncation inside one.
absl::StatusOr<TopLevelSummary> WalkTopLevel(const Type& type,
                                             absl::string_view bytes);

// Reads all of `bytes`. Fails as a parse does, or with kTypeMismatch if a wire
// type conflicts with a declared field.
absl::Status ValidateMessage(const Type& type, absl::string_view bytes);

// Fails with kTypeMismatch if `bytes` has unknown fields and conflicts as
// `type` but neither as another type of the schema. Wire types alone do not
// reveal that a list is being read as a singular field, whose occurrences an
// edit merges.
absl::Status CheckNoOtherTypeFits(const Type& type, absl::string_view bytes);

}  // namespace dynmsg::internal

#endif  // DYNMSG_FILE_INTERNAL_VALIDATION_H_
