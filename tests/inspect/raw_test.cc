#include "dynmsg/inspect/raw.h"

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/inspect/samples.h"
#include "tests/support/files.h"

namespace dynmsg {
namespace {

using test::WrapInField;
using testing::HasSubstr;

struct RawCase {
  std::string name;
  std::string input;
  std::string expected;
};

// Returns the output of WriteRaw, followed by its error message if it fails.
std::string FormatRaw(absl::string_view bytes, const RawOptions& options = {}) {
  std::string text;
  const absl::Status status =
      WriteRaw(bytes, options, [&](absl::string_view chunk) {
        text.append(chunk);
        return absl::OkStatus();
      });
  return absl::StrCat(text, status.message());
}

// clang-format off
std::vector<RawCase> MakeRawCases() {
  return {
    {"Empty", "", ""},
    {"TextThatParses", "0a05656e2d5553", "0  1: \"en-US\"\n"},
    {"Message", "1a04 0a00 1001", "0  3 {\n2    1: \"\"\n4    2: 1\n   }\n"},
    {"Bytes", "0a02 1bff", "0  1: \"\\033\\377\"\n"},
    {"Packed", "0a04 00 01 ac02", "0  1: \"\\000\\001\\254\\002\"  # as varints: 0 1 300\n"},
    {"Numbers", "08ffffffffffffffffff01 150000c03f 190700000000000000",
     " 0  1: 18446744073709551615  # -1\n11  2: 0x3fc00000  # 1.5\n16  3: 0x0000000000000007  # 7\n"},
    {"Group", "0b 1001 0c", "0  1 {  # group\n1    2: 1\n   }\n"},
    {"UnclosedGroup", "0b 1001", "0  1 {  # group\n1    2: 1\n   }\nbyte 0: group 1 is never closed"},
    {"InvalidTag", "0801 0f 0802", "0  1: 1\nbyte 2: field 1 has the invalid wire type 7"},
    {"Truncated", "1220 0801 1a09 6162", "0  2 {  # truncated\n2    1: 1\n4    3: \"ab\"  # truncated\n   }\n"
            "byte 0: field 2 is truncated: it declares 32 bytes, but only 6 follow"},
  };
}
// clang-format on

using RawTest = testing::TestWithParam<RawCase>;
TEST_P(RawTest, PrintsExpectedOutput) {
  EXPECT_EQ(FormatRaw(test::DecodeHex(GetParam().input)), GetParam().expected);
}
INSTANTIATE_TEST_SUITE_P(Cases, RawTest, testing::ValuesIn(MakeRawCases()),
                         [](const auto& row) { return row.param.name; });

TEST(RawDepthTest, PrintsDeepMessagesAsBytesAndRejectsDeepGroups) {
  EXPECT_EQ(FormatRaw(WrapInField(1, "\x08\x01", 2), {.max_depth = 1}),
            "0  1 {\n2    1: \"\\010\\001\"  # as varints: 8 1\n   }\n");
  EXPECT_EQ(FormatRaw(WrapInField(1, "\x0b\x0c"), {.max_depth = 1}),
            "0  1: \"\\013\\014\"  # as varints: 11 12\n");
  EXPECT_THAT(FormatRaw(std::string(100000, '\x0b')),
              HasSubstr("}\nbyte 100: "));
}

}  // namespace
}  // namespace dynmsg
