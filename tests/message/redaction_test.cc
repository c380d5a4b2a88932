// Stream and stringify output redacts `debug_redact` values; ToString does not.

#include <memory>
#include <sstream>
#include <string>

#include "absl/base/no_destructor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/message/builder.h"
#include "dynmsg/message/message.h"
#include "dynmsg/message/value.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/view.h"
#include "gmock/gmock.h"
#include "google/protobuf/text_format.h"
#include "gtest/gtest.h"
#include "tests/support/schemas.h"
#include "tests/support/status.h"

namespace dynmsg::test {
namespace {

const Type& GetAccountType() {
  static const absl::NoDestructor<Type> type(
      GetValueOrThrow(MakeSchemaFromProto(R"(
    syntax = "proto2";
    import "google/protobuf/any.proto";
    import "google/protobuf/descriptor.proto";
    enum Level { PUBLIC = 0; PRIVATE = 1 [debug_redact = true]; }
    message Policy { repeated Level levels = 1 [packed = true]; }
    extend google.protobuf.FieldOptions {
      optional Level level = 5000;
      optional Policy policy = 5001;
    }
    message Account {
      optional string name = 1 [(level) = PUBLIC];
      optional string password = 2 [debug_redact = true];
      repeated int32 pins = 3 [debug_redact = true];
      map<string, string> tokens = 4 [debug_redact = true];
      optional Account owner = 5 [debug_redact = true];
      repeated Account friends = 6;
      map<string, Account> by_name = 7;
      optional google.protobuf.Any any = 8;
      optional string phone = 9 [(level) = PRIVATE];
      optional string address = 10 [(policy) = { levels: [PUBLIC, PRIVATE] }];
      extensions 100 to 199;
    }
    extend Account {
      optional string key = 100 [debug_redact = true];
      optional Account backup = 101;
    })")
                          .FindType("Account")));
  return *type;
}

Message ParseAccount(absl::string_view text) {
  const Message empty(GetAccountType());
  const std::unique_ptr<google::protobuf::Message> proto(empty.proto().New());
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, proto.get()));
  return GetValueOrThrow(
      Message::ParseFrom(GetAccountType(), proto->SerializeAsString()));
}

template <typename T>
void ExpectLogOutput(const T& value, absl::string_view expected) {
  std::ostringstream stream;
  stream << value;
  EXPECT_EQ(stream.str(), expected);
  EXPECT_EQ(absl::StrCat(value), expected);
  EXPECT_EQ(testing::PrintToString(value), expected);
}

TEST(RedactionTest, RedactsAnnotatedFieldsInEveryPrintableType) {
  const struct {
    absl::string_view text;
    absl::string_view expected;
  } test_cases[] = {
      {"name: 'a' password: 'SECRET'", "name: \"a\"\npassword: [REDACTED]\n"},
      {"pins: [1, 2]", "pins: [REDACTED]\n"},
      {"tokens { key: 'SECRET' value: 'SECRET' }", "tokens: [REDACTED]\n"},
      {"owner { name: 'SECRET' }", "owner: [REDACTED]\n"},
      {"friends { password: 'SECRET' }",
       "friends {\n  password: [REDACTED]\n}\n"},
      {"by_name { key: 'a' value { pins: 1 } }",
       "by_name {\n  key: \"a\"\n  value {\n    pins: [REDACTED]\n  }\n}\n"},
      {"phone: 'SECRET' address: 'SECRET' [key]: 'SECRET'",
       "phone: [REDACTED]\naddress: [REDACTED]\n[key]: [REDACTED]\n"},
      {R"(any { type_url: 'x/Account' value: '\x12\x06SECRET' })",
       "any {\n  [x/Account] {\n    password: [REDACTED]\n  }\n}\n"},
      {R"(any { type_url: 'x/Account' value: '\x12\x07SECRET' })",
       "any {\n  type_url: \"x/Account\"\n  value: [REDACTED]\n}\n"},
      {R"(any { type_url: 'x/Missing' value: '\x12\x06SECRET' })",
       "any {\n  type_url: \"x/Missing\"\n  value: [REDACTED]\n}\n"},
  };
  for (const auto& test_case : test_cases) {
    SCOPED_TRACE(test_case.text);
    const Message message = ParseAccount(test_case.text);
    const std::string bytes = GetValueOrThrow(message.Serialize());
    ExpectLogOutput(message, test_case.expected);
    ExpectLogOutput(message.ToBuilder(), test_case.expected);
    ExpectLogOutput(Value(message), test_case.expected);
    ExpectLogOutput(MessageView(GetAccountType(), bytes), test_case.expected);
    ExpectLogOutput(ValueView(message), test_case.expected);
    EXPECT_THAT(message.ToString(),
                testing::Not(testing::HasSubstr("REDACTED")));
  }
}

TEST(RedactionTest, ValueRetainsRedactionFlag) {
  const Message account = ParseAccount(
      "name: 'a' password: 'SECRET' pins: 1 tokens { key: 'k' value: 'v' } "
      "owner { name: 'SECRET' } friends { pins: 1 } any { value: 'SECRET' }");
  for (const char* field : {"password", "pins", "tokens", "owner"}) {
    ExpectLogOutput(GetValueOrThrow(account.GetField(field)), "[REDACTED]");
  }
  ExpectLogOutput(GetValueOrThrow(account.GetRepeatedField("pins", 0)),
                  "[REDACTED]");
  ExpectLogOutput(GetValueOrThrow(account.GetMapValue<Value>("tokens", "k")),
                  "[REDACTED]");
  ExpectLogOutput(
      GetValueOrThrow(
          GetValueOrThrow(account.Get<Message>("any")).GetField("value")),
      "[REDACTED]");
  ExpectLogOutput(GetValueOrThrow(account.GetField("name")), "\"a\"");
  ExpectLogOutput(GetValueOrThrow(account.GetField("friends")),
                  "[{\npins: [REDACTED]\n}]");
  ExpectLogOutput(Value(Value::Map{{"a", 1.5}, {"b", true}}),
                  "{\"a\": 1.5, \"b\": true}");
}

TEST(RedactionTest, RedactsUnparsedExtensions) {
  const std::string bytes = GetValueOrThrow(
      ParseAccount("[key]: 'SECRET' [backup] { password: 'SECRET' }")
          .Serialize());
  ExpectLogOutput(
      GetValueOrThrow(Message::ParseFrom(GetAccountType(), bytes + "\x58\x01",
                                         {.extensions = false})),
      "11: 1\n100: [REDACTED]\n101: [REDACTED]\n");
}

TEST(RedactionTest, MalformedViewPrintsParseError) {
  EXPECT_THAT(absl::StrCat(MessageView(GetAccountType(), "\x12\x07SECRET")),
              testing::AllOf(testing::StartsWith("# byte "),
                             testing::Not(testing::HasSubstr("SECRET"))));
}

}  // namespace
}  // namespace dynmsg::test
