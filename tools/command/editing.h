// Runs the verbs that edit.

#ifndef DYNMSG_TOOLS_COMMAND_EDITING_H_
#define DYNMSG_TOOLS_COMMAND_EDITING_H_

#include "absl/status/statusor.h"
#include "dynmsg/edit/edit.h"
#include "dynmsg/file/edit_script.h"
#include "tools/command/options.h"
#include "tools/command/verb.h"

namespace dynmsg::command {

absl::StatusOr<ExitStatus> RunScript(const Options& options,
                                     const EditScript& script);

// For a verb that is one step of a script.
absl::StatusOr<ExitStatus> RunStep(const Options& options, EditVerb verb);

template <EditVerb kVerb>
absl::StatusOr<ExitStatus> RunStep(const Options& options) {
  return RunStep(options, kVerb);
}

}  // namespace dynmsg::command

#endif  // DYNMSG_TOOLS_COMMAND_EDITING_H_
