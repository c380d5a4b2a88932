#include "dynmsg/file/internal/path_traits.h"

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/path/internal/parser.h"
#include "dynmsg/path/internal/syntax.h"

namespace dynmsg::internal {

bool StartsWithFieldNumber(absl::string_view paths) {
  const auto texts = SplitPaths(paths, kHighestMaxDepth);
  // The syntax error is then the one to report, not a missing type.
  if (!texts.ok()) return true;
  const absl::StatusOr<SelectorList> parsed =
      ParsePath(texts->front(), kHighestMaxDepth);
  if (!parsed.ok()) return true;
  const SelectorList* query = &*parsed;
  while (!query->empty() && !query->front().argument.empty()) {
    query = &query->front().argument;
  }
  return !query->empty() &&
         (query->front().kind == Selector::Kind::kNumber ||
          query->front().kind == Selector::Kind::kAllUnknown);
}

bool IsComputedPath(absl::string_view path) {
  const absl::StatusOr<SelectorList> query = ParsePath(path, kHighestMaxDepth);
  return query.ok() && !query->empty() &&
         Selector::IsComputed(query->back().kind);
}

}  // namespace dynmsg::internal
