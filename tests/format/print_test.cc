#include "dynmsg/format/print.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/format/loss.h"
#include "dynmsg/format/parse.h"
#include "dynmsg/message/builder.h"
#include "dynmsg/message/message.h"
#include "dynmsg/wire/internal/record.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/format/samples.h"
#include "tests/support/files.h"
#include "tests/support/status.h"

namespace dynmsg::test {
namespace {

using absl::StatusCode;
using testing::HasSubstr;

MATCHER_P(FailsWithLoss, text, "") {
  *result_listener << arg.status();
  return IsLossError(arg.status()) &&
         testing::Value(arg.status().message(), HasSubstr(text));
}

// One message, and the exact output of each printer.
struct PrintCase {
  const char* type;
  const char* text;
  const char* json;
};

constexpr PrintCase kPrintCases[] = {
    {"New", "", "{}"},
    {"New", "i32: -2147483648 big_number: -9223372036854775808",
     R"({"i32":-2147483648,"bigNumber":"-9223372036854775808"})"},
    {"New", "u64: 18446744073709551615 flag: true color: GREEN",
     R"({"u64":"18446744073709551615","flag":true,"color":"GREEN"})"},
    {"New", "color: 7", R"({"color":7})"},
    {"New", "f: 0.1 d: 100000", R"({"f":0.1,"d":100000})"},
    {"New", "f: -0 d: 5e-324", R"({"f":-0,"d":5e-324})"},
    {"New", "f: 3.4028235e+38 d: 1e+20", R"({"f":3.4028235e+38,"d":1e+20})"},
    {"New", "f: 7.03853069e-26", R"({"f":7.03853069e-26})"},
    {"New", "f: -inf d: nan", R"({"f":"-Infinity","d":"NaN"})"},
    {"New", R"(text: "é😀 \"q\" \'\\\n\033[0m\177\302\233")",
     R"({"text":"é😀 \"q\" '\\\n\u001b[0m\u007f\u009b"})"},
    {"New", R"(data: "\303\251\377" blobs: "é" blobs: "")",
     R"({"data":"w6n/","blobs":["w6k=",""]})"},
    {"New", "child { } kids { i32: 1 } kids { } ints: 1 ints: -2",
     R"({"child":{},"kids":[{"i32":1},{}],"ints":[1,-2]})"},
    {"New", R"(counts { key: "" value: 0 } counts { key: "b" value: 2 })",
     R"({"counts":{"":0,"b":2}})"},
    {"New", "by_id { key: -1 value { } } by_id { key: 3 value { i32: 1 } }",
     R"({"byId":{"-1":{},"3":{"i32":1}}})"},
    {"New", "ratio: 0", R"({"ratio":0})"},
    {"New", "any { }", R"({"any":{}})"},
    {"New", "any { [type.googleapis.com/t.New] { i32: 1 } }",
     R"({"any":{"@type":"type.googleapis.com/t.New","i32":1}})"},
    {"Any", "[example.com/a/google.protobuf.Duration] { seconds: 1 }",
     R"({"@type":"example.com/a/google.protobuf.Duration","value":"1s"})"},
    {"Any", R"(type_url: "https://x/t.New" value: "\020\001")",
     R"({"@type":"https://x/t.New","i32":1})"},
    {"Timestamp", "seconds: -62135596800", R"("0001-01-01T00:00:00Z")"},
    {"Timestamp", "seconds: 951782400 nanos: 1000",
     R"("2000-02-29T00:00:00.000001Z")"},
    {"Duration", "nanos: -500000000", R"("-0.500s")"},
    {"FieldMask", R"(paths: "a.b_c" paths: "d")", R"("a.bC,d")"},
    {"New", "value { null_value: NULL_VALUE } object { } boxed { }",
     R"({"value":null,"object":{},"boxed":"0"})"},
    {"Struct",
     R"(fields { key: "k" value { list_value { values { bool_value: false } )"
     R"(values { number_value: 1.5 } values { string_value: "" } } } })",
     R"({"k":[false,1.5,""]})"},
    {"New", "nulls { key: true value: NULL_VALUE }",
     R"({"nulls":{"true":null}})"},
    {"Small", R"(odd: "x")", R"({"o\"d\nd":"x"})"},
    {"Old", "closed: TWO Part { n: 1 } [t.extra]: 5",
     R"({"closed":"TWO","part":{"n":1},"[t.extra]":5})"},
    {"Old", "set { [t.Member] { n: 1 } }",
     R"({"set":{"[t.Member.member]":{"n":1}}})"},
    {"Old", R"(secret: "shown" needy { })", R"({"secret":"shown","needy":{}})"},
};

