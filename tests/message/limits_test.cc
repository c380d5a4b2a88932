// Tests that edits enforce the depth, size and type chain limits.

#include "dynmsg/base/limits.h"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "dynmsg/message/builder.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/view.h"
#include "gmock/gmock.h"
#include "google/protobuf/message.h"
#include "gtest/gtest.h"
#include "tests/message/samples.h"
#include "tests/support/files.h"
#include "tests/support/schemas.h"
#include "tests/support/status.h"

namespace dynmsg::test {
namespace {

using enum absl::StatusCode;

Type MakeTreeType(int max_depth) {
  return GetValueOrThrow(MakeSchemaFromProto(R"(syntax = "proto3";
      message Tree {
        Tree next = 1;
        repeated Tree kids = 2;
        map<int32, Tree> trees = 3;
        map<int32, int32> counts = 4;
      })",
                                             {.max_depth = max_depth})
                             .FindType("Tree"));
}

Builder GetDescendantBuilder(Builder& root, int depth) {
  Builder child = GetValueOrThrow(root.GetFieldBuilder("next"));
  for (int i = 1; i < depth; ++i) {
    child = GetValueOrThrow(child.GetFieldBuilder("next"));
  }
  return child;
}

TEST(DepthLimitTest, EditsAndParsingShareTheLimit) {
  const Type type = MakeTreeType(4);
  const Message leaf(type);
  const Message two_levels =
      GetValueOrThrow(Message::ParseFrom(type, DecodeHex("0a020a00")));
  const Message one_level = GetValueOrThrow(two_levels.Get<Message>("next"));
  using EditFunction = std::function<absl::Status(Builder&)>;
  // Each edit adds two nesting levels.
  const std::vector<EditFunction> edits = {
      [&](Builder& builder) { return builder.SetField("next", one_level); },
      [&](Builder& builder) { return builder.MergeField("next", one_level); },
      [&](Builder& builder) {
        return builder.AddRepeatedField("kids", one_level);
      },
      [&](Builder& builder) {
        return builder.SetField("kids", Value::List{leaf, one_level});
      },
      [&](Builder& builder) { return builder.PutMapValue("trees", 1, leaf); },
      [&](Builder& builder) {
        return builder.GetMapValueBuilder("trees", 1).status();
      },
      [&](Builder& builder) {
        return builder.AddRepeatedField(
            "trees", GetValueOrThrow(builder.NewBuilderForField("trees")));
      },
      [&](Builder& builder) { return builder.MergeFrom(two_levels); },
      [&](Builder& builder) {
        return builder.MergeFrom(DecodeHex("0a020a00"));
      },
      [&](Builder& builder) {
        return builder.MergeFrom(DecodeHex("1a020801"));
      },
      [&](Builder& builder) {
        return builder.MergeUnknownFields(DecodeHex("7b7b7c7c"));
      },
  };
  for (size_t i = 0; i < edits.size(); ++i) {
    SCOPED_TRACE(i);
    Builder valid_root(type);
    Builder depth_two_child = GetDescendantBuilder(valid_root, 2);
    EXPECT_OK(edits[i](depth_two_child));
    EXPECT_OK(
        Message::ParseFrom(type, GetValueOrThrow(valid_root.Serialize())));

    Builder overflow_root(type);
    Builder depth_three_child = GetDescendantBuilder(overflow_root, 3);
    EXPECT_THAT(edits[i](depth_three_child),
                Fails(kResourceExhausted, "depth limit of 4"));
    EXPECT_EQ(FormatSingleLine(depth_three_child), "");
  }
}

TEST(DepthLimitTest, DetachedChildHasDepthZero) {
  Builder root(MakeTreeType(kHighestMaxDepth));
  Builder deepest_child = GetDescendantBuilder(root, kHighestMaxDepth);
  EXPECT_THAT(deepest_child.GetFieldBuilder("next"),
              Fails(kResourceExhausted, "Tree.next"));
  EXPECT_THAT(deepest_child.PutMapValue("counts", 1, 1),
              Fails(kResourceExhausted, "depth"));
  EXPECT_EQ(GetValueOrThrow(Message::ParseFrom(
                root.type(), GetValueOrThrow(root.Serialize()))),
            root.BuildPartial());
  root.Clear();
  EXPECT_OK(deepest_child.GetFieldBuilder("next"));
}

TEST(DepthLimitTest, RejectsCopyOfCallerMessageOverTheLimit) {
  const Type type = MakeTreeType(4);
  const std::unique_ptr<google::protobuf::Message> proto(
      Message(type).proto().New());
  ASSERT_TRUE(proto->ParseFromString(DecodeHex("0a080a060a040a020a00")));
  EXPECT_THAT(
      Message::CopyOf(GetValueOrThrow(MessageView::FromProto(type, *proto))),
      Fails(kResourceExhausted, "depth"));
  EXPECT_THAT(GetValueOrThrow(Builder::Wrap(type, proto.get())).Build(),
              Fails(kResourceExhausted, "depth"));
}

TEST(SizeLimitTest, AppliesToRootMessageSize) {
  constexpr size_t kMebibyte = size_t{1} << 20;
  Builder large_node(GetOracleType("p3.Node"));
  ASSERT_OK(large_node.SetField("tag", std::string(kMebibyte, 'x')));
  const Value mebibyte_value = large_node;

  Builder root(large_node.type());
  Builder next = GetValueOrThrow(root.GetFieldBuilder("next"));
  ASSERT_OK(root.SetField("kids", Value::List(2, mebibyte_value)));
  EXPECT_THAT(
      next.SetField("kids", Value::List(kMaxMessageBytes / kMebibyte - 2,
                                        mebibyte_value)),
      Fails(kResourceExhausted, "size limit"));
  EXPECT_EQ(FormatSingleLine(next), "");
}

TEST(TypeChainLimitTest, RejectsEveryCallOnTypeOverTheLimit) {
  std::string source = R"(syntax = "proto3"; message Last {})";
  for (int i = 0; i <= kMaxTypeChain; ++i) {
    absl::StrAppend(&source, "message M", i, " { int32 v = 1; ",
                    i == kMaxTypeChain ? "Last" : absl::StrCat("M", i + 1),
                    " next = 2; }");
  }
  const Type type = GetValueOrThrow(MakeSchemaFromProto(source).FindType("M0"));
  Builder builder(type);
  const auto is_resource_exhausted = Fails(kResourceExhausted, "");
  EXPECT_THAT(builder.SetField(GetValueOrThrow(type.FindField("v")), 1),
              is_resource_exhausted);
  EXPECT_THAT(builder.Get<int32_t>(GetValueOrThrow(type.FindField("v"))),
              is_resource_exhausted);
  EXPECT_THAT(builder.MergeFrom(Message(type)), is_resource_exhausted);
  EXPECT_THAT(builder.MergeFrom(builder), is_resource_exhausted);
  EXPECT_THAT(builder.SetUnknownFields(""), is_resource_exhausted);
  EXPECT_THAT(builder.Clone().Build(), is_resource_exhausted);
  EXPECT_THAT(builder.BuildPartial().ToBuilder().Serialize(),
              is_resource_exhausted);
  EXPECT_THAT(Message::ParseFrom(type, ""), is_resource_exhausted);
  EXPECT_EQ(builder.ToString(), "");
}

}  // namespace
}  // namespace dynmsg::test
