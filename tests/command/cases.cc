#include "tests/command/cases.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/command/shell.h"

namespace dynmsg::test {
namespace {

using testing::HasSubstr;

TEST_P(CommandOutputTest, PrintsExpectedOutput) {
  const OutputCase& row = GetParam();
  const ShellResult result = Shell().Run(MakeShopScript(row.script));
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(result.out, row.out);
  if (row.err.empty()) {
    EXPECT_EQ(result.err, "");
  } else {
    EXPECT_THAT(result.err, HasSubstr(std::string(row.err)));
  }
}

TEST_P(CommandErrorTest, FailsAndChangesNoFile) {
  const ErrorCase& row = GetParam();
  const ShellResult result = Shell().Run(MakeShopScript(absl::StrCat(
      row.setup, "\nsums() { find . -type f -exec cksum {} +; }; old=$(sums)\n",
      "attempt() {\n", row.script, "\n}\nstatus attempt\n",
      "test \"$old\" = \"$(sums)\" || echo files changed")));
  EXPECT_EQ(result.out, "exit 2\n") << result.err;
  EXPECT_THAT(result.err, HasSubstr(std::string(row.err)));
}

}  // namespace
}  // namespace dynmsg::test
