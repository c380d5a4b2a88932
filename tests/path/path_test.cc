// The interface of Path and Filter, and their errors.

#include "dynmsg/path/path.h"

#include <cstdint>
#include <optional>
#include <ostream>
#include <string>
#include <thread>
#include <vector>

#include "absl/status/status.h"
#include "dynmsg/base/status.h"
#include "dynmsg/message/message.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/wire/internal/record.h"
#include "gmock/gmock.h"
#include "google/protobuf/descriptor.pb.h"
#include "gtest/gtest.h"
#include "tests/support/files.h"
#include "tests/support/sample.h"
#include "tests/support/status.h"

namespace dynmsg {
namespace {

using enum absl::StatusCode;
using test::DecodeHex;
using test::Fails;
using test::GetSampleType;
using test::GetValueOrThrow;
using test::MakeSampleBytes;
using testing::ElementsAre;

Path CompileNodePath(const std::string& text) {
  return GetValueOrThrow(Path::Compile(GetSampleType(), text));
}

std::string RepeatString(const std::string& text, int count) {
  std::string repeated;
  for (int i = 0; i < count; ++i) repeated += text;
  return repeated;
}

struct InvalidPathCase {
  std::string path;
  absl::StatusCode code;
  std::string message;
};

void PrintTo(const InvalidPathCase& test_case, std::ostream* out) {
  *out << test_case.message;
}

using InvalidPathTest = testing::TestWithParam<InvalidPathCase>;

TEST_P(InvalidPathTest, FailsWithExpectedError) {
  EXPECT_THAT(Path::Compile(GetSampleType(), GetParam().path).status(),
              Fails(GetParam().code, GetParam().message));
}

INSTANTIATE_TEST_SUITE_P(
    Paths, InvalidPathTest,
    testing::ValuesIn(std::vector<InvalidPathCase>{
        {"kids[0].nmae", kNotFound,
         "t.Node has no field \"nmae\"; did you mean \"name\"?\n"
         "  kids[0].nmae\n"
         "          ^"},
        {".kids[] | select(.n == 1 and .on) | .name", kInvalidArgument,
         "paths have no pipes; write a[*].b, a[?b == 1].c or length(a)"},
        {"", kInvalidArgument, "empty"},
        {"kids[", kInvalidArgument, "but the path ends"},
        {"kids[?n = 1]", kInvalidArgument, "equality is =="},
        {"kids[n == 1]", kInvalidArgument, "a filter starts with ?"},
        {"kids[?name == 'x]", kInvalidArgument, "no closing quote"},
        {"kids[?name == Conv]", kInvalidArgument, "in quotes"},
        {"kids[?nmae == 'x']", kNotFound, "did you mean"},
        {"kids[?n == 3000000000]", kInvalidArgument, "does not fit"},
        {"kids[?ratio == 1e-60]", kInvalidArgument, "too close to zero"},
        {"kids[?on == 1]", kInvalidArgument, "is not true or false"},
        {"kids[?big_count > -1]", kInvalidArgument, "does not fit"},
        {"kids[?ratio > 1e50]", kInvalidArgument, "does not fit"},
        {"kids[?color == BLEU]", kInvalidArgument, "did you mean \"BLUE\""},
        {"kids[?name]", kInvalidArgument, "not a bool"},
        {"kids[?child == 1]", kInvalidArgument, "is a message"},
        {"kids[?name == n]", kInvalidArgument, "cannot be compared"},
        {"kids[?n == 1.5]", kInvalidArgument, "is not an integer"},
        {"kids[?name =~ '(']", kInvalidArgument, "invalid regular expression"},
        {"kids[?$.n == 1]", kInvalidArgument, "starts at @"},
        {"n[0]", kInvalidArgument, "not a list"},
        {"n.x", kInvalidArgument, "has no fields"},
        {"by_name.bob", kNotFound, "by_name[\"bob\"]"},
        {"by_id['x']", kInvalidArgument, "does not fit"},
        {"by_id[1:2]", kInvalidArgument, "cannot be sliced"},
        {"..nmae", kNotFound, "did you mean \"name\""},
        {"leaf..(Node)", kNotFound, "can be a"},
        {"child.(Leaf)", kInvalidArgument, "neither an Any nor bytes"},
        {"#2:bytes", kInvalidArgument, "declared as string name"},
        {"#0", kInvalidArgument, "field number from 1"},
        {"lenght(name)", kInvalidArgument, "did you mean \"length\""},
        {"length(n)", kInvalidArgument, "accepts strings"},
        {"kids[?which(choice) == 'wrod']", kNotFound, "did you mean \"word\""},
        {"which(n)", kInvalidArgument, "name of a oneof"},
        {"\x1b[2J", kInvalidArgument, "\\"},
        {"kids[?" + RepeatString("(", 99), kResourceExhausted, "nesting"},
        {RepeatString(".child", 301), kResourceExhausted, "300 steps"},
        {RepeatString("..child", 5), kResourceExhausted, "uses of .."},
    }));

TEST(PathTest, BindsBranchingStepsInLinearTime) {
  EXPECT_OK(Path::Compile(GetSampleType(), RepeatString(".#99", 300)));
}

TEST(PathTest, AppliesStepLimitPerConditionOperand) {
  EXPECT_OK(Path::Compile(
      GetSampleType(),
      "kids[?" + RepeatString("child.n == 1 || ", 500) + "n == 2]"));
}

TEST(PathTest, GettersConvertValuesOrReturnErrors) {
  const std::string bytes = MakeSampleBytes(
      GetSampleType(), "nums: [1, -2] color: RED child { n: 1 }");
  EXPECT_THAT(GetValueOrThrow(CompileNodePath("nums").GetAll<int64_t>(bytes)),
              ElementsAre(1, -2));
  EXPECT_EQ(
      GetValueOrThrow(CompileNodePath("color").GetOne<std::string>(bytes)),
      "RED");
  EXPECT_EQ(GetValueOrThrow(
                GetValueOrThrow(CompileNodePath("child").GetOne<Message>(bytes))
                    .Get<int>("n")),
            1);
  EXPECT_THAT(CompileNodePath("nums").GetAll<uint32_t>(bytes).status(),
              Fails(kOutOfRange, "nums[1]: -2 does not fit"));
  EXPECT_THAT(CompileNodePath("nums").GetOne<int>(bytes).status(),
              Fails(kFailedPrecondition, "nums[1]"));
  EXPECT_THAT(CompileNodePath("leaf.n").GetOne<int>(bytes).status(),
              Fails(kNotFound, "selects nothing"));
}

TEST(PathTest, StopsBeforeMalformedSuffix) {
  int match_count = 0;
  EXPECT_OK(CompileNodePath("kids").Select(
      DecodeHex("2a00 2a00 ff"),
      [&](const Match&) { return ++match_count < 2; }));
  EXPECT_EQ(match_count, 2);
}

TEST(PathTest, ReportsParseErrorsOnlyInBytesItReads) {
  const std::string bytes = DecodeHex("0801 2a00 2a03120561");
  EXPECT_EQ(GetValueOrThrow(CompileNodePath("n").GetOne<int>(bytes)), 1);
  EXPECT_THAT(
      CompileNodePath("kids.name").GetAll<std::string>(bytes).status(),
      Fails(kDataLoss, "byte 6, in kids[1].name: field 2 is truncated"));
  EXPECT_THAT(CompileNodePath("name")
                  .GetOne<std::string>(DecodeHex("120261ff"))
                  .status(),
              Fails(kDataLoss, "byte 3, in name: a string is not valid UTF-8"));
}

TEST(PathTest, DescentStopsAtTheDepthLimit) {
  const auto make_nested_bytes = [](int depth) {
    std::string bytes;
    for (int i = 0; i < depth; ++i) {
      std::string outer;
      internal::AppendPayloadRecord(0x1a, bytes, outer);
      bytes = outer;
    }
    return bytes;
  };
  const Path count = CompileNodePath("count(..child)");
  EXPECT_EQ(GetValueOrThrow(count.GetOne<int>(make_nested_bytes(100))), 100);
  EXPECT_THAT(count.GetOne<int>(make_nested_bytes(101)).status(),
              Fails(kResourceExhausted, "depth limit of 100"));
}

TEST(PathTest, ReadsGeneratedMessagesOfItsOwnOrAnotherSchema) {
  google::protobuf::DescriptorProto proto;
  proto.add_field()->set_name("id");
  for (const Schema& schema :
       {Schema::FromPool(*google::protobuf::DescriptorPool::generated_pool()),
        GetSampleType().schema()}) {
    const Type type =
        GetValueOrThrow(schema.FindType("google.protobuf.DescriptorProto"));
    EXPECT_EQ(GetValueOrThrow(GetValueOrThrow(Path::Compile(type, "..name"))
                                  .GetOne<std::string>(proto)),
              "id");
  }
  EXPECT_THAT(CompileNodePath("n").GetOne<int>(proto).status(),
              Fails(kInvalidArgument, "is a google.protobuf.DescriptorProto"));
}

TEST(PathTest, BindsPayloadTypesConcurrently) {
  const Path path = CompileNodePath("..note");
  const std::string bytes = MakeSampleBytes(
      GetSampleType(), "any { [a/t.Old] { need { id: 1 note: 'x' } } }");
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread(
        [&] { EXPECT_EQ(path.GetOne<std::string>(bytes).value_or(""), "x"); });
  }
}

TEST(PathTest, CompletesFieldNames) {
  const Type type = GetSampleType();
  EXPECT_THAT(Path::ListCompletions(type, "by"),
              ElementsAre("by_id", "by_name"));
  EXPECT_THAT(Path::ListCompletions(type, "kids[0].leaf."),
              ElementsAre("kids[0].leaf.n", "kids[0].leaf.text"));
  EXPECT_THAT(Path::ListCompletions(type, "kids[?n == 1 && has(leaf.t"),
              ElementsAre("kids[?n == 1 && has(leaf.text"));
  EXPECT_THAT(Path::ListCompletions(type, "any.(t.L"),
              ElementsAre("any.(t.Leaf)"));
  EXPECT_THAT(Path::ListCompletions(GetSampleType("Old"), "child.("),
              ElementsAre("child.(t.label)"));
  EXPECT_THAT(Path::ListCompletions(type, "nope."), ElementsAre());
}

TEST(FilterTest, MatchesMessageAndRecordKey) {
  const Filter filter = GetValueOrThrow(
      Filter::Compile(GetSampleType(), "n == 1 && @key =~ '^layer'"));
  const std::string bytes = DecodeHex("0801");
  EXPECT_TRUE(filter.reads_record_key());
  EXPECT_TRUE(
      GetValueOrThrow(filter.Matches(MessageRef(bytes).WithKey("layer0"))));
  EXPECT_FALSE(
      GetValueOrThrow(filter.Matches(MessageRef(bytes).WithKey("bias"))));
  EXPECT_FALSE(GetValueOrThrow(filter.Matches(bytes)));
}

TEST(PathErrorDetailTest, CompileErrorsHaveAColumnInCharacters) {
  const auto get_column = [](const std::string& text) {
    return GetErrorDetail(Path::Compile(GetSampleType(), text).status()).column;
  };
  EXPECT_EQ(get_column(""), 1);
  EXPECT_EQ(get_column("kids[0].nmae"), 9);
  EXPECT_EQ(get_column("kids | length"), 6);
  EXPECT_EQ(get_column("by_name['é'].nmae"), 14);
}

TEST(PathErrorDetailTest, EvaluationErrorsHaveAFieldPath) {
  const std::string bytes =
      MakeSampleBytes(GetSampleType(), "tags: ['a', 'b']");
  EXPECT_EQ(
      GetErrorDetail(CompileNodePath("tags").GetAll<int32_t>(bytes).status())
          .field_path,
      "tags[0]");
  EXPECT_EQ(GetErrorDetail(
                CompileNodePath("tags").GetOne<std::string>(bytes).status())
                .field_path,
            "tags[1]");
}

TEST(SelectReportTest, ReportsFirstUnknownFieldSkippedByDescent) {
  struct ReportCase {
    std::string path;
    std::string input;
    std::optional<std::string> expected;
  };
  const std::vector<ReportCase> cases = {
      {"..n", "n: 1 child { leaf {} }", std::nullopt},
      {"child.n", "0x 1a03 a00101", std::nullopt},
      {"..n", "0x 0801 2a00 2a03 a00101", "kids[1].#20"},
      {"..n", "child { any { type_url: 'a/t.Gone' value: 'x' } }", "child.any"},
      {"..n", "any { type_url: 'a/t.Gone' }", std::nullopt},
      {"..n", R"(any { type_url: 'a/t.Leaf' value: '\xa0\x01\x01' })",
       "any.(t.Leaf).#20"},
      // A Leaf cannot hold `name`, so it is checked only after an empty result.
      {"..name", "0x 4a03 a00101", "leaf.#20"},
      {"count(..name)", "0x 4a03 a00101", "leaf.#20"},
      {"..name", "0x 120161 4a03 a00101", std::nullopt},
      {"count(..name)", "0x 120161 4a03 a00101", std::nullopt},
  };
  for (const auto& [path, input, expected] : cases) {
    const std::string bytes = MakeSampleBytes(GetSampleType(), input);
    const Message message =
        GetValueOrThrow(Message::ParsePartialFrom(GetSampleType(), bytes));
    for (const MessageRef& input_message :
         {MessageRef(bytes), MessageRef(message)}) {
      SelectionReport report;
      EXPECT_OK(CompileNodePath(path).Select(
          input_message, [](const Match&) {}, &report));
      EXPECT_EQ(report.first_unsearched_path, expected)
          << path << " on " << input;
    }
  }
}

TEST(SelectReportTest, KeepsItsFirstValueAndCausesNoError) {
  const Filter filter =
      GetValueOrThrow(Filter::Compile(GetSampleType(), "has(..name)"));
  SelectionReport report;
  // The first input is malformed in a subtree that the search prunes.
  for (const char* hex : {"4a01ff", "a00101", "a80101"}) {
    EXPECT_FALSE(GetValueOrThrow(filter.Matches(DecodeHex(hex), &report)));
  }
  EXPECT_EQ(report.first_unsearched_path, "#20");
}

}  // namespace
}  // namespace dynmsg
