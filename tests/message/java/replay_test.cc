#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "gtest/gtest.h"
#include "tests/message/java/random_script.h"
#include "tests/message/java/random_values.h"
#include "tests/message/java/script_interpreter.h"
#include "tests/message/java/script_values.h"
#include "tests/message/java/transcript.h"
#include "tests/support/files.h"

namespace dynmsg::test {
namespace {

int CountMatchingCases(const std::string& path) {
  const std::string transcript = ReadBytes(path);
  return ExpectSameResults(transcript, RunScript(transcript));
}

TEST(ReplayTest, RecordedCasesMatchJava) {
  int case_count = 0;
  for (const auto& file :
       std::filesystem::directory_iterator("tests/message/java/cases")) {
    case_count += CountMatchingCases(file.path());
  }
  EXPECT_EQ(case_count, 170);
}

TEST(ReplayTest, DeviationsFromJavaMatchRecordedResults) {
  EXPECT_EQ(CountMatchingCases("tests/message/java/quirks.tsv"), 32);
}

TEST(ReplayTest, RejectsMalformedScripts) {
  for (const char* line :
       {"frobnicate\ta", "getField\tz\tv", "getField\ta\tnope",
        "setField\ta\tv", "setField\ta\tv\ti32:x",
        "setField\ta\tnums\t[\ti32:1"}) {
    ScriptInterpreter interpreter;
    interpreter.RunLine("case\tbad\tp3.Node");
    EXPECT_THROW(interpreter.RunLine(line), ScriptError) << line;
  }
}

// Under the sanitizers, this test also detects dangling builder handles.
TEST(RandomOperationsTest, FailuresAndReadsPreserveState) {
  const std::string output = RunRandomScript(1, 6000, JavaDeviations::kAllow);
  const std::vector<absl::string_view> lines = absl::StrSplit(output, '\n');
  int checked_count = 0;
  absl::string_view state_before;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (absl::StartsWith(lines[i], "case\t")) state_before = "a=";
    if (!absl::StartsWith(lines[i], "=")) continue;
    const absl::string_view state_after =
        lines[i].substr(lines[i].rfind('\t') + 1);
    const bool is_read = absl::StartsWith(lines[i - 1], "get") &&
                         !absl::StrContains(lines[i - 1], "\t>");
    if (is_read || absl::StartsWith(lines[i], "=\terr")) {
      ASSERT_EQ(state_after, state_before) << lines[i - 1];
      ++checked_count;
    }
    state_before = state_after;
  }
  EXPECT_GT(checked_count, 1000);
}

}  // namespace
}  // namespace dynmsg::test