TEST(RoundTripTest, ParsedAndSerializedMessagesPrintIdentically) {
  for (const PrintCase& test_case : kPrintCases) {
    SCOPED_TRACE(test_case.text);
    const Type type = GetSampleType(test_case.type);
    const auto parsed = ParseText(type, test_case.text, {.partial = true});
    const auto bytes =
        ParseToBinary(type, Format::kJson, test_case.json, {.partial = true});
    EXPECT_OK(parsed);
    EXPECT_OK(bytes);
    if (!parsed.ok() || !bytes.ok()) continue;
    EXPECT_EQ(*bytes, GetValueOrThrow(parsed->Serialize()));
    for (const MessageView view : {MessageView(*parsed), {type, *bytes}}) {
      EXPECT_EQ(GetValueOrThrow(PrintTextToString(view)), test_case.text);
      EXPECT_EQ(GetValueOrThrow(PrintJsonToString(view)), test_case.json);
    }
  }
}

TEST(RoundTripTest, RandomFloatsRoundTrip) {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed)
  const Type type = GetSampleType("New");
  for (int i = 0; i < 1000; ++i) {
    // One clear bit of the exponent rules out NaN.
    const uint64_t bits = random() & ~(uint64_t{1} << 52 | uint64_t{1} << 23);
    std::string bytes = DecodeHex("2d");
    internal::AppendRaw(internal::WireType::kFixed32, bits, bytes);
    bytes += DecodeHex("31");
    internal::AppendRaw(internal::WireType::kFixed64, bits, bytes);
    const std::string text = GetValueOrThrow(PrintTextToString({type, bytes}));
    const std::string json = GetValueOrThrow(PrintJsonToString({type, bytes}));
    EXPECT_EQ(GetValueOrThrow(ParseToBinary(type, Format::kText, text)), bytes)
        << text;
    EXPECT_EQ(GetValueOrThrow(ParseToBinary(type, Format::kJson, json)), bytes)
        << json;
  }
}

TEST(RoundTripTest, IntegersOfEveryLengthAreDecimal) {
  std::mt19937_64 random(2);  // NOLINT(bugprone-random-generator-seed)
  Builder message(GetSampleType("New"));
  for (uint64_t power = 1; power <= UINT64_MAX / 10; power *= 10) {
    for (const uint64_t number :
         {power, power * 10 - 1, power + random() % power}) {
      ASSERT_OK(message.SetField("u64", number));
      EXPECT_EQ(GetValueOrThrow(PrintTextToString(message)),
                absl::StrCat("u64: ", number));
    }
  }
}

TEST(RoundTripTest, EscapesCharacterAtEveryOffset) {
  const Type type = GetSampleType("New");
  const auto expect_escaped = [&](size_t before, size_t after) {
    const std::string left(before, 'a');
    const std::string right(after, 'b');
    Builder message(type);
    ASSERT_OK(message.SetField("text", absl::StrCat(left, "\xC2\x9B", right)));
    EXPECT_EQ(GetValueOrThrow(PrintJsonToString(message)),
              absl::StrCat(R"({"text":")", left, "\\u009b", right, "\"}"));
    ASSERT_OK(message.SetField("text", absl::StrCat(left, "\"", right)));
    EXPECT_EQ(GetValueOrThrow(PrintTextToString(message)),
              absl::StrCat("text: \"", left, "\\\"", right, "\""));
  };
  for (size_t before = 0; before < 36; ++before) {
    for (size_t after = 0; after < 20; ++after) expect_escaped(before, after);
  }
  for (size_t before = 1530; before < 1540; ++before) {
    expect_escaped(before, 40000);
  }
}

