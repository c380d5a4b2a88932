// Standard error: messages and progress. Use it from the main thread only.

#ifndef DYNMSG_TOOLS_COMMAND_CONSOLE_H_
#define DYNMSG_TOOLS_COMMAND_CONSOLE_H_

#include <cstdint>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/io/input.h"

namespace dynmsg::command {

// False with NO_COLOR, and for a dumb terminal.
bool TerminalSupportsColor();

// Prints "dynmsg: MESSAGE".
void PrintDiagnostic(absl::string_view message);

// Both add the flag that resolves the status's ErrorReason.
void PrintError(const absl::Status& error);
void PrintWarning(const absl::Status& warning);

// On a terminal, once a run has taken a second, shows how far `input` is read.
void ShowProgress(const Input& input, uint64_t record_count);
void ClearProgress();

}  // namespace dynmsg::command

#endif  // DYNMSG_TOOLS_COMMAND_CONSOLE_H_
