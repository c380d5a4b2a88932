// Walks text format with its schema before libprotobuf parses it, to find what
// that parser would crash on, skip or bend without a word.

#ifndef DYNMSG_FORMAT_INTERNAL_TEXT_TEXT_GUARD_H_
#define DYNMSG_FORMAT_INTERNAL_TEXT_TEXT_GUARD_H_

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/format/parse.h"
#include "dynmsg/schema/internal/layout.h"

namespace dynmsg::internal {

struct TextSurvey {
  bool has_map_entries = false;  // So there may be duplicate keys to resolve.
};

// Checks syntax, names, depth, strings and the range of floats, with the errors
// of ParseText. `text` has passed CheckEncoding.
absl::StatusOr<TextSurvey> GuardText(const MessageLayout& layout,
                                     absl::string_view text,
                                     const ReadOptions& options);

// `cause` with the line, column and path of `at`, in a `text` that has passed
// the guard.
absl::Status BlameText(const MessageLayout& layout, absl::string_view text,
                       const char* at, const absl::Status& cause, bool redact);

}  // namespace dynmsg::internal

#endif  // DYNMSG_FORMAT_INTERNAL_TEXT_TEXT_GUARD_H_
