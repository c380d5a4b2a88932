// Compares file descriptors that different tools may have generated from one
// file.

#ifndef DYNMSG_LOAD_INTERNAL_COMPARE_H_
#define DYNMSG_LOAD_INTERNAL_COMPARE_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "dynmsg/load/internal/encoded_file.h"

namespace dynmsg::internal {

// Returns the first difference, such as `"Order.items"`, or nullopt if the
// declarations are equal. Ignores what tools add, drop or rewrite: the file's
// name and imports, comments, default JSON names, custom options,
// source-retention options, and file options other than features.
absl::StatusOr<std::optional<std::string>> FindFileDifference(
    const EncodedFile& a, const EncodedFile& b);

}  // namespace dynmsg::internal

#endif  // DYNMSG_LOAD_INTERNAL_COMPARE_H_
