#include "dynmsg/load/internal/location.h"

#include <cstddef>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/status.h"

namespace dynmsg::internal {

std::string SchemaLocation::ToString() const {
  constexpr size_t kMaxPathBytes = 1024;
  std::string text = EscapeForError(file, kMaxPathBytes);
  if (!set_entry.empty()) {
    return absl::StrCat(EscapeForError(set_entry), " in ", text);
  }
  if (line > 0) absl::StrAppend(&text, ":", line, ":", column);
  return text;
}

absl::Status SchemaLocation::Annotate(const absl::Status& cause,
                                      ErrorReason reason) const {
  if (cause.ok()) return cause;
  ErrorDetail detail = {.file = file};
  if (absl::IsInvalidArgument(cause) || absl::IsFailedPrecondition(cause)) {
    detail.reason = reason;
  }
  if (line > 0) {
    detail.line = line;
    detail.column = column;
  }
  return AttachErrorDetail(AnnotateStatus(ToString(), cause), detail);
}

}  // namespace dynmsg::internal
