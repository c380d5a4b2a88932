#include "dynmsg/source/internal/text_traversal.h"

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/validate.h"

namespace dynmsg::internal {
namespace {

// Whether `url` is identifiers with dots and slashes between them.
bool IsValidTypeUrl(absl::string_view url) {
  bool in_identifier = false;
  for (const char c : url) {
    if (in_identifier && (c == '.' || c == '/')) {
      in_identifier = false;
    } else if (absl::ascii_isalpha(c) || c == '_') {
      in_identifier = true;
    } else if (!in_identifier || !absl::ascii_isdigit(c)) {
      return false;
    }
  }
  return in_identifier;
}

}  // namespace

absl::StatusOr<const MessageLayout*> FindExpandablePayloadType(
    const MessageLayout& any, absl::string_view url, absl::string_view payload,
    int depth) {
  const MessageLayout* type =
      IsValidTypeUrl(url) ? any.FindPayloadType(url) : nullptr;
  if (type == nullptr) return nullptr;
  if (depth >= any.max_depth()) return MakeDepthLimitError(any.max_depth());
  absl::Status status = ValidateWire(*type, payload, depth + 1);
  if (absl::IsResourceExhausted(status)) return status;
  return status.ok() ? type : nullptr;
}

}  // namespace dynmsg::internal
