// The help and the manual page, both made from the verbs and the flags.

#ifndef DYNMSG_TOOLS_COMMAND_HELP_H_
#define DYNMSG_TOOLS_COMMAND_HELP_H_

#include <string>

#include "absl/strings/string_view.h"
#include "tools/command/verb.h"

namespace dynmsg::command {

inline constexpr absl::string_view kVersion = "dynmsg 0.1.0";

// "dynmsg get [OPTION]... PATH [FILE...]".
std::string FormatUsageLine(const Verb& verb);

std::string FormatOverview();
std::string FormatVerbHelp(const Verb& verb);

// dynmsg(1), in roff.
std::string FormatManualPage();

}  // namespace dynmsg::command

#endif  // DYNMSG_TOOLS_COMMAND_HELP_H_
