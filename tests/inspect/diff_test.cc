#include "dynmsg/inspect/diff.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/format/parse.h"
#include "dynmsg/format/value_text.h"
#include "dynmsg/path/path.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/inspect/samples.h"
#include "tests/support/status.h"

namespace dynmsg {
namespace {

using absl::StatusCode;
using test::Fails;
using test::GetInspectType;
using test::GetValueOrThrow;
using test::SerializeDoc;
using test::WrapInField;

absl::Status AppendDifference(const Difference& difference,
                              const DiffStyle& style, std::string& text) {
  return WriteDifference(difference, style, [&](absl::string_view chunk) {
    text.append(chunk);
    return absl::OkStatus();
  });
}

absl::StatusOr<std::string> FormatDiff(absl::string_view before,
                                       absl::string_view after,
                                       const DiffOptions& options = {},
                                       const DiffStyle& style = {}) {
  const Type type = GetInspectType();
  ABSL_ASSIGN_OR_RETURN(const Differ differ, Differ::Create(type, options));
  std::string text;
  ABSL_ASSIGN_OR_RETURN(const bool differs,
                        differ.Compare({type, before}, {type, after},
                                       [&](const Difference& difference) {
                                         return AppendDifference(difference,
                                                                 style, text);
                                       }));
  EXPECT_EQ(differs, !text.empty());
  return text;
}

struct DiffCase {
  std::string name;
  std::string before;
  std::string after;
  std::string expected;
  DiffOptions options = {};
};

// clang-format off
std::vector<DiffCase> MakeDiffCases() {
  return {
    {"Equal", "id: 1", "id: 1", ""},
    {"ImplicitZeroIsAValue", "", "id: 3", "~ id: 0 -> 3\n"},
    {"PresenceIsCompared", "", "title: ''", "+ title: \"\"\n"},
    {"Nested", "child { child { id: 1 } }", "child { child { id: 2 } }", "~ child.child.id: 1 -> 2\n"},
    {"Oneof", "number: 1", "strict { must: 1 }", "- number: 1\n+ strict: { must: 1 }\n"},
    {"ControlCharactersAreEscaped", "", R"(by_name { key: "\033" value { name: "\n" } })", "+ by_name[\"\\033\"]: { name: \"\\n\" }\n"},
    {"OrderPackingAndMerging", "hex:0801 2a020102 1a020801 1a021200", "hex:1a0412000801 2801 2802 0805 0801", ""},
    {"MapOrder", "hex:32030a0161 32030a0162", "hex:32030a0162 32030a0161", ""},
    {"MapOrderInElements", "hex:220a22030a016122030a0162 220a22030a016222030a0161", "hex:220a22030a016222030a0161 220a22030a016122030a0162", ""},
    {"Map", "by_name { key: 'a' } by_name { key: 'b' }", "by_name { key: 'b' value { size: 1 } } by_name { key: 'c' }",
     "- by_name[\"a\"]: { }\n+ by_name[\"b\"].size: 1\n+ by_name[\"c\"]: { }\n"},
    {"Insertion", "nums: [1, 2, 3]", "nums: [1, 9, 2, 3]", "+ nums[1]: 9\n"},
    {"RemovalAndChange", "nums: [1, 2, 3, 4, 5]", "nums: [1, 3, 4, 6]", "- nums[1]: 2\n~ nums[3]: 5 -> 6\n"},
    {"NumbersPairByIndex", "nums: [0, 5, 0, 0]", "nums: [0, 0, 6, 0]", "~ nums[1]: 5 -> 0\n~ nums[2]: 0 -> 6\n"},
    {"IsolatedChanges", "nums: [1, 2, 3, 4]", "nums: [4, 2, 3, 1]", "~ nums[0]: 1 -> 4\n~ nums[3]: 4 -> 1\n"},
    {"ShiftedRuns", "nums: [1, 1, 2, 2, 3, 3, 4, 4]", "nums: [1, 2, 2, 3, 3, 4, 4, 4]", "- nums[1]: 1\n+ nums[5]: 4\n"},
    {"SimilarStrings", "tags: ['checkpoint-1']", "tags: ['new', 'checkpoint-2']", "+ tags[0]: \"new\"\n~ tags[1]: \"checkpoint-1\" -> \"checkpoint-2\"\n"},
    {"SimilarMessages", "rows { name: 'a' size: 1 } rows { name: 'b' size: 2 }", "rows { name: 'x' } rows { name: 'a' size: 3 } rows { name: 'b' size: 4 }",
     "+ rows[0]: { name: \"x\" }\n~ rows[1].size: 1 -> 3\n~ rows[2].size: 2 -> 4\n"},
    {"Move", "rows { size: 1 } rows { size: 2 } rows { size: 3 }", "rows { size: 2 } rows { size: 3 } rows { size: 1 }", "- rows[0]: { size: 1 }\n+ rows[2]: { size: 1 }\n"},
    {"Key", "rows { name: 'a' size: 1 } rows { name: 'b' } rows { name: 'c' }", "rows { name: 'd' } rows { name: 'b' } rows { name: 'a' size: 2 }",
     "+ rows[0]: { name: \"d\" }\n~ rows[2].size: 1 -> 2\n- rows[2]: { name: \"c\" }\n", {.keys = {"name"}}},
    {"KeyInNestedLists", "docs { rows { name: 'a' } rows { name: 'b' } }", "docs { id: 1 } docs { rows { name: 'b' } rows { name: 'a' } }", "+ docs[0]: { id: 1 }\n", {.keys = {"name"}}},
    {"Any", "extra { [type.googleapis.com/t.Row] { size: 1 } }", "extra { [type.googleapis.com/t.Row] { } }", "- extra.(t.Row).size: 1\n"},
    {"AnyOfAnotherType", "extra { type_url: 'x/a' }", "extra { type_url: 'x/b' }", "~ extra: { type_url: \"x/a\" } -> { type_url: \"x/b\" }\n"},
    {"Unknown", "hex:f80101 8002 05", "hex:8002 05 f80102", "~ #31: 1 -> 2\n"},
    {"UnknownList", "hex:f80101", "hex:f80101 f80102", "+ #31[1]: 2\n"},
    {"UnknownMessage", "hex:fa0105 0801 120161", "hex:fa0105 0801 120162", "~ #31.#2: \"a\" -> \"b\"\n"},
    {"UnknownBytesWithReorderedFields", "hex:fa0104 0801 1002", "hex:fa0104 1002 0801", "~ #31: \"\\010\\001\\020\\002\" -> \"\\020\\002\\010\\001\"\n"},
    {"WrongWireType", "hex:0d01000000", "hex:0d02000000", "~ #1:fixed32: 1 -> 2\n"},
    {"FloatsByBits", "weights: [nan, 0]", "weights: [nan, -0.0]", "~ weights[1]: 0 -> -0\n"},
    {"Tolerance", "weights: [1, 1.01, 2, 3, 4]", "weights: [1.01, 1.02, 7, 2.01, 3.01]", "+ weights[2]: 7\n- weights[4]: 4\n", {.tolerance = 0.015}},
    {"ToleranceInElements", "rows { price: 1 } rows { price: 2 }", "rows { price: 9 } rows { price: 1.01 } rows { price: 2.01 }", "+ rows[0]: { price: 9 }\n", {.tolerance = 0.1}},
    {"Ignore", "id: 1 title: 'a' child { id: 1 }", "child { id: 2 title: 'b' }", "+ child.title: \"b\"\n", {.ignore = {"..id", "title"}}},
    {"IgnoreAppliesToAlignment", "rows { name: 'a' size: 1 }", "rows { name: 'x' size: 1 } rows { name: 'a' size: 2 }", "+ rows[0]: { name: \"x\" size: 1 }\n", {.ignore = {"rows[*].size"}}},
    {"IgnoreElements", "nums: [1, 100, 2]", "nums: [200, 300, 1, 3]", "~ nums[3]: 2 -> 3\n", {.ignore = {"nums[?@ >= 100]"}}},
    {"IgnoreInBytes", "hex:6204 0801 1001", "hex:6204 0802 1002", "~ blob.(t.Strict).may: 1 -> 2\n", {.ignore = {"blob.(Strict).must"}}},
    {"IgnoreUnknown", "hex:f80101", "hex:8002 05", "", {.ignore = {"#*"}}},
  };
}
// clang-format on

using DiffTest = testing::TestWithParam<DiffCase>;

TEST_P(DiffTest, PrintsExpectedOutput) {
  const DiffCase& row = GetParam();
  EXPECT_EQ(GetValueOrThrow(FormatDiff(SerializeDoc(row.before),
                                       SerializeDoc(row.after), row.options)),
            row.expected);
}

void ExpectPathSelectsValue(const Difference::LocatedValue& located_value,
                            absl::string_view bytes) {
  std::string expected;
  ASSERT_OK(AppendLiteral(located_value.value, expected));
  std::string selected;
  EXPECT_OK(GetValueOrThrow(Path::Compile(GetInspectType(), located_value.path))
                .Select(bytes, [&](const Match& match) {
                  EXPECT_OK(AppendLiteral(match.value(), selected));
                }));
  EXPECT_EQ(selected, expected) << located_value.path;
}

TEST_P(DiffTest, PathsSelectTheirValues) {
  const Type type = GetInspectType();
  const std::string before = SerializeDoc(GetParam().before);
  const std::string after = SerializeDoc(GetParam().after);
  EXPECT_OK(
      GetValueOrThrow(Differ::Create(type, GetParam().options))
          .Compare({type, before}, {type, after}, [&](const auto& difference) {
            if (difference.before) {
              ExpectPathSelectsValue(*difference.before, before);
            }
            if (difference.after) {
              ExpectPathSelectsValue(*difference.after, after);
            }
            return absl::OkStatus();
          }));
}

INSTANTIATE_TEST_SUITE_P(Cases, DiffTest, testing::ValuesIn(MakeDiffCases()),
                         [](const auto& row) { return row.param.name; });

TEST(DifferTest, ComparesParsedMessageWithBytes) {
  const Type type = GetInspectType();
  const Message parsed = GetValueOrThrow(ParseText(type, "id: 1 nums: 2"));
  std::string text;
  EXPECT_TRUE(GetValueOrThrow(
      GetValueOrThrow(Differ::Create(type))
          .Compare(parsed, {type, SerializeDoc("id: 1 nums: 3")},
                   [&](const Difference& difference) {
                     return AppendDifference(difference, {.color = true}, text);
                   })));
  EXPECT_EQ(text,
            "\033[33m~ nums[0]\033[0m: \033[31m2\033[0m -> \033[32m3\033[0m\n");
}

TEST(DifferTest, ShowsFirstMismatchOfLongStrings) {
  const std::string prefix(100, 'a');
  EXPECT_EQ(
      GetValueOrThrow(FormatDiff(WrapInField(2, prefix + "X"),
                                 WrapInField(2, prefix + "Y" + prefix), {},
                                 {.max_value_bytes = 16})),
      "~ title: ...\"aaX\" (101 bytes) -> ...\"aaYaaaaaaaaaaaaa\"... (201 "
      "bytes)\n");
}

TEST(DifferTest, TruncatesMessagesToMaxValueBytes) {
  const std::string after = SerializeDoc("child { title: 'a long title' }");
  EXPECT_EQ(GetValueOrThrow(FormatDiff("", after, {}, {.max_value_bytes = 12})),
            "+ child: { title: \"a ...\n");
  EXPECT_EQ(GetValueOrThrow(FormatDiff("", after, {}, {.max_value_bytes = 0})),
            "+ child: { title: \"a long title\" }\n");
}

TEST(DifferTest, RejectsInvalidOptionsAndInput) {
  EXPECT_THAT(FormatDiff("", "", {.keys = {"nmae"}}),
              Fails(StatusCode::kNotFound, "did you mean \"name\""));
  EXPECT_THAT(FormatDiff("", "", {.ignore = {"count(rows)"}}),
              Fails(StatusCode::kInvalidArgument, "computes"));
  EXPECT_THAT(FormatDiff("", "", {.tolerance = -1}),
              Fails(StatusCode::kInvalidArgument, "tolerance"));
  EXPECT_THAT(
      FormatDiff(SerializeDoc("child {}"), SerializeDoc("hex:1a02 1205")),
      Fails(StatusCode::kDataLoss, "second input: byte 2, in child"));
  const std::string one = SerializeDoc("id: 1");
  EXPECT_OK(FormatDiff(WrapInField(3, one, 100), WrapInField(3, "", 100)));
  EXPECT_THAT(FormatDiff(WrapInField(3, one, 101), WrapInField(3, "", 101)),
              Fails(StatusCode::kResourceExhausted, "100"));
  EXPECT_THAT(FormatDiff(test::WrapInAnys(one, 60), test::WrapInAnys("", 60)),
              Fails(StatusCode::kResourceExhausted, "100"));
}

struct FakeRecordStream {
  absl::StatusOr<std::optional<DiffRecord>> operator()() {
    if (next == records.size()) return std::nullopt;
    current = records[next++];  // Reuses the buffer, as a reader does.
    DiffRecord record{current, next};
    if (!keys.empty()) record.key = keys[next - 1];
    return record;
  }

