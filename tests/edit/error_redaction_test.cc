// No error shows the value of a `debug_redact` field, by any route. Each secret
// here contains "777", which no location does.

#include <cstdint>
#include <string>

#include "absl/base/no_destructor.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/base/status.h"
#include "dynmsg/edit/edit.h"
#include "dynmsg/format/parse.h"
#include "dynmsg/format/print.h"
#include "dynmsg/format/value_text.h"
#include "dynmsg/message/builder.h"
#include "dynmsg/message/message.h"
#include "dynmsg/message/value.h"
#include "dynmsg/path/path.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/view.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/files.h"
#include "tests/support/schemas.h"
#include "tests/support/status.h"

namespace dynmsg::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

Type GetType(absl::string_view name = "Account") {
  static const absl::NoDestructor<Schema> kSchema(MakeSchemaFromProto(R"(
    syntax = "proto2";
    import "google/protobuf/any.proto";
    import "google/protobuf/timestamp.proto";
    enum Level { LOW = 0; LEVEL_777 = 1; }
    message Inner {
      optional int32 number = 1;
      map<string, int32> counts = 2;
    }
    message Account {
      optional int32 pin = 1 [debug_redact = true];
      optional string password = 2 [debug_redact = true];
      optional Inner vault = 3 [debug_redact = true];
      map<string, Inner> tokens = 4 [debug_redact = true];
      map<int32, int32> codes = 5 [debug_redact = true];
      repeated int32 pins = 6 [debug_redact = true];
      optional Level level = 7 [debug_redact = true];
      optional float ratio = 8 [debug_redact = true];
      optional bool flag = 9 [debug_redact = true];
      optional bytes blob = 10 [debug_redact = true];
      optional google.protobuf.Any any = 11 [debug_redact = true];
      optional google.protobuf.Timestamp time = 12 [debug_redact = true];
      optional Inner visible = 13;
      optional int64 serial = 14 [debug_redact = true];
    }
    message Envelope {
      optional int32 number = 1;
      optional google.protobuf.Any any = 2;
    }
    message Payload { optional Texts texts = 1 [debug_redact = true]; }
    message Credential { required int32 id = 1; }
    message Keyring {
      map<string, Credential> keys = 1 [debug_redact = true];
    }
    message Texts { optional bool number = 1; }
  )"));
  return GetValueOrThrow(kSchema->FindType(name));
}

// ToString() includes the payloads.
void ExpectRedacted(const absl::Status& status, absl::string_view expected) {
  EXPECT_THAT(status.message(), HasSubstr(expected));
  EXPECT_THAT(status.ToString(), Not(HasSubstr("777")));
}

TEST(LogRedactionTest, HidesTheValuesThatAPathSelects) {
  const Message account = GetValueOrThrow(
      ParseText(GetType(),
                "pin: 777 pins: 777 codes { key: 1 value: 777 } "
                "vault { number: 777 } visible { number: 1 }"));
  for (const std::string path :
       {"pin", "pins[0]", "codes[1]", "vault", "visible.number"}) {
    std::string log;
    EXPECT_OK(GetValueOrThrow(Path::Compile(GetType(), path))
                  .Select(account, [&](const Match& match) {
                    absl::StrAppend(
                        &log, match.value(), " ",
                        GetValueOrThrow(Value::CopyOf(match.value())));
                    return true;
                  }));
    EXPECT_EQ(log, path == "visible.number" ? "1 1" : "[REDACTED] [REDACTED]")
        << path;
  }
}

struct RedactionCase {
  std::string input;
  std::string expected;
};

TEST(ErrorRedactionTest, HidesValuesInText) {
  const RedactionCase cases[] = {
      {"pin: 77777777777", "column 6, in pin: integer out of range [REDACTED]"},
      {"pin: 777.5", "in pin: expected integer, got: [REDACTED]"},
      {"pin: '777'", "expected int32 without quotes, found [REDACTED]"},
      {"pin 777", "expected \":\", found [REDACTED]"},
      {"pin: 1, 777", "expected a field name, found [REDACTED]"},
      {"password: a777", "expected a string in quotes, found [REDACTED]"},
      {"password: 'a'b777'", "has no field [REDACTED]"},
      {R"(password: '\q777')", "the escape at [REDACTED]"},
      {"level: LEVL_777", "Level has no value [REDACTED]"},
      {"level: 777", "the closed enum Level has no value [REDACTED]"},
      {"ratio: 777e60", "[REDACTED] does not fit float, so it would become"},
      {"ratio: 777e-60", "[REDACTED] is too close to zero"},
      {"flag: a777", "expected true or false, found [REDACTED]"},
      {"flag: 777", "in flag: integer out of range [REDACTED]"},
      {"pins: [1, a777]", "in pins[1]: expected integer, got: [REDACTED]"},
      {"vault { number: a777 }", "in vault.number: expected integer"},
      {"vault { a777 }", "in vault: Inner has no field [REDACTED]"},
      {"vault { number: 1 number: 777 }", "is specified multiple times"},
      {"codes { key: a777 }", "in codes.key: expected integer"},
      {"any { [a/b777] {} }", "no type for the URL [REDACTED]"},
  };
  for (const auto& [input, expected] : cases) {
    ExpectRedacted(ParseText(GetType(), input).status(), expected);
  }
}

TEST(ErrorRedactionTest, HidesValuesInJson) {
  const RedactionCase cases[] = {
      {R"({"pin": 77777777777})", "in pin: [REDACTED] does not fit int32"},
      {R"({"pin": "a777"})", "expected a number, found [REDACTED]"},
      {R"({"password": "777\q"})", "the string [REDACTED]"},
      {R"({"password": "a"777"})", "found [REDACTED]"},
      {R"({"level": "LEVL_777"})", "Level has no value [REDACTED]"},
      {R"({"blob": "777!"})", "base64, found [REDACTED]"},
      {R"({"time": "777"})", "found [REDACTED]"},
      {R"({"vault": {"777": 1}})", "has no field [REDACTED]"},
      {R"({"vault": {"counts": {"777": true}}})", "in vault.counts[REDACTED]"},
      {R"({"tokens": {"777": {"number": []}}})", "in tokens[REDACTED].number"},
      {R"({"tokens": {"777": {}, "777": {}}})",
       "key [REDACTED] is given twice"},
      {R"({"codes": {"0777": 1}})", "the key [REDACTED] is not a plain"},
      {R"({"any": {"@type": "a/b777"}})", "the URL [REDACTED]"},
  };
  for (const auto& [input, expected] : cases) {
    ExpectRedacted(ParseJson(GetType(), input).status(), expected);
  }
}

