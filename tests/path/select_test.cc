// Tests the values that paths select. Every case runs on serialized bytes and
// on a message object.

#include <ostream>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "dynmsg/format/value_text.h"
#include "dynmsg/message/message.h"
#include "dynmsg/path/path.h"
#include "gtest/gtest.h"
#include "tests/support/sample.h"
#include "tests/support/status.h"

namespace dynmsg {
namespace {

using test::GetValueOrThrow;

struct SelectCase {
  std::string path;
  std::string input;
  std::string expected_values;      // Joined by "|".
  std::string expected_paths = {};  // Likewise; not checked if empty.
  std::string type = "Node";
};

void PrintTo(const SelectCase& test_case, std::ostream* out) {
  *out << test_case.path;
}

using SelectTest = testing::TestWithParam<SelectCase>;

TEST_P(SelectTest, SelectsExpectedValuesFromBothSources) {
  const SelectCase& test_case = GetParam();
  const Type type = test::GetSampleType(test_case.type);
  const std::string bytes = test::MakeSampleBytes(type, test_case.input);
  const Message message =
      GetValueOrThrow(Message::ParsePartialFrom(type, bytes));
  const Path path = GetValueOrThrow(Path::Compile(type, test_case.path));
  for (const MessageRef& input_message :
       {MessageRef(bytes), MessageRef(message)}) {
    std::vector<std::string> values;
    std::vector<std::string> paths;
    EXPECT_OK(path.Select(input_message, [&](const Match& match) {
      EXPECT_OK(AppendValue(match.value(), {}, values.emplace_back()));
      paths.push_back(match.path());
    }));
    EXPECT_EQ(absl::StrJoin(values, "|"), test_case.expected_values);
    if (!test_case.expected_paths.empty()) {
      EXPECT_EQ(absl::StrJoin(paths, "|"), test_case.expected_paths);
    }
  }
}

constexpr char kNumbersInput[] = "nums: [10, 11, 12, 13]";
constexpr char kChildrenInput[] = R"(
  kids { n: 1 name: "ab" tags: ["x", "y"] color: RED ratio: 0.1 }
  kids { n: 2 name: "café" big_count: 18446744073709551615 on: true word: "w" }
  kids { n: 3 color: DARK_RED child { n: 3 } by_id { key: 5 } number: 0 })";
constexpr char kMapsInput[] = R"(
  by_name { key: "b" value { n: 2 } } by_name { key: "a\"" value { n: 1 } }
  by_id { key: 5 value: "five" } by_id { key: -1 value: "minus" })";
constexpr char kAnyInput[] = R"(
  any { [type.googleapis.com/t.Node] {
    name: "in" any { [x.y/t.Leaf] { text: "deep" } } } })";

INSTANTIATE_TEST_SUITE_P(
    Steps, SelectTest,
    testing::ValuesIn(std::vector<SelectCase>{
        {".", "n: 1", "n: 1", "."},
        {"$.child.n", "child { n: 4 }", "4", "child.n"},
        {".bigCount", "big_count: 3", "3", "big_count"},
        {"nums", kNumbersInput, "10|11|12|13"},
        {"nums[]", kNumbersInput, "10|11|12|13"},
        {"nums[1]", kNumbersInput, "11", "nums[1]"},
        {"nums[-1]", kNumbersInput, "13", "nums[3]"},
        {"nums[4]", kNumbersInput, ""},
        {"nums[-5]", kNumbersInput, ""},
        {"nums[1:3]", kNumbersInput, "11|12"},
        {"nums[-2:]", kNumbersInput, "12|13"},
        {"nums[:-3]", kNumbersInput, "10"},
        {"nums[::2]", kNumbersInput, "10|12"},
        {"kids.tags[0]", kChildrenInput, "x", "kids[0].tags[0]"},
        {"by_name[*].n", kMapsInput, "1|2",
         R"(by_name["a\""].n|by_name["b"].n)"},
        {"by_name['a\"'].n", kMapsInput, "1"},
        {"by_id", kMapsInput, "minus|five", "by_id[-1]|by_id[5]"},
        {"by_id[6]", kMapsInput, ""},
        {"by_name.n", R"(by_name { key: "\302\233é" })", "0",
         R"(by_name["\302\233é"].n)"},
        {"kids.choice", kChildrenInput, "w|0", "kids[1].word|kids[2].number"},
        {"choice.text", "leaf { text: 'x' }", "x"},
        {"any.(Node).any.(t.Leaf).text", kAnyInput, "deep",
         "any.(t.Node).any.(t.Leaf).text"},
        {"any.(Leaf)", kAnyInput, ""},
        {"blob.(Leaf).n", R"(blob: "\x10\x05")", "5", "blob.(t.Leaf).n"},
        {"(label)", "[t.label]: 'x'", "x", "(t.label)", "Old"},
        {"box.size", "Box { size: 3 }", "3", "", "Old"},
    }));

INSTANTIATE_TEST_SUITE_P(
    Presence, SelectTest,
    testing::ValuesIn(std::vector<SelectCase>{
        {"n", "", "0"},
        {"big_count", "", ""},
        {"child.n", "", ""},
        {"n", "", "", "", "Old"},
        {"count(kids[?n == 7])", "kids {} kids { n: 1 }", "1", "", "Old"},
        {"kids[?child.pool == MAX].n", "kids { n: 1 } kids { n: 2 child {} }",
         "2", "", "Old"},
        {"kids[?number == 0].n", kChildrenInput, "3"},
        {"kids[?number != 0].n", kChildrenInput, "1|2"},
        {"kids[?big_count == 0].n", kChildrenInput, "1|3"},
        {"kids[?has(name)].n", kChildrenInput, "1|2"},
        {"kids[?has(number)].n", kChildrenInput, "3"},
        {"kids[?has(tags)].n", kChildrenInput, "1"},
        {"kids[?has(by_id[5])].n", kChildrenInput, "3"},
    }));

