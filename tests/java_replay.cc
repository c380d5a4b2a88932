// Reads an oracle script on standard input and prints it with dynmsg's result
// after each operation. message/java/README.md describes the language.

#include <iostream>
#include <string>

#include "tests/message/java/script_interpreter.h"
#include "tests/message/java/script_values.h"

// NOLINTNEXTLINE(bugprone-exception-escape): only ScriptError is expected.
int main() {
  dynmsg::test::ScriptInterpreter interpreter;
  for (std::string line; std::getline(std::cin, line);) {
    try {
      std::cout << interpreter.RunLine(line);
    } catch (const dynmsg::test::ScriptError& error) {
      std::cout << line << '\n';
      std::cerr << "bad script line (" << error.what() << "): " << line << '\n';
      return 2;
    }
  }
  return 0;
}
