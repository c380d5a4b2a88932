// Turns a command line into Options, and checks it against its verb.

#ifndef DYNMSG_TOOLS_COMMAND_ARGUMENTS_H_
#define DYNMSG_TOOLS_COMMAND_ARGUMENTS_H_

#include <string>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "tools/command/options.h"

namespace dynmsg::command {

// With --help or --version, nothing else is checked and there may be no verb.
// The role of an argument never depends on which files exist.
absl::StatusOr<Options> ParseCommandLine(absl::Span<const std::string> words);

}  // namespace dynmsg::command

#endif  // DYNMSG_TOOLS_COMMAND_ARGUMENTS_H_
