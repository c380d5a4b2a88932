// Walks JSON with its schema before libprotobuf parses it, to find what that
// parser would crash on, skip or bend without a word.

#ifndef DYNMSG_FORMAT_INTERNAL_JSON_JSON_GUARD_H_
#define DYNMSG_FORMAT_INTERNAL_JSON_JSON_GUARD_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/format/parse.h"
#include "dynmsg/schema/internal/layout.h"

namespace dynmsg::internal {

// libprotobuf stops at 100 brackets, and a level of messages may take two. So
// deep JSON is cut into pieces, each one message, that are parsed in turn. This
// is a message that is such a piece, or lies on the way to some.
struct JsonPart {
  // Where it is in its parent: in `field`, at `index` if that is a list or map.
  // Without a field, it is the parent's payload.
  const FieldInfo* field = nullptr;
  size_t index = 0;
  const MessageLayout* layout = nullptr;
  absl::string_view piece = {};  // Empty if it is not cut out.
  std::vector<JsonPart> parts = {};
};

struct JsonSurvey {
  std::vector<JsonPart> parts;  // Those of the root, in the order of the text.
  bool has_empty_any = false;
  bool has_redacted_field = false;
  // Each null that is a google.protobuf.NullValue in a map.
  std::vector<const char*> null_map_values;

  // How many more times each spelling is used than its alternative.
  int64_t proto_names = 0;
  int64_t int64_as_numbers = 0;
  int64_t enums_as_numbers = 0;
};

// Checks all of `json`, with the errors of ParseJson. It has passed
// CheckEncoding.
absl::StatusOr<JsonSurvey> GuardJson(const MessageLayout& layout,
                                     absl::string_view json,
                                     const ReadOptions& options);

}  // namespace dynmsg::internal

#endif  // DYNMSG_FORMAT_INTERNAL_JSON_JSON_GUARD_H_
