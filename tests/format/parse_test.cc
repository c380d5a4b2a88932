#include "dynmsg/format/parse.h"

#include <sys/mman.h>

#include <cstddef>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/format/format.h"
#include "dynmsg/message/builder.h"
#include "dynmsg/message/message.h"
#include "gmock/gmock.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/descriptor.pb.h"
#include "gtest/gtest.h"
#include "tests/format/samples.h"
#include "tests/support/files.h"
#include "tests/support/schemas.h"
#include "tests/support/status.h"

namespace dynmsg::test {
namespace {

using absl::StatusCode;

constexpr Format kText = Format::kText;
constexpr Format kJson = Format::kJson;
constexpr StatusCode kLimitExceeded = StatusCode::kResourceExhausted;

struct ParseCase {
  Format format;
  const char* type;
  const char* input;
  const char* expected;  // Part of the error, or the message as text.
};

constexpr ParseCase kValidCases[] = {
    {kText, "New", "\xEF\xBB\xBFi32: 1 # c\r\nflag: t\r\n",
     "i32: 1 flag: true"},
    {kText, "New", "i32: 1\rflag: true\r", "i32: 1 flag: true"},
    {kText, "New", "child: <i32: 0x10;>, ints: [1, - 2] kids [{}] texts: []",
     "child { i32: 16 } kids { } ints: 1 ints: -2"},
    {kText, "New", R"(text: "\303" '\251' "\u00e9" f: 0e-50f)",
     R"(text: "éé")"},
    {kText, "New", R"(counts {key: "a" value: 1} counts {key: "a" value: 2})",
     R"(counts { key: "a" value: 2 })"},
    {kText, "Old", "part { n: 1 } [ t . extra ]: 2",
     "Part { n: 1 } [t.extra]: 2"},
    {kJson, "New", "\xEF\xBB\xBF{\r\n\"i32\": 1\r\n}", "i32: 1"},
    {kJson, "New", R"({"big_number": 9007199254740993, "i32": "1.50e2"})",
     "i32: 150 big_number: 9007199254740993"},
    {kJson, "New", R"({"t\u0065xt": "\ud83d\ude00\/", "data": "-_8"})",
     R"(text: "😀/" data: "\373\377")"},
    {kJson, "New", R"({"value": 1152921504606846976})",
     "value { number_value: 1.152921504606847e+18 }"},
    {kJson, "New", R"({"value": -1152921504606847000})",
     "value { number_value: -1.152921504606847e+18 }"},
    {kJson, "New", R"({"ints": null, "ratio": null, "label": ""})",
     R"(label: "")"},
    {kJson, "Any", R"({"kids": [{"text": "@type"}], "@type": "a/t.New"})",
     R"([a/t.New] { kids { text: "@type" } })"},
    {kJson, "Timestamp", R"("1970-01-01T01:00:01+01:00")", "seconds: 1"},
};

TEST(ParseTest, AcceptsSyntaxVariants) {
  for (const ParseCase& test_case : kValidCases) {
    SCOPED_TRACE(test_case.input);
    const Type type = GetSampleType(test_case.type);
    const Message message =
        GetValueOrThrow(ParseMessage(type, test_case.format, test_case.input));
    EXPECT_EQ(GetValueOrThrow(PrintTextToString(message)), test_case.expected);
    EXPECT_EQ(
        GetValueOrThrow(ParseBuilder(type, test_case.format, test_case.input))
            .BuildPartial(),
        message);
    EXPECT_EQ(
        GetValueOrThrow(ParseToBinary(type, test_case.format, test_case.input)),
        GetValueOrThrow(
            GetValueOrThrow(ParseText(type, test_case.expected)).Serialize()));
  }
}

constexpr ParseCase kInvalidCases[] = {
    {kText, "New", "kids {}\nkids {\n\tcolr: RED }",
     R"(line 3, column 2, in kids[1]: t.New has no field "colr"; did you mean "color"?)"},
    {kText, "New", "color: REDD", R"(did you mean "RED"?)"},
    {kText, "New", "text: 'é'\tints: [1,\t99999999999]",
     "column 21, in ints[1]: integer out of range"},
    {kText, "New", "child {} child { i32: 1 }", "in child: non-repeated"},
    {kText, "New", "flag: yes i32: 1", "in flag: expected true or false"},
    {kText, "New", "i32: 1 i32: 2", "multiple times"},
    {kText, "New", "child { i32: 1", "found the end of the input"},
    {kText, "New", "text: bare", "expected a string in quotes"},
    {kText, "New", "100: 7", "printed by number cannot be read back"},
    {kText, "New", R"(data: "\777")", R"(the escape at \777)"},
    {kText, "New", R"(data: "\ud800")", "is not a byte or a character"},
    {kText, "New", R"(text: "a\")", "does not end"},
    {kText, "New", R"(text: "\377")", "in text: the string is not valid UTF-8"},
    {kText, "Any", R"([a/t.New] { text: "\377" })", "in (t.New).text: "},
    {kText, "Any", "[a/t.Nope] {}", "no type for the URL"},
    {kText, "Old", "closed: 9", "in closed"},
    {kText, "Old", "[t.exra]: 1", R"(did you mean "[t.extra]"?)"},
    {kText, "New", "# comment\ri32: 1\r", "bare carriage return"},
    {kText, "New", "\xFF\xFEi", "UTF-16"},
    {kText, "New", "text: \"caf\xE9\"", "column 11: this byte is not UTF-8"},
    {kText, "New", "\x1b[31m", R"(found "\033")"},
    {kJson, "New", "", "found the end of the input"},
    {kJson, "New", "{}\n{}",
     "line 2, column 1: expected the end of one message"},
    {kJson, "New", R"({"i32": 1,})", "another item after the comma"},
    {kJson, "New", "// why\n{}", "JSON has no comments"},
    {kJson, "New", R"({"d": NaN})", "without quotes; JSON needs them"},
    {kJson, "New", R"({"text": "\ud800"})", "bad escape"},
    {kJson, "New", R"({"i32": 1, "i32": 2})", "given twice"},
    {kJson, "New", R"({"d": 1, "d": 2})", "given twice"},
    {kJson, "New", R"({"bigNumber": 1, "big_number": 2})", "given twice"},
    {kJson, "New", R"({"ratio": 1, "label": ""})", "the oneof choice"},
    {kJson, "New", R"({"counts": {"a": 1, "\u0061": 2}})", "given twice"},
    {kJson, "New", R"({"byId": {"1": {}, "01": {}}})",
     R"("01" is not a plain decimal number)"},
    {kJson, "New", R"({"ints": [1, null]})", "in ints[1]: expected a number"},
    {kJson, "New", R"({"counts": {"a": null}})", R"(in counts["a"]: expected)"},
    {kJson, "New", R"({"byId": {"1": null}})", "in by_id[1]: expected"},
    {kJson, "New", R"({"u64": 9007199254740993.0})", "would be rounded"},
    {kJson, "New", R"({"i32": 1.0000000000000000001})", "not an integer"},
    {kJson, "New", R"({"i32": 2147483648})", "does not fit int32"},
    {kJson, "New", R"({"f": 1e50})", "does not fit float"},
    {kJson, "New", R"({"d": "1e999"})", "does not fit double"},
    {kJson, "New", R"({"data": "a b"})", "base64"},
    {kJson, "Old", R"({"closed": 9})",
     "the closed enum t.Closed has no value 9"},
    {kJson, "New", R"({"time": "2026-02-30T00:00:00Z"})", "in time: expected"},
    {kJson, "New", R"({"time": "0001-01-01T00:00:00+01:00"})",
     "expected a time"},
    {kJson, "New", R"({"span": "5m"})", "expected a duration"},
    {kJson, "New", R"({"mask": "a,,b"})", "expected camelCase"},
    {kJson, "Any", R"({"i32": 1})", R"(no "@type")"},
    {kJson, "Any", R"({"@type": "a/t.Nope"})", "no type for the URL"},
    // An empty Any needs libprotobuf's legacy mode, which would accept these.
    {kJson, "New", R"({"any": {}, "ints": 1})", R"(expected "[")"},
    {kJson, "New", R"({"any": {}, "ints": [[1]]})", "expected a number"},
    {kJson, "New", R"({"any": {}, "flag": "true"})", "expected true or false"},
    {kJson, "New", R"({"any": {}, "span": {}})", "expected a duration"},
    {kJson, "New", R"({"any": {}, "mask": "a_b"})", "expected camelCase"},
    {kJson, "New", R"({"any": {}, 'i32': 1})", "double quotes"},
};

TEST(ParseTest, ReportsLocationAndCauseWithoutLogging) {
  GetSampleType("Old");  // Compiling it warns of its clashing names.
  testing::internal::CaptureStderr();
  for (const ParseCase& test_case : kInvalidCases) {
    EXPECT_THAT(ParseMessage(GetSampleType(test_case.type), test_case.format,
                             test_case.input),
                Fails(StatusCode::kInvalidArgument, test_case.expected))
        << test_case.input;
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

constexpr ParseCase kLossyCases[] = {
    {kText, "New", "gone { b: [2, 3] a: 'b' } i32: 1", "i32: 1"},
    {kText, "New", "f: 1e50", "f: inf"},
    {kText, "New", "f: 1e-50f", ""},
    {kJson, "New", R"({"d": 1e-999})", ""},
    {kJson, "New", R"({"value": 9007199254740993})",
     "value { number_value: 9.007199254740992e+15 }"},
    {kText, "New", "d: -1e999", "d: -inf"},
    {kJson, "New", R"({"nope": [{"a": null}], "i32": 1})", "i32: 1"},
    {kJson, "New", R"({"color": "BLUE"})", ""},
};

TEST(ParseTest, DropsInputOnlyIfLossy) {
  for (const ParseCase& test_case : kLossyCases) {
    const Type type = GetSampleType(test_case.type);
    EXPECT_TRUE(IsLossError(
        ParseMessage(type, test_case.format, test_case.input).status()))
        << test_case.input;
    EXPECT_EQ(GetValueOrThrow(PrintTextToString(GetValueOrThrow(ParseMessage(
                  type, test_case.format, test_case.input, {.lossy = true})))),
              test_case.expected);
  }
}

TEST(ParseTest, ChecksRequiredFieldsUnlessPartial) {
  const Type type = GetSampleType("Old");
  const std::string bytes = DecodeHex("4200");
  for (const ParseCase& test_case :
       {ParseCase{kText, "", "needy {}", ""},
        ParseCase{kJson, "", R"({"needy": {}})", ""}}) {
    EXPECT_THAT(ParseToBinary(type, test_case.format, test_case.input),
                Fails(StatusCode::kFailedPrecondition, "needy.id"));
    EXPECT_EQ(GetValueOrThrow(ParseToBinary(
                  type, test_case.format, test_case.input, {.partial = true})),
              bytes);
  }
  EXPECT_THAT(ParseToBinary(type, Format::kBinary, bytes),
              Fails(StatusCode::kFailedPrecondition, "needy.id"));
}

TEST(ParseTest, RejectsInvalidTagWithinBinary) {
  for (const char* hex : {"1001 00 1002", "1001 0c 1002"}) {
    EXPECT_THAT(
        ParseMessage(GetSampleType("New"), Format::kBinary, DecodeHex(hex)),
        Fails(StatusCode::kDataLoss, "byte 2"));
  }
}

// A syntax that nests a t.New message `levels` deep within another.
struct NestingCase {
  int levels;
  const char* text_open;
  const char* text_close;
  const char* json_open;
  const char* json_close;
};

constexpr NestingCase kNestingCases[] = {
    {1, "child { ", " }", R"({"child":)", "}"},
    {1, "kids { } kids { ", " }", R"({"kids":[{},)", "]}"},
    {2, "by_id { key: 1 value { } } by_id { key: 2 value { ", " } }",
     R"({"byId":{"1":{},"2":)", "}}"},
    {4, "any { [a/t.New] { kids { child { ", " } } } }",
     R"({"any":{"@type":"a/t.New","kids":[{"child":)", "}]}}"},
};

TEST(ParseTest, HasOneDepthLimitForAllFormats) {
  for (const int limit : {100, 300}) {
    const Type type = GetSampleType("New", limit);
    for (const NestingCase& nesting : kNestingCases) {
      SCOPED_TRACE(nesting.text_open);
      const auto text = [&](int count) {
        return NestText(nesting.text_open, "i32: 1", nesting.text_close, count);
      };
      const auto json = [&](int count) {
        return NestText(nesting.json_open, R"({"i32":1})", nesting.json_close,
                        count);
      };
      const int max_count = limit / nesting.levels;
      const std::string bytes =
          GetValueOrThrow(ParseToBinary(type, kJson, json(max_count)));
      EXPECT_EQ(GetValueOrThrow(ParseToBinary(type, kText, text(max_count))),
                bytes);
      EXPECT_OK(Message::ParseFrom(type, bytes));
      EXPECT_EQ(GetValueOrThrow(PrintTextToString({type, bytes})),
                text(max_count));
      EXPECT_EQ(GetValueOrThrow(PrintJsonToString({type, bytes})),
                json(max_count));
      for (const int count : {max_count + 1, 20000}) {
        EXPECT_THAT(ParseText(type, text(count)),
                    Fails(kLimitExceeded, "depth limit"));
      }
      EXPECT_THAT(ParseJson(type, json(max_count + 1)),
                  Fails(kLimitExceeded, "depth limit"));
      const Type shallower = GetSampleType("New", limit - 1);
      EXPECT_THAT(PrintJsonToString({shallower, bytes}),
                  Fails(kLimitExceeded, "depth limit"));
      EXPECT_THAT(PrintTextToString({shallower, bytes}),
                  Fails(kLimitExceeded, "depth limit"));
    }
  }
}

TEST(ParseTest, LimitsDepthInValuesAndSkippedFields) {
  const Type value = GetSampleType("Value");
  const std::string bytes =
      GetValueOrThrow(ParseToBinary(value, kJson, NestText("[", "1", "]", 50)));
  EXPECT_OK(Message::ParseFrom(value, bytes));
  EXPECT_THAT(ParseJson(value, NestText("[", "", "]", 51)),
              Fails(kLimitExceeded, "depth"));

  const std::string deep =
      absl::StrCat(R"({"@type":"a/google.protobuf.Value",)", R"("value":)",
                   NestText(R"([1,{"k":)", "null", "}]", 95), "}");
  EXPECT_EQ(GetValueOrThrow(PrintJsonToString(
                GetValueOrThrow(ParseJson(GetSampleType("Any", 500), deep)))),
            deep);

  const Type type = GetSampleType("New");
  EXPECT_THAT(
      ParseText(type, NestText("gone {", "", "}", 20000), {.lossy = true}),
      Fails(kLimitExceeded, "depth"));
  EXPECT_THAT(
      ParseJson(type, NestText("{\"x\":", "1", "}", 20000), {.lossy = true}),
      Fails(kLimitExceeded, "depth"));
}

TEST(ParseTest, RejectsOversizedInputWithoutReading) {
  const size_t size = (size_t{4} << 30) + 2;
  void* const pages = mmap(nullptr, size, PROT_READ,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  ASSERT_NE(pages, MAP_FAILED);
  const absl::string_view huge(static_cast<const char*>(pages), size);
  const Type type = GetSampleType("New");
  for (const Format format : {Format::kBinary, kText, kJson}) {
    EXPECT_THAT(ParseMessage(type, format, huge),
                Fails(kLimitExceeded, "size limit"));
  }
  EXPECT_THAT(PrintJsonToString({type, huge}),
              Fails(kLimitExceeded, "size limit"));
  munmap(pages, size);
}

TEST(ParseTest, HandlesMismatchedWellKnownType) {
  google::protobuf::DescriptorPool pool;
  ASSERT_NE(pool.BuildFile(ParseProtoFiles({{"fake.proto", R"(
              syntax = "proto3";
              package google.protobuf;
              message Timestamp { string when = 3; }
              message Any { repeated string type_url = 1; bytes value = 2; }
            )"}})
                               .file(0)),
            nullptr);
  const Schema schema = Schema::FromPool(pool);
  const Type time =
      GetValueOrThrow(schema.FindType("google.protobuf.Timestamp"));
  EXPECT_THAT(ParseJson(time, R"("1970-01-01T00:00:00Z")"),
              Fails(StatusCode::kInvalidArgument, "not the well-known type"));
  EXPECT_EQ(GetValueOrThrow(PrintJsonToString(
                GetValueOrThrow(ParseText(time, "when: 'x'")))),
            R"({"when":"x"})");
  EXPECT_THAT(ParseText(GetValueOrThrow(schema.FindType("google.protobuf.Any")),
                        "[a/google.protobuf.Timestamp] {}"),
              Fails(StatusCode::kInvalidArgument, "has no extension"));
}

}  // namespace
}  // namespace dynmsg::test