TEST(ErrorRedactionTest, ShowsOtherValues) {
  EXPECT_THAT(ParseText(GetType(), "pin: 1\na777: 1").status().message(),
              HasSubstr("has no field \"a777\""));
  const absl::Status status =
      ParseJson(GetType(),
                R"({"pin": 1, "visible": {"counts": {"k": "a777"}}})")
          .status();
  EXPECT_THAT(status.message(),
              HasSubstr("counts[\"k\"]: expected a number, found \"a777\""));
  EXPECT_THAT(status.ToString(), Not(HasSubstr("REDACTED")));
}

TEST(ErrorRedactionTest, HidesValuesInBinaryAndPrinting) {
  const RedactionCase cases[] = {
      {"2208 0a03373737 120108", "in tokens[REDACTED].number"},
      {"38 8906", "the value [REDACTED] of level"},
      {"5a05 0a03373737", "an Any of type [REDACTED]"},
      {"6209 088906 10ffffffff07", "a Timestamp of [REDACTED]"},
  };
  for (const auto& [hex, expected] : cases) {
    const std::string bytes = DecodeHex(hex);
    std::string json;
    ExpectRedacted(PrintJson(MessageView(GetType(), bytes), {}, json),
                   expected);
  }
}

TEST(ErrorRedactionTest, HidesValuesInParseValue) {
  const struct {
    std::string field;
    std::string input;
    std::string expected;
  } cases[] = {
      {"pin", "a777", "[REDACTED] is not an integer"},
      {"flag", "777", "[REDACTED] is not true or false"},
      {"ratio", "777e-60", "[REDACTED] is too close to zero"},
      {"blob", "\\q777", "[REDACTED] is not C-escaped"},
      {"pins", "777", "[REDACTED] is not a list"},
      {"pins", "[777,,]", "[REDACTED] has an empty item"},
      {"pins", "[1, a777]", "element 1: [REDACTED] is not an integer"},
      {"codes", "{777: a777}", "key [REDACTED]: [REDACTED] is not an integer"},
      {"codes", "[{key: a777}]", "[REDACTED]"},
      {"vault", "number: a777", "in number: expected integer"},
      {"vault", R"({"counts": {"777": []}})", "in counts[REDACTED]"},
      {"time", "777", "found [REDACTED]"},
  };
  const Type type = GetType();
  for (const auto& test_case : cases) {
    const auto* field = GetValueOrThrow(type.FindField(test_case.field));
    ExpectRedacted(
        ParseValue(type, *field, test_case.input, {.whole = true}).status(),
        test_case.expected);
  }
}

