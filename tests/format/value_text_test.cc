#include "dynmsg/format/value_text.h"

#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/status.h"
#include "dynmsg/format/print.h"
#include "dynmsg/message/builder.h"
#include "dynmsg/message/value.h"
#include "dynmsg/source/internal/view_access.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/format/samples.h"
#include "tests/support/files.h"
#include "tests/support/status.h"

namespace dynmsg::test {
namespace {

using absl::StatusCode;
using internal::FieldType;
using internal::ViewAccess;

// Returns the text format of a t.New whose `field` was parsed from `text`.
absl::StatusOr<std::string> SetFieldFromText(
    absl::string_view field, absl::string_view text,
    BytesStyle bytes = BytesStyle::kEscaped) {
  const Type type = GetSampleType("New");
  ABSL_ASSIGN_OR_RETURN(
      const Value value,
      ParseValue(type, *GetValueOrThrow(type.FindField(field)), text,
                 {.bytes = bytes, .whole = true}));
  Builder message(type);
  ABSL_RETURN_IF_ERROR(message.SetField(field, value));
  return PrintTextToString(message);
}

std::string FormatValue(const ValueView& value,
                        const AppendValueOptions& options) {
  std::string text;
  EXPECT_OK(AppendValue(value, options, text));
  return text;
}

struct ValueCase {
  const char* field;
  const char* text;
  const char* expected;  // The message as text, or part of the error.
};

constexpr ValueCase kValidValues[] = {
    {"text", R"( "a\n" )", R"(text: " \"a\\n\" ")"},
    {"i32", "-0x10\n", "i32: -16"},
    {"i32", "010", "i32: 10"},
    {"u64", "1e19", "u64: 10000000000000000000"},
    {"f", "0.33333333333", "f: 0.33333334"},
    {"d", "-Infinity", "d: -inf"},
    {"d", "-nan", "d: -nan"},
    {"flag", "True", "flag: true"},
    {"color", "RED", "color: RED"},
    {"color", "9", "color: 9"},
    {"child", "", "child { }"},
    {"child", "i32: 1 child {}", "child { i32: 1 child { } }"},
    {"child", "{ i32: 1 } # why", "child { i32: 1 }"},
    {"child", R"({"bigNumber": "1"})", "child { big_number: 1 }"},
    {"child", R"("i32": 1)", "child { i32: 1 }"},
    {"span", "1.5s", "span { seconds: 1 nanos: 500000000 }"},
    {"span", R"("2s")", "span { seconds: 2 }"},
    {"span", "{ seconds: 2 }", "span { seconds: 2 }"},
    {"time", "1970-01-01T00:01:00Z", "time { seconds: 60 }"},
    {"mask", "a,bC", R"(mask { paths: "a" paths: "b_c" })"},
    {"boxed", "5", "boxed { value: 5 }"},
    {"boxed_text", "5", R"(boxed_text { value: "5" })"},
    {"boxed_text", "value: 'x'", R"(boxed_text { value: "x" })"},
    {"value", "true", "value { bool_value: true }"},
    {"value", "hello", R"(value { string_value: "hello" })"},
    {"value", "{}", "value { struct_value { } }"},
    {"any", "[a/t.New] { i32: 1 }", "any { [a/t.New] { i32: 1 } }"},
    {"any", R"({"@type": "a/t.New"})", "any { [a/t.New] { } }"},
    {"ints", "[]", ""},
    {"ints", " [1, -2,] ", "ints: 1 ints: -2"},
    {"texts", R"([it's, "b, c", 'd\n', ""])",
     R"(texts: "it\'s" texts: "b, c" texts: "d\n" texts: "")"},
    {"blobs", R"(["\377", \001])", R"(blobs: "\377" blobs: "\001")"},
    {"kids", R"([{i32: 1, text: "],"}, {"i32": 2}])",
     R"(kids { text: "]," i32: 1 } kids { i32: 2 })"},
    {"counts", "{}", ""},
    {"counts", R"({a: 1, "b:": 2})",
     R"(counts { key: "a" value: 1 } counts { key: "b:" value: 2 })"},
    {"counts", R"([{key: "a" value: 1}])", R"(counts { key: "a" value: 1 })"},
    {"counts", R"(key: "a" value: 1)", R"(counts { key: "a" value: 1 })"},
    {"by_id", R"({"-1": {"i32": 1}})", "by_id { key: -1 value { i32: 1 } }"},
};

TEST(ParseValueTest, ParsesByFieldType) {
  for (const ValueCase& test_case : kValidValues) {
    const absl::StatusOr<std::string> text =
        SetFieldFromText(test_case.field, test_case.text);
    EXPECT_EQ(text.value_or(text.status().ToString()), test_case.expected)
        << test_case.text;
  }
}

constexpr ValueCase kInvalidValues[] = {
    {"i32", "", "is not an integer"},
    {"i32", "1.5", "is not an integer"},
    {"i32", "2147483648", "does not fit int32"},
    {"u64", "-1", "does not fit uint64"},
    {"u64", "1e999999999", "does not fit uint64"},
    {"d", "1,5", "without commas"},
    {"f", "1e39", "does not fit float"},
    {"f", "1e-60", "too close to zero"},
    {"flag", "yes", "true or false"},
    {"color", "red", R"(did you mean "RED"?)"},
    {"text", "\xff", "valid UTF-8"},
    {"data", R"(\777)", "C-escaped"},
    {"child", "{ i23: 1 }", R"(column 3: t.New has no field "i23")"},
    {"child", "{ i32: 1", "must end with"},
    {"child", "gone: 1", "reserves the name"},
    {"span", "5m", "a duration"},
    {"ints", "1", "a list: [a, b]"},
    {"ints", "[1,, 2]", "empty item"},
    {"ints", "[1, x]", "element 1: "},
    {"texts", R"(["a" b])", "one string in quotes"},
    {"counts", "{a}", "KEY: VALUE"},
    {"counts", "{a: b}", "key a: "},
};

TEST(ParseValueTest, RejectsInvalidValues) {
  for (const ValueCase& test_case : kInvalidValues) {
    const absl::Status status =
        SetFieldFromText(test_case.field, test_case.text).status();
    EXPECT_THAT(status.message(), testing::HasSubstr(test_case.expected))
        << test_case.text;
    EXPECT_FALSE(IsLossError(status));
  }
}

TEST(ParseValueTest, ParsesOneElementByDefault) {
  const Type type = GetSampleType("New");
  const auto parse_value = [&](absl::string_view field,
                               absl::string_view text) {
    return GetValueOrThrow(
        ParseValue(type, *GetValueOrThrow(type.FindField(field)), text));
  };
  EXPECT_EQ(GetValueOrThrow(parse_value("texts", "[a]").As<std::string>()),
            "[a]");
  EXPECT_EQ(GetValueOrThrow(parse_value("counts", "3").As<int>()), 3);
  EXPECT_OK(ParseMessageValue(GetSampleType("Needy"), "{}"));
  EXPECT_THAT(ParseValue(GetSampleType("New", 7),
                         *GetValueOrThrow(type.FindField("child")), ""),
              Fails(StatusCode::kInvalidArgument, ""));
}

TEST(AppendValueTest, BytesRoundTripInEachStyle) {
  const std::string bytes =
      "é\"\\\x01"
      "7\xff";
  const ValueView value =
      ViewAccess::MakeScalar(FieldType::TYPE_BYTES, {.bytes = bytes});
  const struct {
    const char* style;
    std::string text;
  } cases[] = {{"escaped", R"(é\"\\\0017\377)"},
               {"raw", bytes},
               {"hex", "c3a9225c0137ff"},
               {"base64", "w6kiXAE3/w=="}};
  for (const auto& test_case : cases) {
    const BytesStyle style = GetValueOrThrow(ParseBytesStyle(test_case.style));
    EXPECT_EQ(FormatValue(value, {.bytes = style}), test_case.text);
    EXPECT_EQ(
        GetValueOrThrow(GetValueOrThrow(ParseScalarValue(FieldType::TYPE_BYTES,
                                                         test_case.text, style))
                            .As<std::string>()),
        bytes);
  }
}

TEST(AppendValueTest, EscapesStringsOnlyForATerminalOrAsLiterals) {
  const absl::string_view text = "é\"\n\x1b\xc2\x9b\x9b";
  const ValueView value =
      ViewAccess::MakeScalar(FieldType::TYPE_STRING, {.bytes = text});
  EXPECT_EQ(FormatValue(value, {}), text);
  EXPECT_EQ(FormatValue(value, {.escape_controls = true}),
            R"(é"\n\033\302\233\233)");
  std::string literal;
  EXPECT_OK(AppendLiteral(value, literal));
  EXPECT_EQ(literal, R"("é\"\n\033\302\233\233")");
  EXPECT_TRUE(IsLossError(PrintJson(value, {}, literal)));
}

TEST(AppendValueTest, PrintsAMessageOnOneLine) {
  const Type type = GetSampleType("New");
  const std::string bytes = DecodeHex("1001 5200 a00607");
  const ValueView value(MessageView(type, bytes));
  EXPECT_EQ(FormatValue(value, {}), "i32: 1 child { } 100: 7");
  std::string literals;
  EXPECT_OK(AppendLiteral(value, literals));
  EXPECT_OK(AppendLiteral(ValueView(MessageView(type, "")), literals));
  EXPECT_THAT(AppendLiteral(ValueView(MessageView(type, "\x10")), literals),
              Fails(StatusCode::kDataLoss, "byte"));
  EXPECT_EQ(literals, "{ i32: 1 child { } 100: 7 }{ }");
}

}  // namespace
}  // namespace dynmsg::test
