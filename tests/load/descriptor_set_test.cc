// Loading descriptor sets, in every format that tools generate.

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "dynmsg/format/parse.h"
#include "dynmsg/io/framing.h"
#include "dynmsg/io/output.h"
#include "dynmsg/load/load.h"
#include "dynmsg/load/options.h"
#include "dynmsg/message/message.h"
#include "dynmsg/schema/schema.h"
#include "gmock/gmock.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/descriptor.pb.h"
#include "google/protobuf/unknown_field_set.h"
#include "gtest/gtest.h"
#include "tests/load/descriptor_sets.h"
#include "tests/support/files.h"
#include "tests/support/status.h"

namespace dynmsg {
namespace {

using ::absl::StatusCode;
using ::dynmsg::test::CompileDescriptorSet;
using ::dynmsg::test::EncodeDescriptorSet;
using ::dynmsg::test::Fails;
using ::dynmsg::test::GetValueOrThrow;
using ::google::protobuf::FileDescriptorSet;
using ::testing::Contains;
using ::testing::Not;

const LoadOptions kCheckAll = {.check_all = true};

FileDescriptorSet MakeShopSet() {
  return CompileDescriptorSet({
      {"unit.proto", R"(
        syntax = "proto2";
        package shop;
        import "google/protobuf/descriptor.proto";
        message Box { optional group Lid = 1 {} }
        extend google.protobuf.FieldOptions {
          optional string unit = 5000;
          optional group Range = 5001 {}
        })"},
      {"item.proto", R"(
        edition = "2024";
        package shop;
        import "unit.proto";
        import "google/protobuf/timestamp.proto";
        // One line.
        message Item {
          int32 net_weight = 1 [(unit) = "g"];
          google.protobuf.Timestamp made = 2;
        })"},
  });
}

std::string GetWeightUnit(const Schema& schema) {
  const auto* field = GetValueOrThrow(
      GetValueOrThrow(schema.FindType("Item")).FindField("netWeight"));
  return GetValueOrThrow(
      GetValueOrThrow(ReadOptionsOf(schema, field->options()))
          .Get<std::string>(GetValueOrThrow(schema.FindExtension("unit"))));
}

std::string GetItemComment(const Schema& schema) {
  google::protobuf::SourceLocation location;
  return GetValueOrThrow(schema.FindType("Item"))
                 .descriptor()
                 .GetSourceLocation(&location)
             ? location.leading_comments
             : "none";
}

TEST(DescriptorSetTest, LoadsFilesInAnyOrderWithoutWellKnownImports) {
  FileDescriptorSet set = MakeShopSet();
  set.mutable_file()->SwapElements(0, 1);
  const Schema schema =
      GetValueOrThrow(ParseSchema(set.SerializeAsString(), kCheckAll));
  EXPECT_EQ(GetWeightUnit(schema), "g");
  EXPECT_EQ(GetItemComment(schema), " One line.\n");
  EXPECT_OK(schema.FindType("Duration"));
}

TEST(DescriptorSetTest, DropsCommentsWithoutKeepComments) {
  const Schema schema =
      GetValueOrThrow(ParseSchema(MakeShopSet().SerializeAsString(),
                                  {.max_depth = 5, .keep_comments = false}));
  EXPECT_EQ(GetItemComment(schema), "none");
  EXPECT_EQ(GetWeightUnit(schema), "g");
  EXPECT_EQ(schema.max_depth(), 5);
}

TEST(DescriptorSetTest, MergesCopiesMadeByOtherTools) {
  FileDescriptorSet other = MakeShopSet();
  auto& item = *other.mutable_file(1);
  item.clear_source_code_info();
  item.mutable_message_type(0)->mutable_field(0)->clear_json_name();
  item.mutable_message_type(0)->mutable_options();
  item.mutable_options()->set_go_package("elsewhere");
  item.mutable_unknown_fields()->AddLengthDelimited(8042, "\x08\x01");
  other.mutable_file(0)->set_syntax("proto2");
  const std::string full = MakeShopSet().SerializeAsString();
  const Schema schema = GetValueOrThrow(
      ParseSchema(other.SerializeAsString() + full + full, kCheckAll));
  EXPECT_EQ(GetItemComment(schema), " One line.\n");
}

TEST(DescriptorSetTest, MergesACopyUnderAnotherName) {
  const Schema schema = GetValueOrThrow(ParseSchema(EncodeDescriptorSet(R"(
    file { name: "a.proto" message_type { name: "A" } }
    file { name: "vendor/a.proto" message_type { name: "A" } }
    file {
      name: "b.proto" dependency: "vendor/a.proto"
      message_type { name: "B" field { name: "a" number: 1 type_name: ".A" } }
    })"),
                                                    kCheckAll));
  EXPECT_EQ(GetValueOrThrow(schema.FindType("B"))
                .descriptor()
                .field(0)
                ->message_type(),
            &GetValueOrThrow(schema.FindType("A")).descriptor());
}

TEST(DescriptorSetTest, ReportsBothInputsOfConflict) {
  FileDescriptorSet other = MakeShopSet();
  other.mutable_file(1)->mutable_message_type(0)->mutable_field(0)->set_number(
      9);
  EXPECT_THAT(ParseSchemaFiles({{"old.desc", MakeShopSet().SerializeAsString()},
                                {"new.desc", other.SerializeAsString()}}),
              Fails(StatusCode::kInvalidArgument,
                    "item.proto in old.desc and item.proto in new.desc "
                    "conflict: they differ in \"Item.net_weight\""));
}

TEST(DescriptorSetTest, LoadsOneFileDescriptor) {
  EXPECT_OK(
      GetValueOrThrow(ParseSchema(MakeShopSet().file(0).SerializeAsString()))
          .FindExtension("unit"));
}

TEST(DescriptorSetTest, LoadsCompressedFiles) {
  for (const Compression compression :
       {Compression::kGzip, Compression::kZlib, Compression::kZstd}) {
    const std::string path = test::MakeTempDir() + "/image";
    Output output = GetValueOrThrow(Output::ToFile(path, compression));
    ASSERT_OK(output.Write(MakeShopSet().SerializeAsString()));
    ASSERT_OK(output.Finish());
    EXPECT_EQ(GetWeightUnit(GetValueOrThrow(LoadSchema({path}))), "g");
    EXPECT_EQ(
        GetWeightUnit(GetValueOrThrow(ParseSchema(test::ReadBytes(path)))),
        "g");
  }
}

TEST(DescriptorSetTest, KeepsCustomOptionsOfJsonAndTextImages) {
  const std::string json = R"({"file": [{
    "name": "item.proto", "package": "shop", "dependency": ["unit.proto"],
    "messageType": [{"name": "Item", "field": [{
      "name": "net_weight", "number": 1, "label": "LABEL_OPTIONAL",
      "type": "TYPE_INT32", "options": {"[shop.unit]": "g"}}]}],
    "bufExtension": {"isImport": false, "moduleInfo": {"name": {"owner": "x"}}}
  }]})";
  const std::string text = R"(# An image.
    file {
      name: "item.proto" package: "shop" dependency: "unit.proto"
      message_type { name: "Item" field {
        name: "net_weight" number: 1 type: TYPE_INT32
        options { [shop.unit]: "g" } } }
      buf_extension { is_import: false unused_dependency: 0 }
    })";
  const SchemaFile unit = {"unit.desc",
                           MakeShopSet().file(0).SerializeAsString()};
  for (const std::string& image : {json, text, "\xEF\xBB\xBF" + json}) {
    const Schema schema =
        GetValueOrThrow(ParseSchemaFiles({{"image", image}, unit}));
    EXPECT_EQ(GetWeightUnit(schema), "g");
    const std::string misspelled =
        absl::StrReplaceAll(image, {{"number", "numbre"}});
    EXPECT_THAT(ParseSchemaFiles({{"image", misspelled}, unit}),
                Fails(StatusCode::kInvalidArgument, "numbre"));
  }
}

