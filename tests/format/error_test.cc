// The errors of parsing and printing: their locations and payloads.

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/status.h"
#include "dynmsg/format/format.h"
#include "dynmsg/format/loss.h"
#include "dynmsg/format/parse.h"
#include "dynmsg/format/value_text.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/view.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/format/samples.h"
#include "tests/support/files.h"
#include "tests/support/status.h"

namespace dynmsg::test {
namespace {

// The location of each loss. The first loss must be the error without `lossy`.
std::vector<std::string> ListLossLocations(Format format,
                                           absl::string_view input) {
  std::vector<absl::Status> losses;
  EXPECT_OK(ParseToBinary(GetSampleType("New"), format, input,
                          {.lossy = true, .losses = &losses}));
  EXPECT_EQ(ParseToBinary(GetSampleType("New"), format, input).status(),
            losses.empty() ? absl::OkStatus() : losses.front());
  std::vector<std::string> locations;
  for (const absl::Status& loss : losses) {
    EXPECT_TRUE(IsLossError(loss)) << loss;
    locations.emplace_back(loss.message().substr(0, loss.message().find(':')));
  }
  return locations;
}

TEST(LossesTest, ListsEachLossOnce) {
  EXPECT_THAT(ListLossLocations(Format::kText, "i32: 1"), testing::IsEmpty());
  EXPECT_THAT(
      ListLossLocations(Format::kText,
                        "kids {} kids { gone { a: 1 } }\nf: 1e60 d: 1e-999"),
      testing::ElementsAre("line 1, column 16, in kids[1]",
                           "line 2, column 4, in f",
                           "line 2, column 12, in d"));
  EXPECT_THAT(
      ListLossLocations(
          Format::kJson,
          R"({"x": {"y": 1}, "color": "BLUE", "nulls": {"true": null}})"),
      testing::ElementsAre("column 2", "column 26, in color"));
}

void ExpectErrorDetail(const absl::Status& status,
                       const ErrorDetail& expected) {
  SCOPED_TRACE(status.ToString());
  const ErrorDetail actual = GetErrorDetail(status);
  EXPECT_EQ(actual.reason, expected.reason);
  EXPECT_EQ(actual.offset, expected.offset);
  EXPECT_EQ(actual.line, expected.line);
  EXPECT_EQ(actual.column, expected.column);
  EXPECT_EQ(actual.field_path, expected.field_path);
  EXPECT_THAT(status.message(), testing::Not(testing::HasSubstr("--")));
}

TEST(ErrorDetailTest, DescribesErrorsInBinary) {
  using enum ErrorReason;
  const struct {
    std::string hex;
    ErrorDetail expected;
  } cases[] = {
      {"1001 0a05 61",
       {.reason = kTruncated, .offset = 2, .field_path = "text"}},
      {"1001 88", {.reason = kTruncated, .offset = 2}},
      // The enclosing record is complete, so no more input can help.
      {"5203 0a05 61",
       {.reason = kMalformed, .offset = 2, .field_path = "child.text"}},
      {"1001 00", {.reason = kMalformed, .offset = 2}},
      {"5a00 5a03 0a01ff",
       {.reason = kMalformed, .offset = 6, .field_path = "kids[1].text"}},
      {"6201 80", {.reason = kMalformed, .offset = 2, .field_path = "ints"}},
  };
  const Type type = GetSampleType("New");
  for (const auto& test_case : cases) {
    const std::string bytes = DecodeHex(test_case.hex);
    ExpectErrorDetail(ParseMessage(type, Format::kBinary, bytes).status(),
                      test_case.expected);
    ExpectErrorDetail(PrintJsonToString(MessageView(type, bytes)).status(),
                      test_case.expected);
    ExpectErrorDetail(PrintTextToString(MessageView(type, bytes)).status(),
                      test_case.expected);
  }
}

TEST(ErrorDetailTest, DescribesErrorsInTextAndJson) {
  using enum ErrorReason;
  using enum Format;
  const struct {
    Format format;
    std::string input;
    ErrorReason reason;
    uint64_t offset;
    uint64_t line;
    uint64_t column;
    std::string field_path;
  } cases[] = {
      {kText, "text: 'é'\nchild { i32: x }", kMalformed, 24, 2, 14,
       "child.i32"},
      {kText, "\xEF\xBB\xBFi32: x", kMalformed, 8, 1, 6, "i32"},
      {kText, "child {", kTruncated, 7, 1, 8, "child"},
      {kText, "text: 'a", kTruncated, 6, 1, 7, "text"},
      {kText, "gone: 1", kLossyConversion, 0, 1, 1, ""},
      {kText, "text: '\xff'", kMalformed, 7, 1, 8, ""},
      {kText, "child { child { child {", kDepthLimit, 22, 1, 23,
       "child.child.child"},
      {kJson, R"({"ints": [1, 1e10]})", kMalformed, 13, 1, 14, "ints[1]"},
      {kJson, R"({"i32": 1)", kTruncated, 9, 1, 10, ""},
      {kJson, R"({"text": "a)", kTruncated, 9, 1, 10, "text"},
      {kJson, "{\n\"color\": \"X\"}", kLossyConversion, 11, 2, 10, "color"},
  };
  for (const auto& test_case : cases) {
    ExpectErrorDetail(
        ParseMessage(GetSampleType("New", 2), test_case.format, test_case.input)
            .status(),
        {.reason = test_case.reason,
         .offset = test_case.offset,
         .line = test_case.line,
         .column = test_case.column,
         .field_path = test_case.field_path});
  }
}

TEST(ErrorDetailTest, DescribesErrorsInPrintingAndValues) {
  const Type type = GetSampleType("New");
  const std::string bytes = DecodeHex("5203 a00601");
  ExpectErrorDetail(
      PrintJsonToString(MessageView(type, bytes)).status(),
      {.reason = ErrorReason::kLossyConversion, .field_path = "child.#100"});
  // No option allows a loss in a value, but the location remains.
  ExpectErrorDetail(ParseMessageValue(type, "f: 1e60").status(),
                    {.reason = ErrorReason::kMalformed,
                     .offset = 3,
                     .line = 1,
                     .column = 4,
                     .field_path = "f"});
}

}  // namespace
}  // namespace dynmsg::test
