// Runs the real command, through bash, in a scratch directory.

#ifndef DYNMSG_TESTS_COMMAND_SHELL_H_
#define DYNMSG_TESTS_COMMAND_SHELL_H_

#include <string>

#include "absl/strings/string_view.h"

namespace dynmsg::test {

struct ShellResult {
  int status = 0;
  std::string out;
  std::string err;
};

// The directory starts with copies of proto/ and examples/. dynmsg and protoc
// are on the PATH, and standard input is /dev/null.
class Shell {
 public:
  Shell();
  Shell(const Shell&) = delete;
  Shell& operator=(const Shell&) = delete;
  ~Shell();

  ShellResult Run(absl::string_view script) const;

  // Standard output and standard error are one terminal; `out` has both.
  ShellResult RunOnTerminal(absl::string_view script) const;

 private:
  int Start(absl::string_view script, const std::string& out,
            const std::string& err) const;

  std::string root_;
};

// A script that ends at the first command that fails. It starts in
// examples/data, with a copy of shop.proto and two functions:
//   shop ARGS       dynmsg for the type shop.Order.
//   status COMMAND  prints "exit N" if the command fails, and continues.
std::string MakeShopScript(absl::string_view script);

}  // namespace dynmsg::test

#endif  // DYNMSG_TESTS_COMMAND_SHELL_H_
