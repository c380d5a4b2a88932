// Splits a command line into words as a POSIX shell does, for completion. It
// handles quotes and backslashes, and expands nothing.

#ifndef DYNMSG_TOOLS_COMMAND_SHELL_WORDS_H_
#define DYNMSG_TOOLS_COMMAND_SHELL_WORDS_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace dynmsg::command {

struct ShellWords {
  std::vector<std::string> words;
  char open_quote = 0;  // If the text ends inside quotes.
};

ShellWords SplitShellWords(absl::string_view text);

}  // namespace dynmsg::command

#endif  // DYNMSG_TOOLS_COMMAND_SHELL_WORDS_H_