  std::vector<std::string> records;
  std::vector<std::string> keys = {};
  size_t next = 0;
  std::string current = {};
};

std::string FormatStreamDiff(FakeRecordStream before, FakeRecordStream after,
                             const DiffOptions& options = {}) {
  std::string text;
  EXPECT_OK(GetValueOrThrow(Differ::Create(GetInspectType(), options))
                .CompareStreams([&] { return before(); },
                                [&] { return after(); },
                                [&](const Difference& difference) {
                                  return AppendDifference(difference, {}, text);
                                }));
  return text;
}

// Returns records with the titles "0", "1", and so on.
std::vector<std::string> MakeTitledRecords(size_t count) {
  std::vector<std::string> records(count);
  for (size_t i = 0; i < count; ++i) {
    records[i] = WrapInField(2, absl::StrCat(i));
  }
  return records;
}

TEST(StreamDiffTest, AlignsAcrossSeveralWindows) {
  const std::vector<std::string> before =
      MakeTitledRecords(2 * kDiffWindowRecords);
  std::vector<std::string> after = before;
  after[7000] = WrapInField(2, "changed");
  after.erase(after.begin() + 4095);
  after.insert(after.begin() + 1, SerializeDoc("id: 1"));
  after.push_back(SerializeDoc("id: 2"));
  EXPECT_EQ(FormatStreamDiff({before}, {after}),
            "+ record 2: { id: 1 }\n"
            "- record 4096: { title: \"4095\" }\n"
            "~ record 7001: title: \"7000\" -> \"changed\"\n"
            "+ record 8193: { id: 2 }\n");
}

TEST(StreamDiffTest, MatchesByKeys) {
  const std::string one = SerializeDoc("id: 1");
  const std::string two = SerializeDoc("id: 2");
  EXPECT_EQ(
      FormatStreamDiff({{one, one}, {"a", "b"}}, {{two, one}, {"b", "c"}}),
      "- record \"a\": { id: 1 }\n"
      "~ record \"b\": id: 1 -> 2\n"
      "+ record \"c\": { id: 1 }\n");
  EXPECT_EQ(
      FormatStreamDiff({{one, two}}, {{two, SerializeDoc("id: 1 title: 'x'")}},
                       {.keys = {"id"}}),
      "+ record 2: title: \"x\"\n");
}

TEST(StreamDiffTest, MatchesKeysInAnyOrderAtAnyLength) {
  const std::vector<std::string> before = MakeTitledRecords(10000);
  std::vector<std::string> after(before.rbegin(), before.rend());
  EXPECT_EQ(FormatStreamDiff({before}, {after}, {.keys = {"title"}}), "");
  after.front() += SerializeDoc("id: 7");
  after.back() = SerializeDoc("title: 'new'");
  EXPECT_EQ(FormatStreamDiff({before}, {after}, {.keys = {"title"}}),
            "~ record 1: id: 0 -> 7\n"
            "- record 1: { title: \"0\" }\n"
            "+ record 10000: { title: \"new\" }\n");
}

TEST(StreamDiffTest, PairsDuplicateKeysInOrderAsListsDo) {
  const std::vector<std::string> before = {SerializeDoc("id: 1 title: 'a'"),
                                           SerializeDoc("id: 1 title: 'b'"),
                                           SerializeDoc("id: 2")};
  const std::vector<std::string> after = {SerializeDoc("id: 2"),
                                          SerializeDoc("id: 1 title: 'b'"),
                                          SerializeDoc("id: 1 title: 'c'")};
  EXPECT_EQ(FormatStreamDiff({before}, {after}, {.keys = {"id"}}),
            "~ record 2: title: \"a\" -> \"b\"\n"
            "~ record 3: title: \"b\" -> \"c\"\n");
  std::string old_list;
  std::string new_list;
  for (const std::string& record : before) old_list += WrapInField(13, record);
  for (const std::string& record : after) new_list += WrapInField(13, record);
  EXPECT_EQ(GetValueOrThrow(FormatDiff(old_list, new_list, {.keys = {"id"}})),
            "~ docs[1].title: \"a\" -> \"b\"\n"
            "~ docs[2].title: \"b\" -> \"c\"\n");
}

TEST(StreamDiffTest, ReportsKeyedRecordsIncrementally) {
  FakeRecordStream before{
      {SerializeDoc("title: '0' id: 1"), SerializeDoc("title: '1' id: 1")}};
  FakeRecordStream after{MakeTitledRecords(4)};
  std::vector<size_t> read_counts;
  EXPECT_OK(
      GetValueOrThrow(Differ::Create(GetInspectType(), {.keys = {"title"}}))
          .CompareStreams([&] { return before(); }, [&] { return after(); },
                          [&](const Difference& /*difference*/) {
                            read_counts.push_back(after.next);
                            return absl::OkStatus();
                          }));
  EXPECT_THAT(read_counts, testing::ElementsAre(1, 2, 3, 4));
}

TEST(DifferTest, MatchesKeysOfLongListsInAnyOrder) {
  const std::vector<std::string> records = MakeTitledRecords(10000);
  std::string before;
  std::string after;
  for (size_t i = 0; i < records.size(); ++i) {
    before += WrapInField(13, records[i]);
    after += WrapInField(13, records[records.size() - 1 - i]);
  }
  EXPECT_EQ(GetValueOrThrow(FormatDiff(before, after, {.keys = {"title"}})),
            "");
}

TEST(StreamDiffTest, ReportsNoDifferenceWhenWindowsEndAtDifferentRecords) {
  const std::string padding =
      WrapInField(12, std::string(kDiffWindowBytes, 'x'));
  const std::string zero = SerializeDoc("id: 0");
  const std::string one = SerializeDoc("id: 1");
  // The first window has four records of `before`, and all of `after`.
  const std::vector<std::string> after = {zero, one, one, one, one, one};
  std::vector<std::string> before = after;
  before.front() += padding;
  EXPECT_EQ(FormatStreamDiff({before}, {after}, {.ignore = {"blob"}}), "");
}

TEST(StreamDiffTest, FindsMovesLongerThanTheWindow) {
  const std::vector<std::string> before =
      MakeTitledRecords(kDiffWindowRecords + 10);
  std::vector<std::string> after = before;
  std::rotate(after.begin(), after.begin() + 1, after.end());
  EXPECT_EQ(FormatStreamDiff({before}, {after}),
            "- record 1: { title: \"0\" }\n+ record 4106: { title: \"0\" }\n");
}

TEST(StreamDiffTest, PreservesErrorPayloads) {
  const Differ differ =
      GetValueOrThrow(Differ::Create(GetInspectType(), {.keys = {"id"}}));
  absl::Status cancelled =
      AttachErrorReason(absl::CancelledError("stop"), ErrorReason::kCancelled);
  const auto compare = [&](FakeRecordStream before, FakeRecordStream after) {
    return differ
        .CompareStreams([&] { return before(); }, [&] { return after(); },
                        [&](const Difference&) { return cancelled; })
        .status();
  };
  EXPECT_EQ(compare({{SerializeDoc("id: 1")}}, {}), cancelled);
  const ErrorDetail detail =
      GetErrorDetail(compare({{"", ""}}, {{"", SerializeDoc("hex:1205")}}));
  EXPECT_EQ(detail.record_index, 1);
  EXPECT_EQ(detail.reason, ErrorReason::kTruncated);
}

}  // namespace
}  // namespace dynmsg
