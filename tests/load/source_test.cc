// Loading .proto files and directories without protoc.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "dynmsg/base/status.h"
#include "dynmsg/load/load.h"
#include "dynmsg/schema/schema.h"
#include "gmock/gmock.h"
#include "google/protobuf/descriptor.h"
#include "gtest/gtest.h"
#include "tests/load/descriptor_sets.h"
#include "tests/support/files.h"
#include "tests/support/status.h"

namespace dynmsg {
namespace {

using ::absl::StatusCode;
using ::dynmsg::test::Fails;
using ::dynmsg::test::GetValueOrThrow;
using ::dynmsg::test::WriteTempDirectory;

std::string MakeProto3Source(const std::string& body) {
  return "syntax = 'proto3';\n" + body;
}

std::string GetDeclaringFileName(const Schema& schema,
                                 const std::string& type) {
  return std::string(
      GetValueOrThrow(schema.FindType(type)).descriptor().file()->name());
}

TEST(SourceTest, MatchesProtocOutput) {
  // Files with equal names would conflict if their declarations differed.
  const Schema schema = GetValueOrThrow(LoadSchema(
      {"proto/shop.proto", "proto/tensorflow", "proto/tensorflow.desc"},
      {.check_all = true}));
  EXPECT_EQ(
      schema.Names(NameKind::kFile),
      GetValueOrThrow(LoadSchema({"proto/shop.desc", "proto/tensorflow.desc"}))
          .Names(NameKind::kFile));
}

TEST(SourceTest, ResolvesImportsForAnyInputPaths) {
  const std::string root = WriteTempDirectory({
      {"src/a/a.proto",
       MakeProto3Source("import 'b/b.proto'; message A { B b = 1; }")},
      {"src/b/b.proto", MakeProto3Source("message B {}")},
      {"src/.git/c.proto", "hidden"},
      {"src/data.pb", "not a schema"},
  });
  const std::string a = root + "src/a/a.proto";
  const std::string b = root + "src/b/b.proto";
  for (const std::vector<std::string>& paths :
       {std::vector{a},
        {b, a},
        {a, a},
        {root},
        {root + "src/"},
        {root + "src/b", root + "src/a"}}) {
    const Schema schema = GetValueOrThrow(LoadSchema(paths));
    EXPECT_EQ(GetDeclaringFileName(schema, "A"), "a/a.proto");
    EXPECT_EQ(GetDeclaringFileName(schema, "B"), "b/b.proto");
  }
}

TEST(SourceTest, PrefersImportInImporterDirectory) {
  const std::string root = WriteTempDirectory({
      {"x/types.proto", MakeProto3Source("message Meta {}")},
      {"y/types.proto", MakeProto3Source("package y; message Meta {}")},
      {"y/api.proto",
       MakeProto3Source(
           "package y; import 'types.proto'; message A { Meta m = 1; }")},
  });
  const Type type = GetValueOrThrow(
      GetValueOrThrow(LoadSchema({root + "x", root + "y"})).FindType("A"));
  EXPECT_EQ(type.descriptor().field(0)->message_type()->full_name(), "y.Meta");
}

TEST(SourceTest, RejectsUtf16) {
  EXPECT_THAT(
      ParseSchemaFiles({{"a.proto", std::string("\xFF\xFEs\0y\0", 6)}}),
      Fails(StatusCode::kInvalidArgument, "a.proto: the input is UTF-16"));
}

TEST(SourceTest, SearchesImportPathsFirstInOrder) {
  const std::string root = WriteTempDirectory({
      {"a.proto", MakeProto3Source("import 'b.proto';")},
      {"b.proto", MakeProto3Source("message Beside {}")},
      {"one/b.proto", MakeProto3Source("message One {}")},
      {"two/b.proto", MakeProto3Source("message Two {}")},
  });
  const Schema schema = GetValueOrThrow(LoadSchema(
      {root + "a.proto"}, {.import_paths = {root + "two", root + "one"}}));
  EXPECT_EQ(GetDeclaringFileName(schema, "Two"), "b.proto");
  EXPECT_THAT(LoadSchema({}, {.import_paths = {root + "none"}}),
              Fails(StatusCode::kNotFound, "none: the import path is not"));
}

TEST(SourceTest, ResolvesConflictingImportNames) {
  const Schema schema = GetValueOrThrow(LoadSchema(
      {WriteTempDirectory({
          {"x/common.proto", MakeProto3Source("message X {}")},
          {"x/use.proto",
           MakeProto3Source("import 'common.proto'; message U { X x = 1; }")},
          {"y/common.proto", MakeProto3Source("message Y {}")},
          {"y/use.proto",
           MakeProto3Source("import 'common.proto'; message V { Y y = 1; }")},
          {"z.proto",
           MakeProto3Source("import 'x/common.proto'; message Z { X x = 1; }")},
          {"copy/of_x.proto", MakeProto3Source("message X {}")},
          {"p/q/far.proto", MakeProto3Source("message Far {}")},
          {"near.proto",
           MakeProto3Source("import 'q/far.proto'; message N { Far f = 1; }")},
          {"vendor/any.proto",
           MakeProto3Source("package google.protobuf; message Any {}")},
      })},
      {.check_all = true}));
  for (const char* name : {"U", "V", "Z", "N"}) {
    EXPECT_OK(schema.FindType(name));
  }
  EXPECT_EQ(GetValueOrThrow(schema.FindType("Any")).descriptor().field_count(),
            2);
}

TEST(SourceTest, SourcesAndSetsImportOneAnother) {
  const std::string root = WriteTempDirectory({
      {"top.proto",
       MakeProto3Source("import 'mid.proto'; message T { Mid m = 1; }")},
      {"mid.desc", R"(file {
         name: "mid.proto" dependency: "low.proto"
         message_type {
           name: "Mid" field { name: "l" number: 1 type_name: ".Low" } } })"},
      {"low.proto", MakeProto3Source("message Low {}")},
  });
  EXPECT_OK(GetValueOrThrow(LoadSchema({root})).FindType("T"));
  EXPECT_OK(
      GetValueOrThrow(LoadSchema({root + "mid.desc"}, {.import_paths = {root}}))
          .FindType("Mid"));
}

TEST(SourceTest, DefaultsToProto2WithoutLogging) {
  testing::internal::CaptureStderr();
  const Schema schema = GetValueOrThrow(ParseSchemaFiles(
      {{"a.proto",
        "\xEF\xBB\xBF// First.\nmessage A { required int32 n = 1; }"}}));
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  google::protobuf::SourceLocation location;
  ASSERT_TRUE(GetValueOrThrow(schema.FindType("A"))
                  .descriptor()
                  .GetSourceLocation(&location));
  EXPECT_EQ(location.leading_comments, " First.\n");
  EXPECT_EQ(location.start_line, 1);
  EXPECT_EQ(location.end_line, 1);
}

TEST(SourceTest, DetectsSourceByContent) {
  EXPECT_OK(GetValueOrThrow(ParseSchema(MakeProto3Source("message A {}")))
                .FindType("A"));
}

TEST(SourceTest, ErrorsHaveLineAndColumn) {
  const struct {
    std::string source;
    StatusCode code;
    std::string text;
  } cases[] = {
      {MakeProto3Source("message A { int32 n 1; }"),
       StatusCode::kInvalidArgument, "a.proto:2:21: Missing field number"},
      {"\nmessage A { optional B b = 1; }", StatusCode::kFailedPrecondition,
       "a.proto:2:22: \"B\" is not defined"},
      {MakeProto3Source("\nimport 'gone.proto';"), StatusCode::kNotFound,
       "a.proto:3:1: the import \"gone.proto\" was not found"},
      {MakeProto3Source("import '../b.proto';"), StatusCode::kNotFound,
       "\"../b.proto\""},
      {MakeProto3Source("import 'a.proto';"), StatusCode::kInvalidArgument,
       "a cycle"},
      {MakeProto3Source("option (nope) = 1;"), StatusCode::kFailedPrecondition,
       "a.proto:2:8: Option \"(nope)\" unknown"},
      {"edition = '2099';", StatusCode::kInvalidArgument, "a.proto:1:11: "},
  };
  for (const auto& test_case : cases) {
    const std::string root = WriteTempDirectory(
        {{"in/a.proto", test_case.source}, {"b.proto", MakeProto3Source("")}});
    EXPECT_THAT(LoadSchema({root + "in/a.proto"}),
                Fails(test_case.code, test_case.text));
  }
}

TEST(SourceTest, ErrorsHaveErrorDetail) {
  using enum ErrorReason;
  const struct {
    std::string name;
    std::string content;
    ErrorReason reason;
    std::optional<uint64_t> line;
    std::optional<uint64_t> column;
  } cases[] = {
      {"a \"b\".proto", MakeProto3Source("message A { int32 n 1; }"),
       kMalformed, 2, 21},
      {"a.proto", "\nmessage A { optional B b = 1; }", kMalformed, 2, 22},
      {"a.proto", MakeProto3Source("\nimport 'gone.proto';"),
       kImportPathRequired, 3, 1},
      {"a.json", "{\n\"fil\": 1, }", kMalformed, 2, 1},
      {"a.txtpb", "file {", kTruncated, 1, 7},
      {"a.txtpb",
       "file { name: 'a' dependency: 'gone' }",
       kImportPathRequired,
       {},
       {}},
      {"a.desc", "\x01\x02", kMalformed, {}, {}},
  };
  for (const auto& test_case : cases) {
    const absl::Status status =
        ParseSchemaFiles({{test_case.name, test_case.content}}).status();
    const ErrorDetail detail = GetErrorDetail(status);
    EXPECT_EQ(detail.reason, test_case.reason) << status;
    EXPECT_EQ(detail.file, test_case.name) << status;
    EXPECT_EQ(detail.line, test_case.line) << status;
    EXPECT_EQ(detail.column, test_case.column) << status;
  }
  EXPECT_EQ(GetErrorDetail(LoadSchema({"gone.desc"}).status()).file,
            "gone.desc");
}

TEST(SourceTest, ReportsEmptyDirectoryAndMissingFile) {
  const std::string root = test::MakeTempDir();
  EXPECT_THAT(LoadSchema({root}), Fails(StatusCode::kNotFound, "contains no"));
  EXPECT_THAT(LoadSchema({root + "/gone.desc"}),
              Fails(StatusCode::kNotFound, "gone.desc"));
}

}  // namespace
}  // namespace dynmsg