TEST(DescriptorSetTest, SuppliesEveryFileThatShipsWithProtobuf) {
  const Schema schema = GetValueOrThrow(ParseSchema(EncodeDescriptorSet(R"(
    file {
      name: "a.proto"
      dependency: ["google/protobuf/java_features.proto",
                   "google/protobuf/go_features.proto",
                   "google/protobuf/compiler/plugin.proto"]
    })"),
                                                    kCheckAll));
  EXPECT_OK(schema.FindType("pb.JavaFeatures"));
  const Schema builtin_schema = GetValueOrThrow(LoadSchema({}, kCheckAll));
  EXPECT_OK(builtin_schema.FindType("CodeGeneratorRequest"));
  EXPECT_THAT(builtin_schema.ListTypeNames(), Not(Contains("pb.JavaFeatures")));
}

TEST(DescriptorSetTest, ReplacesAnOldDescriptorProto) {
  const std::string old = EncodeDescriptorSet(R"(
    file {
      name: "google/protobuf/descriptor.proto" package: "google.protobuf"
      message_type { name: "FieldOptions" }
    })");
  const Schema schema =
      GetValueOrThrow(ParseSchemaFiles({{"old.desc", old}, {"a.proto", R"(
    edition = "2023";
    import "google/protobuf/descriptor.proto";
    import "google/protobuf/java_features.proto";
    option features.(pb.java).legacy_closed_enum = true;
    message A {
      int32 n = 1 [features.field_presence = IMPLICIT, debug_redact = true];
    })"}},
                                       kCheckAll));
  EXPECT_FALSE(GetValueOrThrow(schema.FindType("A"))
                   .descriptor()
                   .field(0)
                   ->has_presence());
}

TEST(DescriptorSetTest, AcceptsWellKnownTypesBundledInAnotherFile) {
  const Schema schema = GetValueOrThrow(ParseSchema(EncodeDescriptorSet(R"(
    file {
      name: "bundle.proto" package: "google.protobuf" syntax: "proto3"
      message_type { name: "Empty" }
      message_type {
        name: "Any"
        field { name: "type_url" number: 1 type: TYPE_STRING }
        field { name: "value" number: 2 type: TYPE_BYTES }
      }
    })"),
                                                    kCheckAll));
  EXPECT_EQ(GetValueOrThrow(schema.FindType("Any")).descriptor().file()->name(),
            "bundle.proto");
}

TEST(DescriptorSetTest, AllowsMissingWeakAndOptionImports) {
  EXPECT_OK(ParseSchema(EncodeDescriptorSet(R"(
    file { name: "a.proto" dependency: "gone.proto" weak_dependency: 0 }
    file {
      name: "b.proto" option_dependency: "gone.proto"
      syntax: "editions" edition: EDITION_2024
    })"),
                        kCheckAll));
}

TEST(DescriptorSetTest, ExampleTextAndBinaryAreEqual) {
  const Type order = GetValueOrThrow(
      GetValueOrThrow(LoadSchema({"proto/shop.desc"})).FindType("Order"));
  EXPECT_EQ(GetValueOrThrow(
                ParseText(order, test::ReadBytes("examples/data/order.txtpb"))),
            GetValueOrThrow(Message::ParseFrom(
                order, test::ReadBytes("examples/data/order.binpb"))));
}

struct RejectCase {
  std::string name;
  std::string bytes;
  StatusCode code;
  std::string text;
};

using InvalidDescriptorSetTest = testing::TestWithParam<RejectCase>;

TEST_P(InvalidDescriptorSetTest, ReportsLocationAndCause) {
  EXPECT_THAT(ParseSchemaFiles({{"x.desc", GetParam().bytes}}, kCheckAll),
              Fails(GetParam().code, GetParam().text));
}

std::string MakeExtensionFile(const std::string& name) {
  return absl::StrCat("file { name: '", name, ".proto' dependency: 'm.proto' ",
                      "extension { name: '", name,
                      "' number: 1 type: TYPE_BOOL extendee: '.M' } }");
}

std::vector<RejectCase> ListRejectCases() {
  constexpr StatusCode kInvalid = StatusCode::kInvalidArgument;
  constexpr StatusCode kBuildError = StatusCode::kFailedPrecondition;
  const std::string not_a_set = "x.desc: not a descriptor set";
  return {
      {"Empty", "", kInvalid, not_a_set},
      {"OtherMessage", "\x08\x01", kInvalid, not_a_set},
      {"NamelessFile", test::DecodeHex("0a00"), kInvalid, not_a_set},
      {"Truncated", MakeShopSet().SerializeAsString().substr(0, 40), kInvalid,
       not_a_set},
      {"OtherText", "id: 7", kInvalid, not_a_set},
      {"OtherJson", R"({"id": 7})", kInvalid, not_a_set},
      {"EmptyJson", "{}", kInvalid, not_a_set},
      {"MissingImport", "file { name: 'a.proto' dependency: 'b.proto' }",
       StatusCode::kNotFound, "a.proto in x.desc: the import \"b.proto\""},
      {"Cycle",
       "file { name: 'a' dependency: 'b' } file { name: 'b' dependency: 'a' }",
       kInvalid, "imports form a cycle: a -> b -> a"},
      {"DuplicateName",
       "file { name: 'a' message_type { name: 'M' } }"
       "file { name: 'b' enum_type { name: 'M' } }",
       kInvalid, "a in x.desc and b in x.desc conflict: both declare \"M\""},
      {"DuplicateExtensionNumber",
       "file { name: 'm.proto' message_type { name: 'M' } }" +
           MakeExtensionFile("a") + MakeExtensionFile("b"),
       kInvalid, "both extend M with field 1"},
      {"EscapeInName", R"(file { name: 'a\n' message_type { name: '\033c' } })",
       kInvalid, R"(a\n in x.desc: "\033c" is not a valid name)"},
      {"MismatchedTimestamp",
       "file { name: 'a' package: 'google.protobuf' "
       "message_type { name: 'Timestamp' } }",
       kBuildError, "a in x.desc: google.protobuf.Timestamp does not have"},
      {"MismatchedAnyInAnyProto",
       "file { name: 'google/protobuf/any.proto' package: 'google.protobuf' "
       "message_type { name: 'Any' } }",
       kBuildError, "google.protobuf.Any does not have"},
      {"NextEdition",
       "file { name: 'a' syntax: 'editions' edition: EDITION_2026 }",
       kBuildError,
       "a in x.desc: its edition (number 1002) is newer than 2024"},
      {"UnknownEdition", test::DecodeHex("0a06 0a0161 70d00f"), kBuildError,
       "its edition (number 2000) is newer than 2024"},
      {"MalformedField", test::DecodeHex("0a0b 0a0161 2206 0a014d 1201ff"),
       kBuildError, "a in x.desc: the file's descriptor is malformed"},
      {"GroupThatContainsItself",
       "file { name: 'a' message_type { name: 'M' field { "
       "name: 'm' number: 1 type: TYPE_GROUP type_name: '.M' } } }",
       kBuildError,
       "a in x.desc: the group \"M.m\" does not have a type of its"},
      {"NamelessOption",
       EncodeDescriptorSet(
           "file { name: 'a' options { uninterpreted_option {} } }"),
       kInvalid, "an option has no complete name"},
  };
}

INSTANTIATE_TEST_SUITE_P(InvalidSets, InvalidDescriptorSetTest,
                         testing::ValuesIn(ListRejectCases()),
                         [](const auto& test_case) {
                           return test_case.param.name;
                         });

}  // namespace
}  // namespace dynmsg
