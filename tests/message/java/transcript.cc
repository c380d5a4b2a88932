#include "tests/message/java/transcript.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "gtest/gtest.h"

namespace dynmsg::test {
namespace {

// Splits `transcript` into lines, replacing each exception name with the
// canonical name of its category.
std::vector<std::string> SplitTranscriptLines(absl::string_view transcript) {
  constexpr absl::string_view kIllegalArgument = "\terr\tIllegalArgument";
  return absl::StrSplit(
      absl::StrReplaceAll(
          transcript,
          {{"\terr\tClassCast", kIllegalArgument},
           {"\terr\tUnsupportedOperation", kIllegalArgument},
           {"\terr\tArrayIndexOutOfBounds", kIllegalArgument},
           {"\terr\tInvalidWireType", "\terr\tInvalidProtocolBuffer"}}),
      '\n');
}

}  // namespace

int ExpectSameResults(absl::string_view expected, absl::string_view actual) {
  const std::vector<std::string> expected_lines =
      SplitTranscriptLines(expected);
  const std::vector<std::string> actual_lines = SplitTranscriptLines(actual);
  EXPECT_EQ(actual_lines.size(), expected_lines.size());
  int matching_case_count = 0;
  absl::string_view current_case;  // Empty after a mismatch.
  for (size_t i = 0; i < std::min(actual_lines.size(), expected_lines.size());
       ++i) {
    if (absl::StartsWith(expected_lines[i], "case\t")) {
      current_case = expected_lines[i];
      ++matching_case_count;
    } else if (!current_case.empty() && actual_lines[i] != expected_lines[i]) {
      ADD_FAILURE() << current_case << ", line " << i + 1 << "\n"
                    << expected_lines[i - 1] << "\nexpected "
                    << expected_lines[i] << "\nactual   " << actual_lines[i];
      current_case = {};
      --matching_case_count;
    }
  }
  return matching_case_count;
}

}  // namespace dynmsg::test
