// Differential test of random operations against Java's generated builders.

#include <cstdlib>
#include <string>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "tests/message/java/random_script.h"
#include "tests/message/java/random_values.h"
#include "tests/message/java/transcript.h"
#include "tests/support/files.h"

namespace dynmsg::test {
namespace {

TEST(LiveOracleTest, RandomOperationsMatchJava) {
  // --gtest_random_seed selects a different script.
  const int seed = GTEST_FLAG_GET(random_seed);
  const std::string dynmsg_transcript =
      RunRandomScript(seed, 100000, JavaDeviations::kAvoid);
  const std::string temp_directory = MakeTempDir();
  WriteBytes(temp_directory + "/dynmsg.tsv", dynmsg_transcript);

  const std::string command = absl::StrCat(
      "'", GetSharedPath("java-oracle/run"), "' < '", temp_directory,
      "/dynmsg.tsv' > '", temp_directory, "/java.tsv'");
  // NOLINTNEXTLINE(bugprone-command-processor): the oracle is a shell script.
  EXPECT_EQ(std::system(command.c_str()), 0) << command;

  EXPECT_EQ(ExpectSameResults(ReadBytes(temp_directory + "/java.tsv"),
                              dynmsg_transcript),
            1250);
}

}  // namespace
}  // namespace dynmsg::test
