// The destination of output that may be too large to buffer.

#ifndef DYNMSG_BASE_SINK_H_
#define DYNMSG_BASE_SINK_H_

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace dynmsg {

// Receives output in chunks, in order. A chunk is valid only during the call.
// An error stops the writer, which returns it.
using Sink = absl::FunctionRef<absl::Status(absl::string_view chunk)>;

}  // namespace dynmsg

#endif  // DYNMSG_BASE_SINK_H_
