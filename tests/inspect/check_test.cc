#include "dynmsg/inspect/check.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/status.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/inspect/samples.h"
#include "tests/support/status.h"

namespace dynmsg {
namespace {

using test::GetInspectType;
using test::SerializeDoc;
using test::WrapInField;
using testing::HasSubstr;

struct CheckCase {
  std::string name;
  std::string input;
  std::string expected;
};

// clang-format off
std::vector<CheckCase> MakeCheckCases() {
  return {
    {"Valid", "id: 1 strict { must: 0 } extra { [type.googleapis.com/t.Row] {} }", "ok\n"},
    {"UnknownFields", "hex:f80101", "ok; 1 unknown field\n"},
    {"MultipleErrors", "hex:2200 22030a01ff 2a0180 22020a05 5a00 5a01c0 1209",
     "byte 6, in rows[1].name: error: a string is not valid UTF-8\n"
     "byte 9, in nums: error: a number in a packed list is truncated or too long\n"
     "byte 12, in rows[2].name: error: field 1 is truncated: it declares 5 bytes, but only 0 follow\n"
     "byte 18, in tags[1]: error: a string is not valid UTF-8\n"
     "byte 19, in title: error: field 2 is truncated: it declares 9 bytes, but only 0 follow\n"
     "5 errors\n"},
    {"InMapValue", "hex:3208 12030a01ff 0a016b", "byte 6, in by_name[\"k\"].name: error: a string is not valid UTF-8\n1 error\n"},
    {"Required", "docs {} docs { strict { may: 1 } }", "byte 6, in docs[1].strict.must: error: a required field is missing\n1 error\n"},
    {"RequiredAfterMerging", "hex:52021001 52020801", "ok\n"},
    {"RequiredInOverriddenOneofMember", "hex:5200 4801", "ok\n"},
    {"RequiredInOmittedMapValue", "hex:72020805", "byte 0, in stricts[5].must: error: a required field is missing\n1 error\n"},
    {"RequiredBeforeTruncation", "hex:5200 08", "byte 2, in id: error: the value of field 1 is truncated\n"
                           "byte 2, in strict.must: error: a required field is missing\n2 errors\n"},
    {"AnyPayload", R"(extra { type_url: "x/t.Row" value: "\n\001\377" })", "byte 15, in extra.(t.Row).name: error: a string is not valid UTF-8\n1 error\n"},
    {"AnyWithoutType", "extra { value: 'x' }", "byte 2, in extra: error: an Any has a payload but no type\n1 error\n"},
    {"AnyOfMissingType", "extra { type_url: 'x/y' } child { extra { type_url: 'x/y' } }",
     "byte 4, in child.extra: warning: the schema has no type for \"x/y\", so such payloads are not checked\nok; 1 warning\n"},
  };
}
// clang-format on

std::string FormatCheckReport(absl::string_view bytes) {
  MessageChecker checker(GetInspectType());
  std::string text;
  EXPECT_OK(checker.Check(bytes, [&](const CheckFinding& finding) {
    text += FormatFinding("", finding);
    return absl::OkStatus();
  }));
  return text + FormatCheckTotals("", checker.totals());
}

using CheckTest = testing::TestWithParam<CheckCase>;
TEST_P(CheckTest, PrintsExpectedOutput) {
  EXPECT_EQ(FormatCheckReport(SerializeDoc(GetParam().input)),
            GetParam().expected);
}
INSTANTIATE_TEST_SUITE_P(Cases, CheckTest, testing::ValuesIn(MakeCheckCases()),
                         [](const auto& row) { return row.param.name; });

TEST(CheckDepthTest, CountsMessagesAndPayloads) {
  EXPECT_EQ(FormatCheckReport(WrapInField(3, "", 100)), "ok\n");
  EXPECT_THAT(FormatCheckReport(WrapInField(3, "", 101)),
              HasSubstr("\n1 error\n"));
  EXPECT_EQ(FormatCheckReport(test::WrapInAnys("", 50)), "ok\n");
  EXPECT_THAT(FormatCheckReport(test::WrapInAnys("", 500)),
              HasSubstr("\n1 error\n"));
}

std::vector<CheckFinding> CollectFindings(absl::string_view bytes) {
  std::vector<CheckFinding> findings;
  EXPECT_OK(MessageChecker(GetInspectType())
                .Check(bytes, [&](const CheckFinding& finding) {
                  findings.push_back(finding);
                  return absl::OkStatus();
                }));
  return findings;
}

TEST(FindingTest, HasReason) {
  const std::pair<std::string, ErrorReason> cases[] = {
      {SerializeDoc("hex:1201ff"), ErrorReason::kMalformed},
      {SerializeDoc("hex:1205"), ErrorReason::kTruncated},
      {SerializeDoc("hex:1a02 1205"), ErrorReason::kMalformed},
      {WrapInField(3, "", 101), ErrorReason::kDepthLimit},
      {SerializeDoc("strict {}"), ErrorReason::kMissingRequiredField},
      {SerializeDoc("extra { value: 'x' }"), ErrorReason::kMalformed},
      {SerializeDoc("extra { type_url: 'x/y' }"),
       ErrorReason::kUnknownAnyType}};
  for (const auto& [bytes, reason] : cases) {
    EXPECT_THAT(CollectFindings(bytes), testing::ElementsAre(testing::Field(
                                            &CheckFinding::reason, reason)))
        << FormatCheckReport(bytes);
  }
}

TEST(FindingTest, ShortensLongPath) {
  const std::string entry = WrapInField(1, std::string(1000, 'k')) +
                            WrapInField(2, SerializeDoc("hex:0a01ff"));
  EXPECT_THAT(CollectFindings(WrapInField(3, WrapInField(6, entry))),
              testing::ElementsAre(testing::Field(
                  &CheckFinding::path,
                  "child.by_name[\"" + std::string(285, 'k') + "...")));
}

TEST(FindingTest, CallbackErrorStopsCheck) {
  for (const char* text :
       {"hex:5a01ff 5a01ff 5200", "docs { strict {} } docs { strict {} }"}) {
    MessageChecker checker(GetInspectType());
    EXPECT_EQ(checker.Check(SerializeDoc(text),
                            [](const CheckFinding&) {
                              return absl::AbortedError("stop");
                            }),
              absl::AbortedError("stop"));
    EXPECT_EQ(checker.totals().errors, 1) << text;
  }
}

}  // namespace
}  // namespace dynmsg
