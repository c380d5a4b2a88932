// What the command sets for its whole process.

#ifndef DYNMSG_TOOLS_COMMAND_PROCESS_H_
#define DYNMSG_TOOLS_COMMAND_PROCESS_H_

#include "absl/status/status.h"

namespace dynmsg::command {

// Silences libraries' logs, turns failed writes, a file that shrinks and a lack
// of memory into errors, and leaves no temporary file when interrupted. Under
// `bazel run`, returns to the user's directory.
absl::Status SetUpProcess();

}  // namespace dynmsg::command

#endif  // DYNMSG_TOOLS_COMMAND_PROCESS_H_
