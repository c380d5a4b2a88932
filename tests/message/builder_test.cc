// Tests the Builder features that Java lacks. java/ tests the common features.

#include "dynmsg/message/builder.h"

#include <cstdint>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "dynmsg/message/chain.h"
#include "gmock/gmock.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"
#include "google/protobuf/util/message_differencer.h"
#include "gtest/gtest.h"
#include "tests/message/samples.h"
#include "tests/support/schemas.h"
#include "tests/support/status.h"

namespace dynmsg::test {
namespace {

using google::protobuf::FieldDescriptor;
using testing::ElementsAre;
using testing::Pair;
using enum absl::StatusCode;

TEST(BuilderTest, ValidatesCallsByDescriptor) {
  Builder builder(GetOracleType("p3.All"));
  const auto find_field = [&](const char* name) {
    return GetValueOrThrow(builder.type().FindField(name));
  };
  const FieldDescriptor* foreign_field =
      GetValueOrThrow(GetOracleType("p2.All").FindField("i32"));
  const FieldDescriptor* null_field = nullptr;
  ASSERT_OK(builder.SetField(find_field("i32"), 1));
  ASSERT_OK(builder.AddRepeatedField(find_field("ints"), 2));
  ASSERT_OK(builder.SetRepeatedField(find_field("ints"), 0, 3));
  EXPECT_EQ(GetValueOrThrow(builder.Get<int32_t>(find_field("ints"), 0)), 3);

  EXPECT_THAT(builder.SetField(foreign_field, 1),
              Fails(kInvalidArgument, "not a member"));
  EXPECT_THAT(builder.Get<int32_t>(foreign_field),
              Fails(kInvalidArgument, "not a member"));
  EXPECT_THAT(builder.SetField(null_field, 1), Fails(kInvalidArgument, "null"));
  EXPECT_THAT(builder.HasField(null_field), Fails(kInvalidArgument, "null"));
  EXPECT_THAT(builder.SetField(find_field("ints"), 1),
              Fails(kInvalidArgument, "whole list"));
  EXPECT_THAT(builder.AddRepeatedField(find_field("i32"), 1),
              Fails(kInvalidArgument, "a list"));
  EXPECT_THAT(builder.ClearOneof("pik"),
              Fails(kNotFound, R"(did you mean "pick"?)"));
  for (const int64_t index : {int64_t{-1}, int64_t{1}, int64_t{1} << 32}) {
    EXPECT_THAT(builder.SetRepeatedField(find_field("ints"), index, 4),
                Fails(kOutOfRange, "for size 1"));
    EXPECT_THAT(builder.Get<int32_t>(find_field("ints"), index),
                Fails(kOutOfRange, "for size 1"));
  }
  EXPECT_EQ(FormatSingleLine(builder), "i32: 1 ints: 3");

  Builder oneof_member = GetValueOrThrow(builder.GetFieldBuilder("o_node"));
  ASSERT_OK(builder.SetField(find_field("o_int"), 5));
  ASSERT_OK(oneof_member.SetField("v", 6));
  EXPECT_EQ(FormatSingleLine(builder), "i32: 1 ints: 3 o_int: 5");
}

TEST(BuilderTest, FindsExtensionsByName) {
  Builder builder(GetOracleType("p2.All"));
  ASSERT_OK(builder.SetField("p2.ext_int", 1));
  EXPECT_EQ(GetValueOrThrow(builder.Get<int32_t>("(ext_int)")), 1);
  EXPECT_THAT(builder.HasField("p2.ext_need"),
              Fails(kInvalidArgument, "not a member of p2.All"));
}

TEST(BuilderTest, BuildOnRvalueMovesContent) {
  Builder node = ParseSample("p3.Node", "v: 1").ToBuilder();
  const google::protobuf::Message* content = &node.proto();
  const Message built = GetValueOrThrow(std::move(node).Build());
  EXPECT_EQ(&built.proto(), content);

  // NOLINTBEGIN(bugprone-use-after-move): a moved-from builder is empty.
  EXPECT_EQ(FormatSingleLine(node), "");
  ASSERT_OK(node.SetField(GetValueOrThrow(node.type().FindField("v")), 2));
  Builder moved = std::move(node);
  ASSERT_OK(node.SetField(GetValueOrThrow(node.type().FindField("v")), 3));
  // NOLINTEND(bugprone-use-after-move)
  EXPECT_EQ(FormatSingleLine(built), "v: 1");
  EXPECT_EQ(FormatSingleLine(moved), "v: 2");
}

TEST(BuilderTest, BuildOnLinkedRvalueCopiesContent) {
  Builder node(GetOracleType("p3.Node"));
  Builder next = GetValueOrThrow(node.GetFieldBuilder("next"));
  const Message built_child =
      GetValueOrThrow(GetValueOrThrow(node.GetFieldBuilder("next")).Build());
  const Message built_root = GetValueOrThrow(std::move(node).Build());
  ASSERT_OK(next.SetField("v", 1));
  EXPECT_EQ(FormatSingleLine(built_child), "");
  EXPECT_EQ(FormatSingleLine(built_root), "next { }");
}

TEST(BuilderTest, ChildOutlivesParentAndSchema) {
  Builder descendant(GetValueOrThrow(MakeSchemaFromProto(R"(syntax = "proto3";
      message M { M next = 1; int32 v = 2; })")
                                         .FindType("M")));
  for (int i = 0; i < 3; ++i) {
    descendant = GetValueOrThrow(descendant.GetFieldBuilder("next"));
  }
  ASSERT_OK(descendant.SetField("v", 1));
  EXPECT_EQ(FormatSingleLine(descendant), "v: 1");
}

TEST(BuilderTest, MergesSelfAncestorsAndDescendants) {
  Builder node = ParseSample("p3.Node", "nums: 1 next { nums: 2 }").ToBuilder();
  Builder next = GetValueOrThrow(node.GetFieldBuilder("next"));
  ASSERT_OK(node.MergeFrom(node));
  EXPECT_EQ(FormatSingleLine(node), "next { nums: 2 nums: 2 } nums: 1 nums: 1");
  ASSERT_OK(next.MergeFrom(node));
  EXPECT_EQ(FormatSingleLine(next),
            "next { nums: 2 nums: 2 } nums: 2 nums: 2 nums: 1 nums: 1");
  ASSERT_OK(
      node.SetField("next", GetValueOrThrow(next.GetFieldBuilder("next"))));
  EXPECT_EQ(FormatSingleLine(node), "next { nums: 2 nums: 2 } nums: 1 nums: 1");
}

TEST(BuilderTest, ReparsesSameNamedTypeFromAnotherSchema) {
  const Type newer_type =
      GetValueOrThrow(MakeSchemaFromProto(R"(syntax = "proto3"; package p3;
      message Node { int64 value = 1; bytes tag = 2; bool added = 9; })")
                          .FindType("Node"));
  Builder node(GetOracleType("p3.Node"));
  const Message compatible_message = GetValueOrThrow(
      Chain(newer_type).SetField("value", 4).SetField("added", true).Build());
  ASSERT_OK(node.MergeFrom(compatible_message));
  ASSERT_OK(node.SetField("next", compatible_message));
  EXPECT_THAT(node.MergeFrom(GetValueOrThrow(
                  Chain(newer_type).SetField("tag", "\xff").Build())),
              Fails(kDataLoss, "UTF-8"));
  EXPECT_THAT(node.ClearField(GetValueOrThrow(newer_type.FindField("tag"))),
              Fails(kInvalidArgument, "pass its name"));
  EXPECT_EQ(FormatSingleLine(node), "v: 4 next { v: 4 9: 1 } 9: 1");
}

TEST(BuilderTest, InsertsMultipleValuesAtEveryIndex) {
  for (int index = 0; index <= 5; ++index) {
    for (int count = 0; count <= 7; ++count) {
      Builder node =
          ParseSample("p3.Node", "nums: [1, 2, 3, 4, 5]").ToBuilder();
      std::vector<int32_t> inserted_values(count);
      std::iota(inserted_values.begin(), inserted_values.end(), 10);
      ASSERT_OK(node.InsertAllRepeatedField(
          "nums", index, {inserted_values.begin(), inserted_values.end()}));
      std::vector<int32_t> expected = {1, 2, 3, 4, 5};
      expected.insert(expected.begin() + index, inserted_values.begin(),
                      inserted_values.end());
      EXPECT_EQ(GetValueOrThrow(node.GetList<int32_t>("nums")), expected);
    }
  }
}

TEST(BuilderTest, RemovesMultipleElementsAtomically) {
  Builder node =
      ParseSample("p3.Node", "kids: [{v: 1}, {v: 2}, {v: 3}, {v: 4}]")
          .ToBuilder();
  std::vector<Builder> children =
      GetValueOrThrow(node.GetRepeatedFieldBuilders("kids"));
  EXPECT_THAT(node.RemoveAllRepeatedField("kids", {0, 4}),
              Fails(kOutOfRange, "index 4"));
  ASSERT_OK(node.RemoveAllRepeatedField("kids", {2, 0, 2}));
  for (Builder& child : children) ASSERT_OK(child.SetField("tag", "x"));
  EXPECT_EQ(FormatSingleLine(node),
            R"(kids { v: 2 tag: "x" } kids { v: 4 tag: "x" })");
  EXPECT_EQ(FormatSingleLine(children[2]), R"(v: 3 tag: "x")");
}

TEST(BuilderTest, RemovesMultipleKeysFromIndexedMap) {
  Builder builder(GetOracleType("p3.All"));
  Value::List keys_to_remove = {"absent"};
  for (int i = 0; i < 40; ++i) {
    ASSERT_OK(builder.PutMapValue("by_name", absl::StrCat("k", i), i));
    if (i % 19 != 0) keys_to_remove.emplace_back(absl::StrCat("k", i));
  }
  ASSERT_OK(builder.RemoveAllMapKeys("by_name", keys_to_remove));
  ASSERT_OK(builder.PutAllMapValues("by_name", {{"k1", -1}, {"k0", -2}}));
  EXPECT_THAT(GetValueOrThrow(builder.GetMap<std::string, int32_t>("by_name")),
              ElementsAre(Pair("k0", -2), Pair("k19", 19), Pair("k38", 38),
                          Pair("k1", -1)));
  EXPECT_THAT(builder.GetMapValue("by_name", "k2"),
              Fails(kNotFound, R"(no key "k2")"));
  EXPECT_EQ(
      GetValueOrThrow(GetValueOrThrow(builder.GetMapValueOr("by_name", "k2", 7))
                          .As<int32_t>()),
      7);
}

TEST(BuilderTest, MapValueBuilderIsLinkedUntilValueIsRemoved) {
  Builder builder(GetOracleType("p3.All"));
  std::vector<Builder> values;
  values.reserve(4);
  for (int key = 0; key < 4; ++key) {
    values.push_back(GetValueOrThrow(builder.GetMapValueBuilder("by_id", key)));
  }
  ASSERT_OK(builder.RemoveMapKey("by_id", 0));
  ASSERT_OK(builder.PutMapValue("by_id", 1, ParseSample("p3.Node", "v: 8")));
  ASSERT_OK(builder.MergeFrom(
      ParseSample("p3.All", "by_id { key: 2 value { v: 9 } }")));
  // The comparison makes libprotobuf switch to the map's hash table
  // representation.
  EXPECT_TRUE(google::protobuf::util::MessageDifferencer::Equals(
      builder.proto(), builder.proto()));
  for (Builder& value : values) {
    ASSERT_OK(value.SetField(GetValueOrThrow(value.type().FindField("v")), 1));
  }

  EXPECT_EQ(
      FormatHexBytes(builder),
      FormatHexBytes(ParseSample("p3.All", R"(by_id { key: 1 value { v: 8 } }
      by_id { key: 2 value { v: 9 } } by_id { key: 3 value { v: 1 } })")));
  EXPECT_EQ(FormatSingleLine(values[0]), "v: 1");
  EXPECT_THAT(builder.GetMapValueBuilder("by_name", "a"),
              Fails(kInvalidArgument, "int32 values"));
}

TEST(BuilderTest, EditsUnknownFields) {
  Builder builder(GetOracleType("p3.Empty"));
  ASSERT_OK(builder.SetUnknownFields("\x10\x01\x08\x02\x10\x03"));
  EXPECT_THAT(builder.SetUnknownFields("\x08"), Fails(kDataLoss, "byte 0"));
  builder.ClearUnknownField(1);
  EXPECT_EQ(builder.GetUnknownFields(), "\x10\x01\x10\x03");
  builder.ClearUnknownFields();
  EXPECT_EQ(builder.GetUnknownFields(), "");
}

TEST(ChainTest, AppliesEveryOperation) {
  const Message node = ParseSample("p3.Node", "v: 1");
  EXPECT_EQ(
      GetValueOrThrow(Chain(GetOracleType("p3.All"))
                          .MergeFrom(ParseSample("p3.All", "i32: 1 o_int: 1"))
                          .ClearField("i32")
                          .ClearOneof("pick")
                          .MergeField("node", node)
                          .AddAllRepeatedField("ints", {1, 2})
                          .AddRepeatedField("ints", 3)
                          .InsertRepeatedField("ints", 0, 4)
                          .SetRepeatedField("ints", 1, 5)
                          .RemoveRepeatedField("ints", 2)
                          .PutMapValue("by_name", "a", 1)
                          .PutMapValue("by_name", "b", 2)
                          .RemoveMapKey("by_name", "a")
                          .Build()),
      ParseSample(
          "p3.All",
          "node { v: 1 } ints: [4, 5, 3] by_name { key: 'b' value: 2 }"));
}

TEST(ChainTest, StopsAtTheFirstError) {
  Builder node(GetOracleType("p3.Node"));
  EXPECT_THAT(Chain(node)
                  .SetField("v", 1)
                  .SetField("tag", 2)
                  .SetField("v", 3)
                  .SetField("nope", 4)
                  .Build(),
              Fails(kInvalidArgument, "p3.Node.tag"));
  EXPECT_EQ(FormatSingleLine(node), "v: 1");
}

}  // namespace
}  // namespace dynmsg::test
