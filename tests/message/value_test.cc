#include "dynmsg/message/value.h"

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/message/builder.h"
#include "dynmsg/source/view.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/message/samples.h"
#include "tests/support/schemas.h"
#include "tests/support/status.h"

namespace dynmsg::test {
namespace {

using enum absl::StatusCode;

constexpr int64_t kTwoTo53 = int64_t{1} << 53;

TEST(ValueTest, ConvertsExactlyRepresentableValues) {
  struct ConversionCase {
    std::string field;
    Value value;
    std::string expected_text;
  };
  for (const auto& [field, value, expected_text] : std::vector<ConversionCase>{
           {"u64", 3, "u64: 3"},
           {"i64", -3, "i64: -3"},
           {"i32", uint64_t{7}, "i32: 7"},
           {"s32", int8_t{-7}, "s32: -7"},
           {"u32", int64_t{4294967295}, "u32: 4294967295"},
           {"dbl", -kTwoTo53, "dbl: -9.007199254740992E15"},
           {"dbl", 1.5F, "dbl: 1.5"},
           {"flt", 16777216, "flt: 1.6777216E7"},
           {"flt", 0.1, "flt: 0.1"},
           {"flt", -std::numeric_limits<double>::infinity(), "flt: -Infinity"},
           {"flag", true, "flag: true"},
           {"raw", "\xff", R"(raw: "\377")"},
           {"color", "GREEN", "color: GREEN"},
           {"color", 9, "color: 9"},
           {"optInt", 0, "opt_int: 0"},
           {"ints", Value::List{1, 2U}, "ints: 1 ints: 2"},
           {"tones", Value::Map{{1, "RED"}, {1, 2}},
            "tones { key: 1 value: GREEN }"},
       }) {
    Builder builder(GetOracleType("p3.All"));
    EXPECT_OK(builder.SetField(field, value));
    EXPECT_EQ(FormatSingleLine(builder), expected_text);
  }
}

TEST(ValueTest, ConversionErrorsReportLocationAndCause) {
  struct ConversionErrorCase {
    std::string field;
    Value value;
    absl::StatusCode expected_code;
    std::string expected_error;
  };
  const Message original = ParseSample("p3.All", "i32: 1 ints: 1 o_int: 1");
  for (const auto& [field, value, expected_code, expected_error] :
       std::vector<ConversionErrorCase>{
           {"u32", -3, kOutOfRange, "p3.All.u32: -3 does not fit uint32"},
           {"u64", -1, kOutOfRange, "-1 does not fit uint64"},
           {"i32", 2147483648, kOutOfRange, "does not fit int32"},
           {"i64", ~uint64_t{0}, kOutOfRange, "does not fit int64"},
           {"color", int64_t{1} << 32, kOutOfRange, "does not fit enum"},
           {"dbl", kTwoTo53 + 1, kOutOfRange, "does not fit double"},
           {"flt", 16777217, kOutOfRange, "does not fit float"},
           {"flt", 1e50, kOutOfRange, "does not fit float"},
           {"flt", 1.0 / 3, kOutOfRange, "cast it to float"},
           {"i32", 1.0, kInvalidArgument,
            "expected int32, got a value of type double"},
           {"i32", true, kInvalidArgument, "type bool"},
           {"flag", 1, kInvalidArgument, "expected bool"},
           {"i64", Value::Int32(1), kInvalidArgument, "expected int64"},
           {"color", "GREN", kInvalidArgument, R"(did you mean "GREEN"?)"},
           {"o_str", "a\xff", kInvalidArgument, "not valid UTF-8, at byte 1"},
           {"node", original, kInvalidArgument,
            "expected p3.Node, got a value of type p3.All"},
           {"ints", 1, kInvalidArgument, "use AddRepeatedField"},
           {"ints", Value::List{2, "x"}, kInvalidArgument,
            "p3.All.ints: element 1:"},
           {"ints", Value::Map{}, kInvalidArgument, "got a map"},
           {"by_name", Value::Map{{"a", 1}, {2, 2}}, kInvalidArgument,
            "key: expected string"},
           {"i33", 1, kNotFound, R"(did you mean "i32"?)"},
       }) {
    Builder builder = original.ToBuilder();
    EXPECT_THAT(builder.SetField(field, value),
                Fails(expected_code, expected_error));
    // Passing a descriptor uses the fast path.
    if (const auto* descriptor =
            builder.type().descriptor().FindFieldByName(field)) {
      EXPECT_THAT(builder.SetField(descriptor, value),
                  Fails(expected_code, expected_error));
    }
    EXPECT_EQ(builder.BuildPartial(), original) << field;
  }
}

TEST(ValueTest, ConvertsToTypesThatRepresentTheValue) {
  const Message message =
      ParseSample("p3.All", "i64: -5 color: RED colors: 9 ints: 1");
  EXPECT_EQ(GetValueOrThrow(message.Get<int32_t>("i64")), -5);
  EXPECT_EQ(GetValueOrThrow(message.Get<int32_t>("color")), 1);
  EXPECT_EQ(GetValueOrThrow(message.Get<std::string>("color")), "RED");
  EXPECT_THAT(message.Get<uint64_t>("i64"),
              Fails(kOutOfRange, "p3.All.i64: -5"));
  EXPECT_THAT(message.Get<std::string>("colors", 0),
              Fails(kOutOfRange, "no name for 9"));
  EXPECT_THAT(message.Get<Message>("i64"),
              Fails(kInvalidArgument, "a message"));
  EXPECT_THAT(message.Get<int32_t>("ints"),
              Fails(kInvalidArgument, "a repeated int32"));
  EXPECT_THAT(GetValueOrThrow(message.GetField("ints")).As<int32_t>(),
              Fails(kInvalidArgument, "a list"));
  EXPECT_THAT(Value(message).As<bool>(), Fails(kInvalidArgument, "message"));
}

TEST(ValueTest, EnumValueKeepsSchemaAlive) {
  const Value value = GetValueOrThrow(
      Message(GetValueOrThrow(MakeSchemaFromProto(R"(syntax = "proto3";
                                      enum E { ZERO = 0; }
                                      message M { E e = 1; })")
                                  .FindType("M")))
          .GetField("e"));
  EXPECT_EQ(GetValueOrThrow(value.As<absl::string_view>()), "ZERO");
}

TEST(ValueTest, CopyOfCopiesAndValidatesView) {
  std::string bytes = "\x08\x05";
  const ValueView view(MessageView(GetOracleType("p3.Node"), bytes));
  const Value copy = GetValueOrThrow(Value::CopyOf(view));
  bytes[1] = '\x80';
  EXPECT_EQ(FormatSingleLine(*copy.message()), "v: 5");
  EXPECT_THAT(Value::CopyOf(view), Fails(kDataLoss, "byte 0"));
}

}  // namespace
}  // namespace dynmsg::test