TEST(PrintJsonTest, AppliesOptions) {
  const Type type = GetSampleType("New");
  const std::string bytes = EncodeWithLibprotobuf(
      type, "big_number: 9007199254740993 color: RED child {} ints: 1");
  EXPECT_EQ(
      GetValueOrThrow(
          PrintJsonToString({type, bytes}, {.proto_names = true,
                                            .int64_as_numbers = true,
                                            .enums_as_numbers = true})),
      R"({"big_number":9007199254740993,"color":1,"child":{},"ints":[1]})");
  EXPECT_EQ(GetValueOrThrow(PrintJsonToString({type, bytes}, {.indent = "\t"})),
            "{\n\t\"bigNumber\": \"9007199254740993\",\n\t\"color\": \"RED\",\n"
            "\t\"child\": {},\n\t\"ints\": [\n\t\t1\n\t]\n}");
  EXPECT_EQ(GetValueOrThrow(
                PrintJsonToString({type, DecodeHex("1001")}, {.color = true})),
            "{\x1b[34m\"i32\":\x1b[0m\x1b[36m1\x1b[0m}");
  // An encoded zero and an empty packed list are defaults like the others.
  EXPECT_EQ(GetValueOrThrow(PrintJsonToString(
                {GetSampleType("Small"), DecodeHex("0800 1a00 2a0178")},
                {.proto_names = true, .defaults = true})),
            R"({"number":0,"list":[],"pairs":{},"odd":"x","color":"NONE"})");
}

TEST(PrintTextTest, MatchesProtocFormatting) {
  const Type type = GetSampleType("New");
  const std::string bytes =
      EncodeWithLibprotobuf(type, "i32: 1 child { kids {} }") +
      DecodeHex("a00607 ad0601000000 b206020801 ba0601ff");
  EXPECT_EQ(
      GetValueOrThrow(PrintTextToString({type, bytes}, {.show_unknown = true})),
      "i32: 1\nchild {\n  kids {\n  }\n}\n100: 7\n101: 0x00000001\n"
      "102 {\n  1: 1\n}\n103: \"\\377\"\n");
  EXPECT_EQ(GetValueOrThrow(PrintTextToString(
                {type, bytes}, {.margin = " ", .indent = "\t", .lossy = true})),
            " i32: 1\n child {\n \tkids {\n \t}\n }\n");
}

TEST(PrintTest, MergesDuplicateRecordsLikeParser) {
  const Type type = GetSampleType("New");
  const std::string bytes =
      EncodeWithLibprotobuf(
          type, R"(counts { key: "b" } ints: 1 child { i32: 1 } ratio: 1)") +
      EncodeWithLibprotobuf(
          type, R"(counts { key: "b" value: 2 } counts { key: "a" })") +
      EncodeWithLibprotobuf(type, R"(ints: 2 child { flag: true } label: "x")");
  EXPECT_EQ(GetValueOrThrow(PrintJsonToString({type, bytes})),
            R"({"child":{"i32":1,"flag":true},"ints":[1,2],)"
            R"("counts":{"a":0,"b":2},"label":"x"})");
}

