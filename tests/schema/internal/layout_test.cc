#include "dynmsg/schema/internal/layout.h"

#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/schema/internal/type_chains.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/wire/internal/record.h"
#include "gmock/gmock.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/descriptor.pb.h"
#include "google/protobuf/message.h"
#include "google/protobuf/unknown_field_set.h"
#include "gtest/gtest.h"
#include "tests/support/schemas.h"
#include "tests/support/status.h"

namespace dynmsg::internal {
namespace {

namespace protobuf = google::protobuf;
using ::dynmsg::test::Fails;
using ::dynmsg::test::GetValueOrThrow;

// Strings and enums in every kind of field, in proto2, proto3 and editions.
Schema MakeMixedSyntaxSchema() {
  return test::MakeSchemaFromProto({
      {"p3.proto", R"(
        syntax = "proto3";
        import "google/protobuf/descriptor.proto";
        enum Open { OPEN = 0; }
        message P3 {
          string text = 1; bytes data = 2; Open open = 3;
          repeated Open opens = 4; optional int32 maybe = 5;
          map<string, Open> by_name = 6; map<int32, string> names = 7;
          oneof choice { string a = 8; Open b = 9; }
        }
        extend google.protobuf.OneofOptions {
          string p3_text = 5000; Open p3_open = 5001;
        })"},
      {"p2.proto", R"(
        syntax = "proto2";
        import "p3.proto";
        enum Closed { ZERO = 0; MINUS = -2; }
        message P2 {
          optional Closed closed = 3 [default = MINUS];
          optional string text = 1 [default = "x"];
          optional Open borrowed = 4; repeated Open opens = 5;
          map<string, Closed> by_name = 6; map<int32, Open> by_number = 7;
          optional float ratio = 8 [default = 0.5];
          optional group Part = 9 {}
          optional int32 far = 500000;
          extensions 100 to 199;
        }
        extend P2 {
          optional Open open = 101; optional string note = 100;
          repeated Closed closeds = 102 [packed = true];
        })"},
      {"ed.proto", R"(
        edition = "2023";
        import "p2.proto";
        import "p3.proto";
        message Ed {
          string text = 1; string raw = 2 [features.utf8_validation = NONE];
          map<string, string> raws = 3 [features.utf8_validation = NONE];
          map<string, string> texts = 4; Closed closed = 5; Open open = 6;
          Ed child = 7 [features.message_encoding = DELIMITED];
          map<int32, Closed> by_number = 8;
        }
        extend P2 { string ed_note = 110; Open ed_open = 111; })"},
  });
}

// A record of `field` with an undeclared enum number or invalid UTF-8.
std::string MakeInvalidValueRecord(const FieldInfo& field) {
  std::string record;
  if (field.is_string_or_bytes()) {
    AppendPayloadRecord(field.tag, "\xff", record);
  } else {
    AppendVarint(field.tag, record);
    AppendVarint(7, record);
  }
  return record;
}

// `field` is `outer_field`, or a field of its entries.
void ExpectLayoutMatchesParser(const FieldInfo& outer_field,
                               const FieldInfo& field) {
  if (!field.is_string_or_bytes() && field.type != FieldType::TYPE_ENUM) return;
  SCOPED_TRACE(field.descriptor->full_name());
  std::string bytes;
  if (outer_field.is_map) {
    AppendPayloadRecord(outer_field.tag, MakeInvalidValueRecord(field), bytes);
  } else {
    bytes = MakeInvalidValueRecord(field);
  }
  const std::unique_ptr<protobuf::Message> message(
      GetValueOrThrow(outer_field.parent->GetPrototype())->New());
  ASSERT_EQ(message->ParsePartialFromString(bytes), !field.checks_utf8);
  EXPECT_EQ(message->GetReflection()->GetUnknownFields(*message).empty(),
            field.AcceptsValue(7));
}

TEST(LayoutTest, EnumAndUtf8RulesMatchLibprotobuf) {
  const Schema schema = MakeMixedSyntaxSchema();
  for (const char* name : {"P2", "P3", "Ed", "OneofOptions"}) {
    const MessageLayout& layout =
        GetValueOrThrow(schema.FindType(name)).layout();
    for (const auto fields : {layout.fields(), layout.extensions()}) {
      for (const FieldInfo& field : fields) {
        ExpectLayoutMatchesParser(field,
                                  field.is_map ? field.map_key() : field);
        if (field.is_map) ExpectLayoutMatchesParser(field, field.map_value());
      }
    }
  }
}

TEST(LayoutTest, FindsFieldsAndExtensionsByNumber) {
  const Type type = GetValueOrThrow(MakeMixedSyntaxSchema().FindType("P2"));
  const MessageLayout& layout = type.layout();
  for (const uint32_t number : {1, 3, 9, 100, 111, 500000}) {
    ASSERT_NE(layout.FindField(number), nullptr);
    EXPECT_EQ(layout.FindField(number)->number, number);
  }
  for (const uint32_t number : {0U, 2U, 150U, 499999U, kMaxFieldNumber}) {
    EXPECT_EQ(layout.FindField(number), nullptr);
  }
  EXPECT_EQ(layout.fields().front().default_value.bytes, "x");
  EXPECT_EQ(layout.FindField(3)->default_value.as_signed(), -2);
  EXPECT_EQ(layout.FindField(8)->default_value.as_float(), 0.5F);
}

TEST(LayoutTest, DescribesFieldEncoding) {
  const Schema schema = MakeMixedSyntaxSchema();
  const auto get_field = [&](const char* type, uint32_t number) {
    return GetValueOrThrow(schema.FindType(type)).layout().FindField(number);
  };
  EXPECT_EQ(get_field("Ed", 7)->tag, MakeTag(7, WireType::kStartGroup));
  EXPECT_EQ(&get_field("Ed", 7)->message(), get_field("Ed", 7)->parent);
  EXPECT_TRUE(get_field("P3", 4)->writes_packed);
  EXPECT_FALSE(get_field("P2", 5)->writes_packed);
  EXPECT_TRUE(get_field("P2", 5)->AcceptsTag(MakeTag(5, WireType::kLength)));
  EXPECT_FALSE(get_field("P2", 4)->AcceptsTag(MakeTag(4, WireType::kLength)));
  EXPECT_FALSE(get_field("P3", 1)->has_presence);
  EXPECT_TRUE(get_field("P3", 5)->has_presence);
  EXPECT_EQ(get_field("P3", 5)->oneof, -1);
  EXPECT_EQ(get_field("P3", 9)->oneof, 0);
}

TEST(LayoutTest, FindsPayloadTypes) {
  const Type type = GetValueOrThrow(MakeMixedSyntaxSchema().FindType("P3"));
  const MessageLayout& layout = type.layout();
  for (const char* url : {"type.googleapis.com/P3", "a/b/P3", "/P3"}) {
    EXPECT_EQ(layout.FindPayloadType(url), &layout);
  }
  for (const char* url : {"", "P3", "a/", "a/Any", "a/Open"}) {
    EXPECT_EQ(layout.FindPayloadType(url), nullptr);
  }
}

TEST(LayoutTest, WellKnownTypeRequiresMatchingFields) {
  const auto get_well_known_type = [](const Schema& schema,
                                      const std::string& name) {
    return GetValueOrThrow(schema.FindType("google.protobuf." + name))
        .layout()
        .well_known_type();
  };
  protobuf::DescriptorPool pool;
  ASSERT_NE(pool.BuildFile(test::ParseProtoFiles({{"fake.proto", R"(
    syntax = "proto3";
    package google.protobuf;
    message Any { string type_url = 1; string value = 2; }
    message Value { int32 n = 1; }
    message Struct { map<string, Value> fields = 1; }
    message Duration { int64 seconds = 1; int32 nanos = 2; })"}})
                               .file(0)),
            nullptr);
  const Schema fake = Schema::FromPool(pool);
  for (const char* name : {"Any", "Value", "Struct"}) {
    EXPECT_EQ(get_well_known_type(fake, name),
              protobuf::Descriptor::WELLKNOWNTYPE_UNSPECIFIED);
    EXPECT_NE(get_well_known_type(Schema::WellKnown(), name),
              protobuf::Descriptor::WELLKNOWNTYPE_UNSPECIFIED);
  }
  EXPECT_EQ(get_well_known_type(fake, "Duration"),
            protobuf::Descriptor::WELLKNOWNTYPE_DURATION);
}

TEST(TypeChainAnalyzerTest, CountsEntireCyclesAndLongestBranch) {
  const Schema schema = test::MakeSchemaFromProto(R"(
    syntax = "proto2";
    message Root { optional Leaf leaf = 1; optional A a = 2; }
    message A { optional B b = 1; optional C c = 2; }
    message B { optional A a = 1; extensions 2; }
    message C { optional B b = 1; }
    message Leaf {}
    extend B { optional Leaf leaf = 2; })");
  TypeChainAnalyzer chains;
  const auto get_length = [&](const char* name) {
    return chains.ComputeMaxChainLength(
        GetValueOrThrow(schema.FindType(name)).descriptor());
  };
  EXPECT_EQ(get_length("Root"), 5);
  EXPECT_EQ(get_length("C"), 4);
  EXPECT_EQ(get_length("Leaf"), 1);
}

TEST(TypeChainAnalyzerTest, PrototypeFailsOnlyAboveLimit) {
  std::string source = "syntax = 'proto3'; message M1 {}";
  for (int i = 1; i <= kMaxTypeChain; ++i) {
    absl::StrAppend(&source, "message M", i + 1, " { M", i, " m = 1; }");
  }
  const Schema schema = test::MakeSchemaFromProto(source);
  const auto get_prototype = [&](int length) {
    return GetValueOrThrow(schema.FindType(absl::StrCat("M", length)))
        .layout()
        .GetPrototype();
  };
  EXPECT_THAT(get_prototype(kMaxTypeChain + 1),
              Fails(absl::StatusCode::kResourceExhausted, "type chain limit"));
  EXPECT_OK(get_prototype(kMaxTypeChain));
}

}  // namespace
}  // namespace dynmsg::internal
