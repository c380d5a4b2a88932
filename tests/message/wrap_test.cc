// Tests builders that wrap caller-owned messages.

#include <memory>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "dynmsg/message/builder.h"
#include "dynmsg/schema/schema.h"
#include "gmock/gmock.h"
#include "google/protobuf/arena.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/dynamic_message.h"
#include "google/protobuf/message.h"
#include "google/protobuf/struct.pb.h"
#include "gtest/gtest.h"
#include "tests/message/samples.h"
#include "tests/support/files.h"
#include "tests/support/status.h"

namespace dynmsg::test {
namespace {

namespace pb = google::protobuf;
using enum absl::StatusCode;

Builder WrapGeneratedMessage(pb::Message& proto) {
  const Schema schema = Schema::FromPool(*pb::DescriptorPool::generated_pool());
  return GetValueOrThrow(Builder::Wrap(
      GetValueOrThrow(schema.TypeOf(*proto.GetDescriptor())), &proto));
}

// The test parameter is true if the message is allocated on an arena.
class WrapGeneratedTest : public testing::TestWithParam<bool> {
 protected:
  template <typename Generated>
  Generated& CreateMessage() {
    auto* proto = pb::Arena::Create<Generated>(GetParam() ? &arena_ : nullptr);
    if (!GetParam()) heap_message_.reset(proto);
    return *proto;
  }

 private:
  pb::Arena arena_;
  std::unique_ptr<pb::Message> heap_message_;
};

INSTANTIATE_TEST_SUITE_P(, WrapGeneratedTest, testing::Bool());

TEST_P(WrapGeneratedTest, MapEditsAreVisibleToGeneratedAccessors) {
  auto& struct_proto = CreateMessage<pb::Struct>();
  for (int i = 0; i < 20; ++i) {
    (*struct_proto.mutable_fields())[absl::StrCat(i)].set_number_value(i);
  }
  Builder builder = WrapGeneratedMessage(struct_proto);
  Builder value_builder =
      GetValueOrThrow(builder.GetMapValueBuilder("fields", "7"));
  const pb::FieldDescriptor* number_field =
      GetValueOrThrow(value_builder.type().FindField("number_value"));
  for (const double value : {70.0, 71.0}) {
    ASSERT_OK(value_builder.SetField(number_field, value));
    EXPECT_EQ(struct_proto.fields().at("7").number_value(), value);
  }
  ASSERT_OK(builder.PutMapValue("fields", "8", value_builder));
  EXPECT_EQ(struct_proto.fields().at("8").number_value(), 71);
  ASSERT_OK(builder.RemoveMapKey("fields", "7"));
  EXPECT_FALSE(struct_proto.fields().contains("7"));
  EXPECT_EQ(GetValueOrThrow(value_builder.Get<double>(number_field)), 71);

  // Sets the value of key "9" to `bool_value: true`.
  ASSERT_OK(builder.MergeFrom(DecodeHex("0a07 0a0139 12022001")));
  EXPECT_TRUE(struct_proto.fields().at("9").bool_value());
  EXPECT_EQ(struct_proto.fields_size(), 19);
}

TEST_P(WrapGeneratedTest, ChildrenDetachAndOutliveTheRootBuilder) {
  auto& value = CreateMessage<pb::Value>();
  Builder list = GetValueOrThrow(
      WrapGeneratedMessage(value).GetFieldBuilder("list_value"));
  Builder first = GetValueOrThrow(list.AddRepeatedFieldBuilder("values"));
  Builder second = GetValueOrThrow(list.AddRepeatedFieldBuilder("values"));
  ASSERT_OK(list.RemoveRepeatedField("values", 0));
  ASSERT_OK(first.SetField("string_value", "detached"));
  ASSERT_OK(second.SetField("string_value", "linked"));
  ASSERT_EQ(value.list_value().values_size(), 1);
  EXPECT_EQ(value.list_value().values(0).string_value(), "linked");
  EXPECT_EQ(FormatSingleLine(GetValueOrThrow(std::move(first).Build())),
            R"(string_value: "detached")");
}

TEST(WrapTest, SnapshotOutlivesCallerFactory) {
  const Type type = GetOracleType("p3.All");
  const Message snapshot = [&] {
    pb::DynamicMessageFactory factory;
    const std::unique_ptr<pb::Message> proto(
        factory.GetPrototype(&type.descriptor())->New());
    // Two `by_name` entries with the duplicate key "a".
    EXPECT_TRUE(
        proto->ParseFromString(DecodeHex("c202050a01611001 c202050a01611002")));
    Builder builder = GetValueOrThrow(Builder::Wrap(type, proto.get()));
    EXPECT_EQ(GetValueOrThrow(builder.GetRepeatedFieldCount("by_name")), 1);
    EXPECT_OK(
        builder.SetField("node", ParseSample("p3.Node", "next { v: 1 }")));
    return GetValueOrThrow(std::move(builder).Build());
  }();
  EXPECT_EQ(FormatSingleLine(snapshot),
            R"(node { next { v: 1 } } by_name { key: "a" value: 2 })");
}

TEST(WrapTest, RejectsUneditableOrUnserializableMessages) {
  pb::Value value;
  value.set_string_value("\xff");
  EXPECT_THAT(Builder::Wrap(GetOracleType("p3.All"), nullptr),
              Fails(kInvalidArgument, "null"));
  EXPECT_THAT(Builder::Wrap(GetOracleType("p3.All"), &value),
              Fails(kInvalidArgument, "google.protobuf.Value"));
  EXPECT_THAT(WrapGeneratedMessage(value).Serialize(),
              Fails(kDataLoss, "string_value: a string is not valid UTF-8"));
}

}  // namespace
}  // namespace dynmsg::test
