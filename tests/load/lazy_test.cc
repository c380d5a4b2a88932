// Tests of errors, thread safety and lifetimes under lazy building, and of the
// limits that prevent stack overflow in libprotobuf.

#include <filesystem>
#include <string>
#include <thread>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/load/load.h"
#include "dynmsg/message/message.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/schema.h"
#include "gmock/gmock.h"
#include "google/protobuf/descriptor.pb.h"
#include "gtest/gtest.h"
#include "tests/load/descriptor_sets.h"
#include "tests/support/schemas.h"
#include "tests/support/status.h"

namespace dynmsg {
namespace {

using ::absl::StatusCode;
using ::dynmsg::test::EncodeDescriptorSet;
using ::dynmsg::test::Fails;
using ::dynmsg::test::GetValueOrThrow;

constexpr StatusCode kLimitExceeded = StatusCode::kResourceExhausted;

std::string RepeatText(const std::string& text, int count) {
  std::string repeated;
  for (int i = 0; i < count; ++i) repeated += text;
  return repeated;
}

// Returns `count` files named f1, f2 and so on. Each declares a type with a
// field of the previous file's type.
std::string MakeFileChain(int count, bool with_imports) {
  std::string text = "file { name: 'f1' message_type { name: 'M1' } }";
  for (int i = 2; i <= count; ++i) {
    absl::SubstituteAndAppend(
        &text,
        "file { name: 'f$0' $2 message_type { name: 'M$0' "
        "field { name: 'm' number: 1 type_name: '.M$1' } } }",
        i, i - 1,
        with_imports ? absl::StrCat("dependency: 'f", i - 1, "'") : "");
  }
  return EncodeDescriptorSet(text);
}

TEST(LazyBuildTest, BuildsOnlyFilesRequiredByLookup) {
  const Schema schema = GetValueOrThrow(ParseSchema(MakeFileChain(3, true)));
  EXPECT_THAT(schema.ListTypeNames(), testing::Contains("M3"));
  EXPECT_FALSE(schema.pool().InternalIsFileLoaded("f1"));
  ASSERT_OK(schema.FindType("M2"));
  EXPECT_TRUE(schema.pool().InternalIsFileLoaded("f1"));
  EXPECT_FALSE(schema.pool().InternalIsFileLoaded("f3"));
}

TEST(LazyBuildTest, ReportsBuildErrorOnFirstUse) {
  const std::string set = EncodeDescriptorSet(R"(
    file {
      name: "good"
      message_type { name: "Good" extension_range { start: 1 end: 9 } }
    }
    file {
      name: "bad" dependency: "good"
      message_type { name: "Bad" field { name: "x" number: 1 type_name: ".X" } }
      extension { name: "flag" number: 1 type: TYPE_BOOL extendee: ".Good" }
    }
    file { name: "user" dependency: "bad" message_type { name: "User" } })");
  const auto reports_build_error =
      Fails(StatusCode::kFailedPrecondition,
            "bad in the schema: Bad.x: \".X\" is not defined");
  const Schema schema = GetValueOrThrow(ParseSchema(set));
  EXPECT_THAT(schema.FindType("User"), reports_build_error);
  EXPECT_THAT(schema.FindType("Bad"), reports_build_error);
  EXPECT_THAT(schema.FindFile("user"), reports_build_error);
  EXPECT_THAT(GetValueOrThrow(schema.FindType("Good")).FindExtension("flag"),
              reports_build_error);
  EXPECT_THAT(ParseSchema(set, {.check_all = true}), reports_build_error);
}

TEST(LazyBuildTest, ResolvesRelativeExtendee) {
  const auto unresolved = test::ParseProtoFiles({
      {"m.proto", "syntax = 'proto2'; package p; message M { extensions 5; }"},
      {"e.proto", R"(syntax = 'proto2'; package p.q; import 'm.proto';
                     message Scope { extend M { optional int32 n = 5; } })"},
  });
  const Type type = GetValueOrThrow(
      GetValueOrThrow(ParseSchema(unresolved.SerializeAsString()))
          .FindType("p.M"));
  ASSERT_NE(type.layout().FindField(5), nullptr);
  EXPECT_EQ(type.layout().FindField(5)->descriptor->full_name(), "p.q.Scope.n");
}

TEST(LazyBuildTest, MessageOutlivesSchemaAndDescriptorBytes) {
  const Message message = GetValueOrThrow(Message::ParseFrom(
      GetValueOrThrow(
          GetValueOrThrow(ParseSchema(MakeFileChain(3, true))).FindType("M2")),
      std::string("\x0a\x00", 2)));
  EXPECT_EQ(message.proto().ByteSizeLong(), 2);
  EXPECT_OK(message.type().schema().FindType("M3"));
}

TEST(LazyBuildTest, ThreadsShareOneSchema) {
  constexpr int kTypes = 40;
  const Schema schema =
      GetValueOrThrow(ParseSchema(MakeFileChain(kTypes, true)));
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int thread = 0; thread < 4; ++thread) {
    threads.emplace_back([&schema] {
      for (int i = 2; i <= kTypes; ++i) {
        const Type type =
            GetValueOrThrow(schema.FindType(absl::StrCat("M", i)));
        EXPECT_OK(type.layout().GetPrototype());
        EXPECT_EQ(type.layout().FindPayloadType(absl::StrCat("x/M", i - 1)),
                  &type.layout().FindField(1)->message());
      }
    });
  }
}

TEST(LimitsTest, ImportDepth) {
  EXPECT_OK(GetValueOrThrow(ParseSchema(MakeFileChain(kMaxImportDepth, true)))
                .FindType(absl::StrCat("M", kMaxImportDepth)));
  EXPECT_THAT(ParseSchema(MakeFileChain(kMaxImportDepth + 1, true)),
              Fails(kLimitExceeded, "import depth limit"));
}

TEST(LimitsTest, TypeReferencesDoNotBuildUnimportedFiles) {
  const Schema schema = GetValueOrThrow(ParseSchema(MakeFileChain(3, false)));
  EXPECT_THAT(schema.FindType("M3"),
              Fails(StatusCode::kFailedPrecondition, "f3 in the schema"));
  EXPECT_FALSE(schema.pool().InternalIsFileLoaded("f1"));
}

TEST(LimitsTest, DeclarationNesting) {
  const auto make_nested_set = [](int levels) {
    return EncodeDescriptorSet(
        "file { name: 'a' message_type { name: 'M' " +
        RepeatText("nested_type { name: 'M' ", levels - 1) +
        RepeatText("}", levels + 1));
  };
  EXPECT_OK(ParseSchema(make_nested_set(kMaxDeclarationNesting),
                        {.check_all = true}));
  EXPECT_THAT(ParseSchema(make_nested_set(kMaxDeclarationNesting + 1)),
              Fails(kLimitExceeded, "declaration nesting limit"));
  EXPECT_THAT(ParseSchemaFiles({{"a.proto", RepeatText("message M {", 20000)}}),
              Fails(kLimitExceeded, "declaration nesting limit of 31"));
}

TEST(LimitsTest, NameLength) {
  EXPECT_THAT(ParseSchema(EncodeDescriptorSet(
                  "file { name: 'a' message_type { name: '" +
                  RepeatText("M", kMaxFullNameBytes) + "' } }")),
              Fails(kLimitExceeded, "name limit"));
  for (const int size : {2000, 100000}) {
    EXPECT_THAT(ParseSchemaFiles(
                    {{"a.proto", "message " + RepeatText("M", size) + " {}"}}),
                Fails(kLimitExceeded, "name limit of 1024"));
  }
}

std::string MakeSourceWithOption(const std::string& option) {
  return R"(
    syntax = "proto2";
    import "google/protobuf/descriptor.proto";
    message Tree { optional Tree t = 1; optional string s = 2; }
    extend google.protobuf.FileOptions { optional Tree tree = 5000; }
    option (tree))" +
         option + ";";
}