TEST(ErrorRedactionTest, HidesValuesInBuilders) {
  Builder account(GetType());
  ExpectRedacted(account.SetField("pin", 77777777777),
                 "Account.pin: [REDACTED] does not fit int32");
  ExpectRedacted(account.SetField("level", "LEVL_777"), "no value [REDACTED]");
  ExpectRedacted(account.SetField("level", 777), "no value [REDACTED]");
  ExpectRedacted(account.AddRepeatedField("pins", 77777777777), "[REDACTED]");
  ExpectRedacted(account.PutMapValue("codes", 77777777777, 1),
                 "key: [REDACTED]");
  ExpectRedacted(account.PutMapValue("codes", 1, 77777777777), "[REDACTED]");
  ExpectRedacted(account.GetMapValue<int32_t>("codes", 777).status(),
                 "no key [REDACTED]");
  Builder vault = GetValueOrThrow(account.GetFieldBuilder("vault"));
  ExpectRedacted(vault.SetField("number", 77777777777), "[REDACTED]");
  ExpectRedacted(vault.GetMapValue<int32_t>("counts", "777").status(),
                 "no key [REDACTED]");
}

TEST(ErrorRedactionTest, HidesValuesThatAreReadAsANarrowerType) {
  const Message account =
      GetValueOrThrow(ParseText(GetType(), "serial: 77777777777"));
  const absl::string_view expected = "[REDACTED] does not fit int32_t";
  ExpectRedacted(account.Get<int32_t>("serial").status(), expected);
  ExpectRedacted(
      GetValueOrThrow(account.GetField("serial")).As<int32_t>().status(),
      expected);
  const Path path = GetValueOrThrow(Path::Compile(GetType(), "serial"));
  ExpectRedacted(path.GetAll<int32_t>(account).status(), expected);
}

absl::Status ApplySet(const Type& type, absl::string_view path,
                      const EditValue& value, absl::string_view text = "") {
  const std::string bytes =
      GetValueOrThrow(ParseToBinary(type, Format::kText, text));
  ABSL_ASSIGN_OR_RETURN(
      const Edit edit,
      Edit::Set(GetValueOrThrow(Path::Compile(type, path)), value));
  return edit.Apply(bytes).status();
}

TEST(ErrorRedactionTest, HidesValuesInEdits) {
  for (const char* path : {"pin", "vault.number", "tokens[*].number",
                           "..number", "vault.#9:int32"}) {
    ExpectRedacted(ApplySet(GetType(), path, Typed{"a777"}),
                   "[REDACTED] is not an integer");
    ExpectRedacted(ApplySet(GetType(), path, Value(77777777777)),
                   "[REDACTED] does not fit int32");
  }
  ExpectRedacted(ApplySet(GetType(), "any.(Inner)", Typed{"number: a777"}),
                 "[REDACTED]");
  ExpectRedacted(ApplySet(GetType(), ".", Typed{"pin: a777"}), "[REDACTED]");
  // Only the data shows that this target is within a redacted field.
  ExpectRedacted(ApplySet(GetType("Envelope"), "..number", Typed{"777"},
                          "any { [a/Payload] { texts { number: true } } }"),
                 "[REDACTED] is not true or false");
  EXPECT_THAT(ApplySet(GetType(), "visible.number", Typed{"a777"}).message(),
              HasSubstr("a777"));
}

TEST(ErrorRedactionTest, HidesKeyOfSecondIncompleteEntry) {
  const Type type = GetType("Keyring");
  const Message keyring = GetValueOrThrow(ParseText(
      type,
      "keys { key: 'a777' value {} } keys { key: 'b777' value { id: 1 } }",
      {.partial = true}));
  const Edit edit = GetValueOrThrow(
      Edit::Delete(GetValueOrThrow(Path::Compile(type, "keys[*].id"))));
  const absl::Status status =
      edit.Apply(GetValueOrThrow(keyring.Serialize())).status();
  ExpectRedacted(status, "the edit would leave this required field unset");
  EXPECT_EQ(GetErrorReason(status), ErrorReason::kMissingRequiredField);
  EXPECT_EQ(GetErrorDetail(status).field_path, "keys[REDACTED].id");
}

}  // namespace
}  // namespace dynmsg::test