TEST(PrintTest, MatchesParserForAnyRecordOrder) {
  const Type type = GetSampleType("New");
  std::vector<std::string> records = {DecodeHex("1000"), DecodeHex("6005"),
                                      DecodeHex("6200"), DecodeHex("a00607")};
  for (const PrintCase& test_case : kPrintCases) {
    if (test_case.type != absl::string_view("New")) continue;
    records.push_back(
        GetValueOrThrow(ParseToBinary(type, Format::kText, test_case.text)));
  }
  records.push_back(EncodeWithLibprotobuf(type, "label: 'x'"));
  std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed)
  for (int i = 0; i < 2000; ++i) {
    std::string bytes;
    for (int n = 0; n <= i % 4; ++n) {
      bytes += records[random() % records.size()];
    }
    const Message parsed = GetValueOrThrow(Message::ParseFrom(type, bytes));
    const JsonOptions json = {.defaults = i % 2 == 0, .lossy = true};
    const TextOptions text = {.show_unknown = true};
    ASSERT_EQ(GetValueOrThrow(PrintJsonToString({type, bytes}, json)),
              GetValueOrThrow(PrintJsonToString(parsed, json)));
    ASSERT_EQ(GetValueOrThrow(PrintTextToString({type, bytes}, text)),
              GetValueOrThrow(PrintTextToString(parsed, text)));
  }
}

// Bytes that JSON cannot represent.
struct LossCase {
  const char* type;
  const char* hex;
  const char* error;
  const char* lossy_json;
  const char* text;  // Null if text cannot represent them either.
};

constexpr LossCase kLossCases[] = {
    {"New", "5a00 5a03a00607", "kids[1].#100: ", R"({"kids":[{},{}]})",
     nullptr},
    {"New", "1201 00", "wrong wire type for i32", "{}", nullptr},
    {"Old", "1009", "the value 9 of closed", "{}", nullptr},
    {"Old", "1a020109", "the value 9 of many", R"({"many":["ONE"]})", nullptr},
    {"New", "7205 0a016b 1801", R"(counts["k"]: )", R"({"counts":{"k":0}})",
     nullptr},
    {"Old", "4a04 0b1a000c", "set: ", R"({"set":{}})", nullptr},
    {"New", "2d 0100c07f", "f: ", R"({"f":"NaN"})", nullptr},
    {"Any", "0a07612f742e4e6577 1203a00607",
     "(t.New).#100: ", R"({"@type":"a/t.New"})", nullptr},
    {"Timestamp", "1801", "#3: ", R"("1970-01-01T00:00:00Z")", nullptr},
    {"New", "2d 0000c0ff", "sign or payload", R"({"f":"NaN"})", "f: -nan"},
    {"Old", "0a0261ff",
     "text: JSON cannot represent a string that is not valid",
     R"({"text":"a�"})", R"(text: "a\377")"},
    {"Old", "2801 3002", "fooBar: ", R"({"fooBar":1})", "foo_bar: 1 fooBar: 2"},
    {"Any", "0a03612f62 120178", R"("a/b", which the schema lacks)",
     R"({"@type":"a/b"})", R"(type_url: "a/b" value: "x")"},
    {"Any", "0a07612f742e4e6577 120110",
     "(t.New): JSON cannot represent a corrupt", R"({"@type":"a/t.New"})",
     R"(type_url: "a/t.New" value: "\020")"},
    {"New", "b20100", "value: ", R"({"value":null})", "value { }"},
};

TEST(PrintTest, ReportsEachLossWithFieldPath) {
  for (const LossCase& test_case : kLossCases) {
    SCOPED_TRACE(test_case.hex);
    const std::string bytes = DecodeHex(test_case.hex);
    const MessageView view(GetSampleType(test_case.type), bytes);
    EXPECT_THAT(PrintJsonToString(view), FailsWithLoss(test_case.error));
    EXPECT_EQ(GetValueOrThrow(PrintJsonToString(view, {.lossy = true})),
              test_case.lossy_json);
    EXPECT_OK(PrintTextToString(view, {.lossy = true}));
    if (test_case.text == nullptr) {
      EXPECT_THAT(PrintTextToString(view), FailsWithLoss(test_case.error));
    } else {
      EXPECT_EQ(GetValueOrThrow(PrintTextToString(view)), test_case.text);
      EXPECT_EQ(GetValueOrThrow(ParseText(view.type(), test_case.text)),
                GetValueOrThrow(Message::CopyOf(view)));
    }
  }
}

