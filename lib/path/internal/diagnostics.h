// Annotates errors with a location in the path text or with a field path.

#ifndef DYNMSG_PATH_INTERNAL_DIAGNOSTICS_H_
#define DYNMSG_PATH_INTERNAL_DIAGNOSTICS_H_

#include <cstddef>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace dynmsg::internal {

// Returns `cause`, then the line of `text`, then a caret under `offset`. Its
// ErrorDetail::column is the position of `offset` in `text`, in characters.
absl::Status AnnotateWithCaret(absl::string_view text, size_t offset,
                               const absl::Status& cause);

// Returns `cause` with `field_path` before its message and in its ErrorDetail.
absl::Status AnnotateWithFieldPath(const std::string& field_path,
                                   const absl::Status& cause);

}  // namespace dynmsg::internal

#endif  // DYNMSG_PATH_INTERNAL_DIAGNOSTICS_H_
