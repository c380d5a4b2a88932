// Runs oracle scripts on dynmsg and produces the Java oracle's output format.

#ifndef DYNMSG_TESTS_MESSAGE_JAVA_SCRIPT_INTERPRETER_H_
#define DYNMSG_TESTS_MESSAGE_JAVA_SCRIPT_INTERPRETER_H_

#include <string>

#include "absl/strings/string_view.h"
#include "tests/message/java/script_call.h"

namespace dynmsg::test {

class ScriptInterpreter {
 public:
  // Runs one line of a script. Returns its output: the line itself and, for an
  // operation, a result line. Throws ScriptError if the line is malformed.
  std::string RunLine(absl::string_view line);

  const ScriptVariables& variables() const { return variables_; }

  // Formats the content of each message and builder variable.
  std::string FormatState() const;

 private:
  std::string RunOperation(absl::string_view line);
  void BindVariable(absl::string_view name, ScriptObject object);

  ScriptVariables variables_;
};

// Runs every line of `script` and returns the concatenated output.
std::string RunScript(absl::string_view script);

}  // namespace dynmsg::test

#endif  // DYNMSG_TESTS_MESSAGE_JAVA_SCRIPT_INTERPRETER_H_
