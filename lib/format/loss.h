// The error for a conversion that would lose data.

#ifndef DYNMSG_FORMAT_LOSS_H_
#define DYNMSG_FORMAT_LOSS_H_

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/status.h"

namespace dynmsg {

inline absl::Status MakeLossError(absl::string_view message) {
  return AttachErrorReason(absl::FailedPreconditionError(message),
                           ErrorReason::kLossyConversion);
}

// Whether the `lossy` option would have allowed the call to succeed.
inline bool IsLossError(const absl::Status& status) {
  return GetErrorReason(status) == ErrorReason::kLossyConversion;
}

}  // namespace dynmsg

#endif  // DYNMSG_FORMAT_LOSS_H_
