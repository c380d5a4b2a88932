// Tests edits of bytes and messages. text_edit_test.cc covers text format.

#include "dynmsg/edit/edit.h"

#include <memory>
#include <ostream>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_split.h"
#include "dynmsg/base/status.h"
#include "dynmsg/message/builder.h"
#include "dynmsg/message/message.h"
#include "dynmsg/path/path.h"
#include "gmock/gmock.h"
#include "google/protobuf/descriptor.pb.h"
#include "google/protobuf/dynamic_message.h"
#include "google/protobuf/message.h"
#include "gtest/gtest.h"
#include "tests/support/sample.h"
#include "tests/support/status.h"

namespace dynmsg {
namespace {

using enum absl::StatusCode;
using test::Fails;
using test::GetSampleType;
using test::GetValueOrThrow;
using test::MakeSampleBytes;

// Parses "VERB~PATH~ARGUMENT...". "set!" is set with EditOptions::create.
absl::StatusOr<Edit> MakeEdit(const Type& type, const std::string& line) {
  const std::vector<std::string> tokens = absl::StrSplit(line, "~");
  const std::string& verb = tokens[0];
  if (verb == "keep") return Edit::Keep(type, {tokens[1]});
  ABSL_ASSIGN_OR_RETURN(const Path path, Path::Compile(type, tokens[1]));
  if (verb == "del") return Edit::Delete(path);
  if (verb == "sub") return Edit::Substitute(path, tokens[2], tokens[3]);
  const Typed value{tokens.back()};
  if (verb == "add") return Edit::Add(path, {value});
  if (verb == "insert") {
    return Edit::Insert(path, std::stoi(tokens[2]), {value});
  }
  if (verb == "merge") return Edit::Merge(path, value);
  return Edit::Set(path, value, {.create = verb == "set!"});
}

struct EditCase {
  std::string edit;
  std::string input;
  std::string expected;  // The exact bytes, or a substring of the error.
  std::string type = "Node";
};

// Escaped, since the XML report must be UTF-8.
void PrintTo(const EditCase& test_case, std::ostream* out) {
  *out << absl::CHexEscape(test_case.edit);
}

using EditTest = testing::TestWithParam<EditCase>;

TEST_P(EditTest, ProducesExpectedBytesAndEqualBuilder) {
  const EditCase& test_case = GetParam();
  const Type type = GetSampleType(test_case.type);
  const Edit edit = GetValueOrThrow(MakeEdit(type, test_case.edit));
  const std::string input = MakeSampleBytes(type, test_case.input);
  const std::string expected = MakeSampleBytes(type, test_case.expected);
  EditReport report;
  EXPECT_EQ(absl::BytesToHexString(GetValueOrThrow(edit.Apply(input, &report))),
            absl::BytesToHexString(expected));
  EXPECT_EQ(report.changed, input != expected);

  Builder builder(type);
  ASSERT_OK(builder.MergeFrom(input));
  ASSERT_OK(edit.Apply(builder));
  EXPECT_EQ(builder.BuildPartial(),
            GetValueOrThrow(Message::ParsePartialFrom(type, expected)));
}

INSTANTIATE_TEST_SUITE_P(
    Verbs, EditTest,
    testing::ValuesIn(std::vector<EditCase>{
        {"set~name~x", "n: 1 on: true", "n: 1 name: 'x' on: true"},
        {"set~n~0", "n: 1", ""},
        {"set~.~n: 2", "name: 'x'", "n: 2"},
        {"set~child.by_name['k'].n~1", "",
         "child { by_name { key: 'k' value { n: 1 } } }"},
        {"set~nums~[3, 4]", "nums: [1]", "nums: [3, 4]"},
        {"set~nums[-1]~300", "nums: [1, 2]", "nums: [1, 300]"},
        {"set~by_id~{2: b}", "by_id { key: 1 }", "by_id { key: 2 value: 'b' }"},
        {"set~leaf.n~1", "word: 'w'", "leaf { n: 1 }"},
        {"set~kids[*].number~1", "kids {} kids { word: 'w' }",
         "kids { number: 1 } kids { word: 'w' }"},
        {"set~kids[*].child.n~1", "kids {} kids { child {} }",
         "kids {} kids { child { n: 1 } }"},
        {"set!~kids[*].child.n~1", "kids {}", "kids { child { n: 1 } }"},
        {"set~..child~n: 1", "child { child { child {} } }", "child { n: 1 }"},
        {"set~any.(Leaf).n~1", "",
         "any { [type.googleapis.com/t.Leaf] { n: 1 } }"},
        {"set~..text~b", "any { [a/t.Leaf] { text: 'a' } }",
         "any { [a/t.Leaf] { text: 'b' } }"},
        {"set~blob.(Leaf)~n: 5", "blob: 'x'", R"(blob: "\x10\x05")"},
        {"set~box.size~300", "Box { size: 1 }", "Box { size: 300 }", "Old"},
        {"set~(label)~x", "", "[t.label]: 'x'", "Old"},
        {"add~tags~b", "tags: 'a'", "tags: ['a', 'b']"},
        {"insert~nums~-1~7", "nums: [1, 2]", "nums: [1, 7, 2]"},
        {"insert~kids~1~n: 2", "kids {}", "kids {} kids { n: 2 }"},
        {"del~kids[?n > 1]", "kids { n: 2 } kids { n: 1 } kids { n: 3 }",
         "kids { n: 1 }"},
        {"del~nums[*]", "n: 1 nums: [1, 2]", "n: 1"},
        {"del~choice", "word: 'w'", ""},
        {"del~number", "word: 'w'", "word: 'w'"},
        {"del~child.n", "", ""},
        {"del~any.(Leaf)", "any { [a/t.Leaf] {} }", ""},
        {"merge~child~n: 2 nums: 2 leaf {}", "child { name: 'x' nums: 1 }",
         "child { n: 2 name: 'x' nums: [1, 2] leaf {} }"},
        {"merge~by_id~{2: b}", "by_id { key: 1 value: 'a' }",
         "by_id { key: 1 value: 'a' } by_id { key: 2 value: 'b' }"},
        {"merge~..by_name~{b: {}}",
         "by_name { key: 'a' value { by_name { key: 'c' } } }",
         "by_name { key: 'a' value { by_name { key: 'c' } } } by_name { key: "
         "'b' value {} }"},
        {"sub~blob~[éè]~e", "blob: 'à café'", "blob: 'à cafe'"},
        {R"(sub~blob~^(..).*~\1)", "blob: 'Màlaga'", "blob: 'Mà'"},
        {"sub~blob~.~x", R"(blob: '\xff\xc3')", "blob: 'xx'"},
        {R"(sub~blob~\xc3~x)", "blob: 'é'", R"(blob: 'x\xa9')"},
        {R"(sub~blob~\C~x)", "blob: 'é'", "blob: 'xx'"},
        {R"(sub~tags~(o+)~<\1>)", "tags: ['foo', 'x']", "tags: ['f<oo>', 'x']"},
        {"keep~n,kids[?on].name",
         "n: 1 on: true kids { name: 'a' } "
         "kids { n: 2 name: 'b' on: true }",
         "n: 1 kids { name: 'b' }"},
        {"keep~any.(Leaf).n", "any { [a/t.Leaf] { text: 'a' n: 1 } }",
         "any { [a/t.Leaf] { n: 1 } }"},
        {"keep~leaf", "n: 1", ""},
        {"keep~..n,..n,..n,..n,..n", "n: 1 name: 'a'", "n: 1"},
    }));

INSTANTIATE_TEST_SUITE_P(
    Encodings, EditTest,
    testing::ValuesIn(std::vector<EditCase>{
        // The current value, in an overlong varint after a superseded record.
        {"set~n~1", "0x 0805 088100", "0x 088100"},
        {"set~n~2", "0x 0805 a00101 0801", "0x a00101 0802"},
        // An unchanged length prefix retains its overlong encoding.
        {"set~child.n~2", "0x 1a8200 0801", "0x 1a8200 0802"},
        {"set~child.n~2", "0x 1a020801 0807 1a020803", "0x 1a00 0807 1a020802"},
        {"del~choice", "0x 4001 520177", ""},
        {"set~leaf.n~1", "0x 4a030a0178 4001", "0x 4a021001"},
        {"set~by_id[1]~z", "0x 3a020801 3a051201610801", "0x 3a0512017a0801"},
        {"add~nums~3", "0x 220101 2002", "0x 220101 2002 2003"},
        {"del~pools[1]", "0x 2203000901", "0x 22020009", "Old"},
        {"del~#*", "0x a00101 2203000901", "0x 22020001", "Old"},
        {"set~pool~AVE", "0x 1000 1009", "0x 1009 1001", "Old"},
        {"keep~n", "0x 0801 22020107", "0x 0801", "Old"},
        {"keep~pools[0]", "0x 2203010007", "0x 220101", "Old"},
        {"set~#20.#2:string~b", "0x a20103120161", "0x a20103120162"},
        {"add~#20:sint32~-1", "0x 0801", "0x 0801 a00101"},
        {"keep~#20", "0x 0801 a00101 a80101", "0x a00101"},
    }));

// In these cases 53 ("S") is the value that must be removed, and 78 is "x".
INSTANTIATE_TEST_SUITE_P(
    SupersededRecords, EditTest,
    testing::ValuesIn(std::vector<EditCase>{
        {"keep~child.name", "0x 1a03120153 1a03120178", "0x 1a00 1a03120178"},
        {"keep~child", "0x 1a03120153 1a03120178", "0x 1a00 1a03120178"},
        {"keep~.", "0x 1a03120153 1a03120178", "0x 1a00 1a03120178"},
        {"keep~.", "0x 1a8200 0801 088100", "0x 1a8200 0801 088100"},
        {"keep~kids", "0x 2a06 120153 120178", "0x 2a03 120178"},
        {"keep~leaf", "0x 4a030a0153 520153 4a021001", "0x 4a021001"},
        {"keep~by_id", "0x 3a050801120153 3a050801120178", "0x 3a050801120178"},
        {"keep~by_id[1]", "0x 3a0d 0853 0801 120153 1a0153 120178",
         "0x 3a050801120178"},
        {"keep~blob.(Leaf)", "0x 7206 0a0153 0a0178", "0x 7203 0a0178"},
        {"keep~blob", "0x 7206 0a0153 0a0178", "0x 7206 0a0153 0a0178"},
        {"keep~any",
         R"(any { type_url: 'a/t.Leaf' value: '\n\1S\n\1x\xa0\1S' })",
         R"(any { type_url: 'a/t.Leaf' value: '\n\1x' })"},
        {"keep~any", R"(any { type_url: 'a/t.Gone' value: '\n\1a\n\1x' })",
         R"(any { type_url: 'a/t.Gone' value: '\n\1a\n\1x' })"},
        {"keep~child", "0x 1a05 0801 a00153", "0x 1a02 0801"},
        {"keep~child,child.#20", "0x 1a06 a00101 a80153", "0x 1a03 a00101"},
        {"keep~kids,kids[1].#*", "0x 2a03a00153 2a03a00101",
         "0x 2a00 2a03a00101"},
        {"keep~#20:string", "0x a00153 a2010178 a50153535353", "0x a2010178"},
        {"keep~#20:string,#20:fixed32", "0x a00153 a2010178 a50178787878",
         "0x a2010178 a50178787878"},
        {"del~by_name['k'].name", "0x 32030a016b", "0x 32030a016b"},
        {"keep~n", "0x 0801 2200", "0x 0801"},
        {"del~child.name", "0x 1a03120153 1a03120178", "0x 1a00 1a00"},
        {"del~word", "0x 520153 4001", "0x 4001"},
        {"del~leaf.text", "0x 4a030a0153 4001 0805 0801", "0x 4001 0805 0801"},
        {"del~..name", "0x 120153 1200", "0x 1200"},
        {"del~..name", "0x 3205 1203120153 3200", "0x 3200"},
        {"del~by_name[''].name", "0x 3205 1203120153 32021200", "0x 32021200"},
        {"del~any.(Node).word",
         R"(any { type_url: 'a/t.Node' value: 'R\1S@\1' })",
         "any { [a/t.Node] { number: 1 } }"},
        {"del~name", "n: 1", "n: 1"},
        // A filter does not modify the fields that it reads.
        {"del~kids[?n == 5]", "0x 2a04 0805 0801", "0x 2a04 0805 0801"},
        {"sub~name~S~y", "0x 120153 120178", "0x 120178"},
        {"sub~choice~S~y", "0x 520153 4001", "0x 4001"},
        {"sub~by_id[1]~S~y", "0x 3a08 0801 120153 120178", "0x 3a050801120178"},
        {"set~name~x", "0x 120153 120178", "0x 120178"},
        {"set~child~name: 'x'", "0x 1a06 120153 120178", "0x 1a03 120178"},
        {"set~by_id~{1: x}", "0x 3a050801120153 3a050801120178",
         "0x 3a050801120178"},
    }));

TEST(KeepTest, RemovesOverriddenEntriesAndExtraneousRecordsFromProto) {
  const Type type = GetSampleType();
  google::protobuf::DynamicMessageFactory factory;
  const std::unique_ptr<google::protobuf::Message> proto(
      factory.GetPrototype(&type.descriptor())->New());
  ASSERT_TRUE(proto->ParseFromString(
      MakeSampleBytes(type, "0x 2a11 3a050801120153 3a08 0801 120178 1a0153")));
  ASSERT_OK(GetValueOrThrow(MakeEdit(type, "keep~kids")).Apply(*proto));
  EXPECT_EQ(absl::BytesToHexString(proto->SerializeAsString()),
            "2a073a050801120178");
}

TEST(KeepTest, RemovesOverriddenEntriesFromText) {
  const Edit edit = GetValueOrThrow(MakeEdit(GetSampleType(), "keep~."));
  EditReport report;
  EXPECT_EQ(GetValueOrThrow(edit.ApplyToText("child {\n"
                                             "  by_id { key: 1 value: 'S' }\n"
                                             "  by_id { key: 1 value: 'x' }\n"
                                             "}\n",
                                             &report)),
            "child {\n  by_id { key: 1 value: 'x' }\n}\n");
  EXPECT_TRUE(report.changed);
}

TEST(KeepTest, RemovesSupersededRecordsFromAPayloadInText) {
  const Edit edit = GetValueOrThrow(MakeEdit(GetSampleType(), "keep~any"));
  EXPECT_EQ(GetValueOrThrow(edit.ApplyToText(
                R"(any { type_url: "a/t.Leaf" value: "\n\001S\n\001x" })")),
            R"(any { type_url: "a/t.Leaf" value: "\n\001x" })");
}

TEST(UnknownAnyTest, RejectsRecursiveDescentUnlessForced) {
  const Type type = GetSampleType();
  const std::string input =
      MakeSampleBytes(type, "kids { any { type_url: 'a/t.Gone' value: 'x' } }");
  const Path path = GetValueOrThrow(Path::Compile(type, "..name"));
  const Edit edit = GetValueOrThrow(Edit::Delete(path));
  const absl::Status status = edit.Apply(input).status();
  EXPECT_THAT(status, Fails(kFailedPrecondition, "a/t.Gone"));
  EXPECT_EQ(GetErrorReason(status), ErrorReason::kUnknownAnyType);
  EXPECT_EQ(GetErrorDetail(status).field_path, "kids[0].any");
  EXPECT_OK(edit.Apply(MakeSampleBytes(type, "any { type_url: 'a/t.Gone' }")));

  for (const auto& permissive_edit : {Edit::Delete(path, {.force = true}),
                                      Edit::Sequence({edit}, {.force = true}),
                                      MakeEdit(type, "keep~..name")}) {
    EditReport report;
    ASSERT_OK(GetValueOrThrow(permissive_edit).Apply(input, &report));
    EXPECT_EQ(report.steps[0].selection.first_unsearched_path, "kids[0].any");
  }
}

TEST(EditReportTest, ReportsTheFirstSkippedTargetAndItsCause) {
  const Type type = GetSampleType();
  const std::vector<std::vector<std::string>> test_cases = {
      {"child.child.n", "the parent kids[0].child is absent"},
      {R"(by_name["gift"].n)", R"(the map has no key "gift")"},
      {"number", "the oneof member kids[0].word is set"}};
  for (const auto& test_case : test_cases) {
    const Edit edit =
        GetValueOrThrow(MakeEdit(type, "set~kids[*]." + test_case[0] + "~1"));
    EditReport report;
    ASSERT_OK(edit.Apply(
        MakeSampleBytes(type, "kids { word: 'w' } kids { leaf {} }"), &report));
    ASSERT_OK(edit.Apply(MakeSampleBytes(type, "kids { leaf {} }"), &report));
    EXPECT_EQ(report.steps[0].first_skipped_path, "kids[0]." + test_case[0]);
    EXPECT_EQ(report.steps[0].first_skip_cause, test_case[1]);
  }
}

TEST(EditErrorDetailTest, PlanningErrorsHaveAFieldPath) {
  const auto get_field_path = [](const std::string& line) {
    return GetErrorDetail(
               GetValueOrThrow(MakeEdit(GetSampleType(), line))
                   .Apply(MakeSampleBytes(GetSampleType(), "kids {}"))
                   .status())
        .field_path;
  };
  EXPECT_EQ(get_field_path("set~kids[*].nums[0]~1"), "kids[0].nums");
  EXPECT_EQ(get_field_path("insert~kids[0].tags~2~x"), "kids[0].tags");
}

using InvalidEditTest = testing::TestWithParam<EditCase>;

TEST_P(InvalidEditTest, FailsAndChangesNothing) {
  const EditCase& test_case = GetParam();
  const Type type = GetSampleType(test_case.type);
  const std::string input = MakeSampleBytes(type, test_case.input);
  const absl::StatusOr<Edit> edit = MakeEdit(type, test_case.edit);
  const absl::Status status =
      edit.ok() ? edit->Apply(input).status() : edit.status();
  EXPECT_THAT(status.message(), testing::HasSubstr(test_case.expected));
  if (!edit.ok()) return;

  const Message before =
      GetValueOrThrow(Message::ParsePartialFrom(type, input));
  Builder builder = before.ToBuilder();
  EXPECT_EQ(edit->Apply(builder).code(), status.code());
  EXPECT_EQ(builder.BuildPartial(), before);
}

INSTANTIATE_TEST_SUITE_P(
    Misuse, InvalidEditTest,
    testing::ValuesIn(std::vector<EditCase>{
        {"set~kids.n~1", "", "kids[*]"},
        {"set~n~3000000000", "", "3000000000"},
        {"set~count(kids)~1", "", "computed value"},
        {"set~#20~1", "", "#5:int32"},
        {R"(set~by_name["\xc8"]~)", "", "a map key must be valid UTF-8"},
        {"add~n~1", "", "add requires a list"},
        {"merge~n~1", "", "merge requires a message"},
        {"sub~n~a~b", "", "only strings and bytes"},
        {"sub~name~(~b", "", "invalid regular expression"},
        {R"(sub~name~a~\1)", "", "invalid replacement"},
        {"sub~name~a~\xff", "name: 'a'", "name: the replacement would"},
        {"set~kids[*].nums[0]~1", "kids { nums: 5 } kids {}",
         "kids[1].nums: index 0 is out of range in a list of 0"},
        {"insert~nums~2~1", "nums: 1", "index 2 in a list of 1"},
        {"set~blob.(Leaf).n~1", "blob: '\\xff'", "truncated"},
        {"del~need.id", "need { id: 1 }", "need.id: the edit would leave",
         "Old"},
        {"set~need.note~x", "", "need.id", "Old"},
        {"keep~need.note", "need { id: 1 note: 'x' }", "need.id", "Old"},
        {"del~blob.(Need).id", R"(blob: "\x08\x01")", "blob.(t.Need).id",
         "Old"},
    }));

Edit MakeSequence(const Type& type, const std::vector<std::string>& lines,
                  const EditOptions& options = {}) {
  std::vector<Edit> edits;
  edits.reserve(lines.size());
  for (const std::string& line : lines) {
    edits.push_back(GetValueOrThrow(MakeEdit(type, line))
                        .AttachSourceLocation(line.substr(0, 3)));
  }
  return GetValueOrThrow(Edit::Sequence(edits, options));
}

TEST(SequenceTest, ChecksRequiredFieldsOnlyAtTheEnd) {
  const Type type = GetSampleType("Old");
  EXPECT_EQ(
      GetValueOrThrow(
          MakeSequence(type, {"set~need.note~x", "set~need.id~1"}).Apply("")),
      MakeSampleBytes(type, "need { id: 1 note: 'x' }"));
  EXPECT_OK(
      MakeSequence(type, {"set~need.note~x"}, {.partial = true}).Apply(""));
}

TEST(SequenceTest, ReportsAStepThatMatchesNothingAndAppliesTheOthers) {
  Builder builder(GetSampleType());
  EditReport report;
  EXPECT_OK(MakeSequence(GetSampleType(), {"set~n~1", "del~child"})
                .Apply(builder, &report));
  EXPECT_EQ(GetValueOrThrow(builder.Get<int>("n")), 1);
  ASSERT_EQ(report.steps.size(), 2);
  EXPECT_EQ(report.steps[0].matched, 1);
  EXPECT_EQ(report.steps[1].matched, 0);
}

TEST(EditReportTest, AccumulatesMatchedAndSkippedCounts) {
  const Edit edit =
      GetValueOrThrow(MakeEdit(GetSampleType(), "set~kids[*].child.n~1"));
  const std::string input = MakeSampleBytes(
      GetSampleType(), "kids {} kids {} kids { child { n: 1 } }");
  EditReport report;
  ASSERT_OK(edit.Apply(input, &report));
  ASSERT_OK(edit.Apply(input, &report));
  EXPECT_EQ(report.steps[0].matched, 2);
  EXPECT_EQ(report.steps[0].skipped, 4);
  EXPECT_FALSE(report.changed);
}

TEST(InvalidUtf8Test, ReplacesAStringThatIsNotUtf8) {
  const std::string invalid_utf8 =
      MakeSampleBytes(GetSampleType(), "0x 1201ff");
  EXPECT_EQ(
      GetValueOrThrow(GetValueOrThrow(MakeEdit(GetSampleType(), "set~name~a"))
                          .Apply(invalid_utf8)),
      MakeSampleBytes(GetSampleType(), "name: 'a'"));
  EXPECT_EQ(
      GetValueOrThrow(GetValueOrThrow(MakeEdit(GetSampleType(), "del~name"))
                          .Apply(invalid_utf8)),
      "");
}

TEST(EditLimitsTest, RejectsNestingBeyondTheDepthLimit) {
  std::string path;
  for (int i = 0; i < 100; ++i) path += ".child";
  EXPECT_OK(GetValueOrThrow(MakeEdit(GetSampleType(), "set~" + path + ".n~1"))
                .Apply(""));
  EXPECT_THAT(
      GetValueOrThrow(MakeEdit(GetSampleType(), "set~" + path + "~leaf {}"))
          .Apply("")
          .status(),
      Fails(kResourceExhausted, "depth limit"));
}

TEST(EditLimitsTest, RejectsAnOversizedSubstitutionBeforeBuildingIt) {
  const std::string text(100'000, 'a');
  const Edit edit =
      GetValueOrThrow(MakeEdit(GetSampleType(), "sub~name~a~" + text));
  EXPECT_THAT(
      edit.Apply(MakeSampleBytes(GetSampleType(), "name: '" + text + "'"))
          .status(),
      Fails(kResourceExhausted, "10000000000 bytes"));
}

TEST(GeneratedMessageTest, EditsAGeneratedMessageFromAnySchema) {
  for (const Schema& schema :
       {Schema::FromPool(*google::protobuf::DescriptorPool::generated_pool()),
        GetSampleType().schema()}) {
    google::protobuf::DescriptorProto proto;
    proto.add_field()->set_name("id");
    const Type type =
        GetValueOrThrow(schema.FindType("google.protobuf.DescriptorProto"));
    const Path numbers_path =
        GetValueOrThrow(Path::Compile(type, "field[*].number"));
    ASSERT_OK(GetValueOrThrow(Edit::Set(numbers_path, 4)).Apply(proto));
    EXPECT_EQ(proto.field(0).number(), 4);
    EXPECT_EQ(proto.field(0).name(), "id");
  }
}

}  // namespace
}  // namespace dynmsg