INSTANTIATE_TEST_SUITE_P(
    Filters, SelectTest,
    testing::ValuesIn(std::vector<SelectCase>{
        {"kids[?name == 'ab' || n >= 3].n", kChildrenInput, "1|3"},
        {"kids[?(@.n > 1 && !on)].n", kChildrenInput, "3"},
        {"kids[?2 < n].n", kChildrenInput, "3"},
        {"kids[?name =~ '^c.f.$'].n", kChildrenInput, "2"},
        {"kids[?name !~ 'a'].n", kChildrenInput, "3"},
        {"kids[?color == RED].n", kChildrenInput, "1"},
        {"kids[?color == 2].n", kChildrenInput, "3"},
        {"kids[?color =~ 'RED'].n", kChildrenInput, "1|3"},
        {"kids[?ratio == 0.1].n", kChildrenInput, "1"},
        {"kids[?big_count == 18446744073709551615].n", kChildrenInput, "2"},
        {"kids[?big_count == 18446744073709551614].n", kChildrenInput, ""},
        {"kids[?big_count > 1e19].n", kChildrenInput, "2"},
        {"kids[?big_count == 1.8446744073709551615e19].n", kChildrenInput, "2"},
        {"kids[?n == 20.0e-1].n", kChildrenInput, "2"},
        {"kids[?blob =~ '(?i)É'].n",
         "kids { n: 1 blob: 'é' } kids { blob: 'à' }", "1"},
        {"kids[?n in [1, 0x3]].n", kChildrenInput, "1|3"},
        {"kids[?'y' in tags].n", kChildrenInput, "1"},
        {"kids[?5 in by_id].n", kChildrenInput, "3"},
        {"kids[?tags == 'y'].n", kChildrenInput, "1"},
        {"kids[?n == child.n].n", kChildrenInput, "3"},
        {"kids[?n < length(name)].n", kChildrenInput, "1|2"},
        {"kids[?which(choice) == 'word'].n", kChildrenInput, "2"},
        {"kids[?which(choice) == number].n", kChildrenInput, "3"},
        {"kids[?@key == 1].n", kChildrenInput, "2"},
        {"nums[?@ > 11]", kNumbersInput, "12|13"},
        {"by_id[?@key < 0]", kMapsInput, "minus"},
        {"child[?n == 1].n", "child { n: 1 }", "1"},
        {"kids[?(label) == 'x'].n", "kids { n: 1 [t.label]: 'x' }", "1", "",
         "Old"},
    }));

INSTANTIATE_TEST_SUITE_P(
    Functions, SelectTest,
    testing::ValuesIn(std::vector<SelectCase>{
        {"count(kids.tags)", kChildrenInput, "2", "count(kids.tags)"},
        {"length(kids.tags)", kChildrenInput, "2|0|0",
         "length(kids[0].tags)|length(kids[1].tags)|length(kids[2].tags)"},
        {"length(kids.name)", kChildrenInput, "2|4|0"},
        {"keys(by_id)", kMapsInput, "-1|5"},
        {"keys(nums)", kNumbersInput, "0|1|2|3"},
        {"keys(.)", "name: 'x' nums: 1", "name|nums"},
        {"count(keys(by_id))", kMapsInput, "2"},
        {"has(child)", "", "false"},
        {"which(kids.choice)", kChildrenInput, "word|number"},
    }));

INSTANTIATE_TEST_SUITE_P(
    Descent, SelectTest,
    testing::ValuesIn(std::vector<SelectCase>{
        {"..n", "kids { n: 3 } child { child { n: 2 } } n: 1", "1|2|3",
         "n|child.child.n|kids[0].n"},
        {"..text", kAnyInput, "deep", "any.(t.Node).any.(t.Leaf).text"},
        {"..(Leaf)", "kids { leaf { n: 1 } }", "n: 1"},
        {"count(..(Node))", kChildrenInput, "5"},
        {"kids[2]..n", kChildrenInput, "3|3"},
        {"..(Node)[?n == 3].color", kChildrenInput, "DARK_RED|NONE"},
        {"length(..tags)", kChildrenInput, "2"},
        {"..(label)", "kids { [t.label]: 'x' }", "x", "", "Old"},
    }));

INSTANTIATE_TEST_SUITE_P(
    Unknown, SelectTest,
    testing::ValuesIn(std::vector<SelectCase>{
        {"#2", "name: 'x'", "x", "name"},
        {"#20", "0x a00101 a2010161", "1|a", "#20[0]|#20[1]"},
        {"#20:sint32", "0x a00101 a201020304", "-1|-2|2"},
        {"#20[-1]", "0x a00101 a00102", "2"},
        {"#20.#2:string", "0x a20103120161", "a", "#20[0].#2:string[0]"},
        {"#20.#1", "0x a3010805a401", "5"},
        {"#20.(Leaf).n", "0x a201021005", "5"},
        {"keys(#*)", "0x a80101 0801 a00101", "21|20"},
        {"#*", "0x 0d01000000", "1", "#1:fixed32[0]"},
        {"#1:fixed32", "0x 0d01000000 0802", "1"},
        {"pools[1]", "0x 2203000901", "AVE", "", "Old"},
        {"#*", "0x 2203000901", "9", "#4:uint64[0]", "Old"},
    }));

}  // namespace
}  // namespace dynmsg
