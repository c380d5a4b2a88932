// What the syntax of a path says before its type is known.

#ifndef DYNMSG_FILE_INTERNAL_PATH_TRAITS_H_
#define DYNMSG_FILE_INTERNAL_PATH_TRAITS_H_

#include "absl/strings/string_view.h"

namespace dynmsg::internal {

// Whether the first of the comma-separated `paths` starts with `#`, perhaps
// inside a function. Such a path needs no schema.
bool StartsWithFieldNumber(absl::string_view paths);

// Whether `path` is a function call, such as `count(items)`.
bool IsComputedPath(absl::string_view path);

}  // namespace dynmsg::internal

#endif  // DYNMSG_FILE_INTERNAL_PATH_TRAITS_H_
