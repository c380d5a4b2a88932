// Tables of shell scripts, with what they print.

#ifndef DYNMSG_TESTS_COMMAND_CASES_H_
#define DYNMSG_TESTS_COMMAND_CASES_H_

#include <ostream>

#include "absl/strings/string_view.h"
#include "gtest/gtest.h"

namespace dynmsg::test {

struct OutputCase {
  absl::string_view name;
  absl::string_view script;    // For MakeShopScript; it must succeed.
  absl::string_view out = {};  // All of standard output.
  absl::string_view err = {};  // Part of standard error; if empty, all of it.
};

// A script that fails with exit status 2, prints nothing on standard output
// and changes no file.
struct ErrorCase {
  absl::string_view name;
  absl::string_view script;
  absl::string_view err;
  absl::string_view setup = {};
};

using CommandOutputTest = testing::TestWithParam<OutputCase>;
using CommandErrorTest = testing::TestWithParam<ErrorCase>;

inline void PrintTo(const OutputCase& row, std::ostream* out) {
  *out << row.name;
}
inline void PrintTo(const ErrorCase& row, std::ostream* out) {
  *out << row.name;
}

}  // namespace dynmsg::test

#define INSTANTIATE_TABLE(prefix, suite, rows)                     \
  INSTANTIATE_TEST_SUITE_P(prefix, suite, testing::ValuesIn(rows), \
                           testing::PrintToStringParamName())

#endif  // DYNMSG_TESTS_COMMAND_CASES_H_
