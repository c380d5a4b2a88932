#include "dynmsg/base/limits.h"

#include <cstddef>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "dynmsg/base/status.h"

namespace dynmsg {

absl::Status MakeMessageTooLargeError(size_t size) {
  return absl::ResourceExhaustedError(absl::StrCat(
      "a message of ", size, " bytes is over the size limit of ",
      kMaxMessageBytes >> 20, " MiB (protobuf messages are under 2 GiB)"));
}

absl::Status MakeDepthLimitError(int max_depth) {
  return AttachErrorReason(absl::ResourceExhaustedError(absl::StrCat(
                               "messages nest deeper than the depth limit of ",
                               max_depth, " levels")),
                           ErrorReason::kDepthLimit);
}

}  // namespace dynmsg
