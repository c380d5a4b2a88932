// Parses the text of a path. Errors include a caret. `max_depth` is the
// schema's, which sets the limit on steps.

#ifndef DYNMSG_PATH_INTERNAL_PARSER_H_
#define DYNMSG_PATH_INTERNAL_PARSER_H_

#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/path/internal/syntax.h"

namespace dynmsg::internal {

absl::StatusOr<SelectorList> ParsePath(absl::string_view text, int max_depth);

// Parses a condition, as the query that filters the root by it.
absl::StatusOr<SelectorList> ParseFilter(absl::string_view text, int max_depth);

// Splits a comma-separated list of paths.
absl::StatusOr<std::vector<absl::string_view>> SplitPaths(
    absl::string_view text, int max_depth);

}  // namespace dynmsg::internal

#endif  // DYNMSG_PATH_INTERNAL_PARSER_H_
