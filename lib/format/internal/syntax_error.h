// Constructs and locates syntax and encoding errors in text and JSON input.

#ifndef DYNMSG_FORMAT_INTERNAL_SYNTAX_ERROR_H_
#define DYNMSG_FORMAT_INTERNAL_SYNTAX_ERROR_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/status.h"
#include "dynmsg/source/internal/field_path_node.h"

namespace dynmsg::internal {

// Adds locations in one text to errors. Locations in ascending order take one
// pass over the text in total.
class ErrorLocator {
 public:
  // `redact` is as in ReadOptions.
  explicit ErrorLocator(absl::string_view text, bool redact = false)
      : text_(text), redact_(redact) {}

  // Records that the value of a redacted field ends at `end`. A token that
  // follows it on its line may be the rest of a misquoted value, so it is
  // redacted too.
  void MarkRedactedValue(const char* end) { redacted_end_ = end; }

  // "line 3, column 7", 1-based and in characters; for a text of one
  // line, "column 7". `position` is within the text or at its end.
  std::string FormatLocation(const char* position);

  // Returns `cause` with that location and the path of `path_node`, if not
  // null, in its message and its ErrorDetail. Applies redaction. OutOfRange
  // becomes InvalidArgument, whose reason is kTruncated at the end of the text
  // and otherwise kMalformed.
  absl::Status Annotate(const char* position, const FieldPathNode* path_node,
                        const absl::Status& cause);

 private:
  bool FollowsRedactedValue(const char* position) const;

  absl::string_view text_;
  bool redact_;
  const char* redacted_end_ = nullptr;
  std::optional<bool> is_multiline_;
  // The last location.
  size_t offset_ = 0;
  uint64_t line_ = 1;
  uint64_t column_ = 1;
};

// ErrorLocator::Annotate for a single error.
absl::Status AnnotateSyntaxError(absl::string_view text, const char* position,
                                 const FieldPathNode* path_node,
                                 const absl::Status& cause);

// `expected X, found Y`. An empty `found` is the end of the input.
absl::Status MakeExpectedTokenError(absl::string_view expected,
                                    absl::string_view found,
                                    absl::string_view hint = "");

// Returns `status` as an error that `lossy` would have avoided.
inline absl::Status ReclassifyAsLoss(const absl::Status& status) {
  return ReclassifyError(status, absl::StatusCode::kFailedPrecondition,
                         ErrorReason::kLossyConversion);
}

// For an Any whose type URL names no type of the schema.
absl::Status MakeUnknownPayloadError(absl::string_view url);

// Whether `content` starts as UTF-16 or UTF-32 text does.
bool IsLikelyUtf16Or32(absl::string_view content);

// Succeeds for UTF-8 without NUL that is within the size limit.
absl::Status CheckEncoding(absl::string_view text);

}  // namespace dynmsg::internal

#endif  // DYNMSG_FORMAT_INTERNAL_SYNTAX_ERROR_H_
