// What differs on a terminal: escapes, color, binary and progress.

#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/command/shell.h"

namespace dynmsg::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

TEST(TerminalTest, DataCannotSendEscapes) {
  const Shell shell;
  const ShellResult setup = shell.Run(MakeShopScript(R"(
      shop set voucher $'\e]0;\a\xc2\x9b' -i order.binpb
      shop set $'labels["\e"]' x -i order.binpb
      printf '# \e]0;\a\xc2\x9b\n' >> order.txtpb)"));
  ASSERT_EQ(setup.status, 0) << setup.err;
  for (const absl::string_view command :
       {"shop get voucher order.binpb", "shop get --paths labels order.binpb",
        "dynmsg get --bytes raw '#7:bytes' order.binpb", "shop cat order.binpb",
        "shop cat --to json order.binpb", "shop del id order.txtpb",
        "shop del voucher --dry-run order.binpb", "dynmsg raw order.binpb",
        "shop du order.binpb", "shop get $'\\e]' order.binpb"}) {
    const std::string screen =
        shell
            .RunOnTerminal(MakeShopScript(absl::StrCat("NO_COLOR=1 ", command)))
            .out;
    EXPECT_THAT(screen, testing::ContainsRegex(R"(\\(033|x1b|u001b))"))
        << command;
    EXPECT_EQ(screen.find_first_of("\033\a\x9b"), std::string::npos) << command;
  }
}

TEST(TerminalTest, ColorIsForTerminalsOrOnRequest) {
  const Shell shell;
  const std::string cat = MakeShopScript("shop cat order.binpb");
  EXPECT_THAT(shell.RunOnTerminal(cat).out, HasSubstr("\033["));
  EXPECT_THAT(shell.RunOnTerminal(cat + " --color never").out,
              Not(HasSubstr("\033")));
  EXPECT_THAT(shell.Run(cat).out, Not(HasSubstr("\033")));
  EXPECT_THAT(shell.Run(cat + " --color always").out, HasSubstr("\033["));
}

TEST(TerminalTest, BinaryIsRefused) {
  for (const absl::string_view command :
       {"shop set id 7 order.binpb", "shop cat --to binary order.binpb",
        "shop get --to binary card order.binpb",
        "shop cat --to-compression gzip order.binpb"}) {
    const ShellResult result = Shell().RunOnTerminal(MakeShopScript(command));
    EXPECT_EQ(result.status, 2) << command;
    EXPECT_THAT(result.out, HasSubstr("not written to a terminal"));
  }
}

TEST(TerminalTest, LongRunsShowProgressAndClearIt) {
  const ShellResult result = Shell().RunOnTerminal(MakeShopScript(R"(
      records() { seq -f '{"voucher":"%0900.0f"}' 1000; }
      mkfifo pipe; shop get id pipe -o ids &
      { records; sleep 1.1; records; } > pipe; wait)"));
  EXPECT_THAT(result.out, HasSubstr(" records, "));
  EXPECT_THAT(result.out, EndsWith("\r\033[K"));
}

}  // namespace
}  // namespace dynmsg::test
