// Computes candidates for the completion scripts, which call `dynmsg
// __complete`.

#ifndef DYNMSG_TOOLS_COMMAND_COMPLETE_H_
#define DYNMSG_TOOLS_COMMAND_COMPLETE_H_

#include <string>

#include "absl/strings/string_view.h"

namespace dynmsg::command {

struct CompletionRequest {
  absl::string_view shell;
  absl::string_view before;  // The command line up to the cursor, as typed.
  absl::string_view after;
  absl::string_view replaced;  // The end of `before` that bash will replace.
};

// A line that says "files", "paths" or "words", then a line for each candidate.
// For bash they are quoted, ready to insert; zsh quotes them itself.
std::string CompleteCommandLine(const CompletionRequest& request);

}  // namespace dynmsg::command

#endif  // DYNMSG_TOOLS_COMMAND_COMPLETE_H_