TEST(PrintJsonTest, RejectsValuesOutsideJsonMapping) {
  const Type type = GetSampleType("New");
  for (const char* text :
       {"value { number_value: inf }", "value { null_value: 1 }",
        "time { seconds: 253402300800 }", "time { nanos: -1 }",
        "span { seconds: 1 nanos: -1 }", R"(mask { paths: "aB" })",
        R"(mask { paths: "" })", R"(mask { paths: "a,b" })"}) {
    const Message message = GetValueOrThrow(ParseText(type, text));
    EXPECT_THAT(PrintJsonToString(message, {.lossy = true}),
                Fails(StatusCode::kOutOfRange, ": JSON has no form for"));
    EXPECT_EQ(GetValueOrThrow(PrintTextToString(message)), text);
  }
}

TEST(PrintTest, ReportsUnknownFieldsOfParsedMessages) {
  const Message message = GetValueOrThrow(
      Message::ParseFrom(GetSampleType("New"), DecodeHex("5203a00607")));
  EXPECT_THAT(PrintJsonToString(message), FailsWithLoss("child.#100: "));
  EXPECT_THAT(PrintTextToString(message), FailsWithLoss("child.#100: "));
}

TEST(PrintTest, MalformedInputLeavesOutputUnchanged) {
  const Type type = GetSampleType("New");
  for (const char* hex : {"5203 0a01ff", "5202 0a05", "5201 00", "5201 0c"}) {
    const std::string bytes =
        EncodeWithLibprotobuf(type, "i32: 1") + DecodeHex(hex);
    std::string out = "kept";
    EXPECT_THAT(PrintJson({type, bytes}, {.lossy = true}, out),
                Fails(StatusCode::kDataLoss, "in child"));
    EXPECT_THAT(PrintText({type, bytes}, {.lossy = true}, out),
                Fails(StatusCode::kDataLoss, "in child"));
    EXPECT_EQ(out, "kept");
  }
}

TEST(PrintTest, CountsAnyPayloadsAndUnknownGroupsInDepth) {
  const Type any = GetSampleType("Any");
  std::string bytes;
  for (int levels = 1; levels <= 101; ++levels) {
    std::string outer;
    internal::AppendPayloadRecord(0x0A, "a/google.protobuf.Any", outer);
    internal::AppendPayloadRecord(0x12, bytes, outer);
    bytes = outer;
    if (levels < 100) continue;
    const auto code =
        levels == 100 ? StatusCode::kOk : StatusCode::kResourceExhausted;
    EXPECT_EQ(PrintJsonToString({any, bytes}).status().code(), code);
    EXPECT_EQ(PrintTextToString({any, bytes}).status().code(), code);
  }
  const std::string groups = NestText("\x1b", "", "\x1c", 101);
  EXPECT_THAT(PrintTextToString({any, groups}, {.show_unknown = true}),
              Fails(StatusCode::kResourceExhausted, "depth limit of 100"));
}

TEST(PrintTest, WritesBoundedChunksUntilSinkFails) {
  Builder message(GetSampleType("New"));
  ASSERT_OK(message.SetField("data", std::string(1 << 20, '\xff')));
  size_t total_size = 0;
  size_t max_chunk_size = 0;
  EXPECT_OK(PrintText(message, {}, [&](absl::string_view chunk) {
    total_size += chunk.size();
    max_chunk_size = std::max(max_chunk_size, chunk.size());
    return absl::OkStatus();
  }));
  EXPECT_EQ(total_size, (4U << 20) + 9);
  EXPECT_LE(max_chunk_size, 1U << 16);

  int call_count = 0;
  const absl::Status status = PrintJson(message, {}, [&](absl::string_view) {
    ++call_count;
    return absl::UnavailableError("disk full");
  });
  EXPECT_THAT(status.message(), HasSubstr("disk full"));
  EXPECT_EQ(call_count, 1);
}

}  // namespace
}  // namespace dynmsg::test