TEST(LimitsTest, OptionNesting) {
  const auto value = [](int levels) {
    return " = {" + RepeatText("t {", levels - 1) + RepeatText("}", levels);
  };
  EXPECT_OK(ParseSchema(MakeSourceWithOption(value(kMaxOptionNesting))));
  EXPECT_OK(ParseSchema(
      MakeSourceWithOption(" = { s: '" + RepeatText("{", 999) + "' }")));
  for (const std::string& option : {value(kMaxOptionNesting + 1), value(20000),
                                    " = {" + RepeatText("t <", 20000) + "}",
                                    RepeatText(".t", 2000) + ".s = ''"}) {
    const std::string source = MakeSourceWithOption(option);
    const auto exceeds_nesting_limit =
        Fails(kLimitExceeded, "option nesting limit");
    EXPECT_THAT(ParseSchema(source), exceeds_nesting_limit);
    EXPECT_THAT(
        ParseSchema(
            test::ParseProtoFiles({{"a.proto", source}}).SerializeAsString()),
        exceeds_nesting_limit);
  }
}

TEST(LimitsTest, TypeChainOfAggregateOption) {
  std::string source = MakeSourceWithOption(" = { s: '' }");
  for (int i = 0; i < kMaxTypeChain; ++i) {
    absl::StrAppend(&source, "message M", i, " {}");
  }
  EXPECT_THAT(ParseSchema(source), Fails(kLimitExceeded, "type chain limit"));
}

TEST(LimitsTest, SchemaSize) {
  const std::string path =
      test::WriteTempDirectory({{"big.desc", ""}}) + "big.desc";
  std::filesystem::resize_file(path, kMaxSchemaBytes + 1);  // Sparse.
  EXPECT_THAT(LoadSchema({path}), Fails(kLimitExceeded, "schema size limit"));
  std::filesystem::remove(path);
}

TEST(LimitsTest, DepthOption) {
  EXPECT_THAT(LoadSchema({}, {.max_depth = kHighestMaxDepth + 1}),
              Fails(StatusCode::kInvalidArgument, "from 0 to 1000"));
}

}  // namespace
}  // namespace dynmsg
