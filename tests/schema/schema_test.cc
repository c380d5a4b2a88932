#include "dynmsg/schema/schema.h"

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/schema/internal/layout.h"
#include "gmock/gmock.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/timestamp.pb.h"
#include "gtest/gtest.h"
#include "tests/support/schemas.h"
#include "tests/support/status.h"

namespace dynmsg {
namespace {

using ::absl::StatusCode;
using ::dynmsg::test::Fails;
using ::dynmsg::test::GetValueOrThrow;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::Not;

Schema MakeShopSchema() {
  return test::MakeSchemaFromProto(R"(
    syntax = "proto2";
    package a.shop;
    message Order {
      message Item {}
      enum State { OPEN = 0; }
      optional int32 unit_price = 1;
      optional int32 note = 2 [json_name = "remark"];
      map<string, int32> labels = 3;
      extensions 100 to 200;
    }
    message Cart { message Item {} extensions 1 to 9; }
    message Option {}
    extend Order { optional int32 rank = 100; }
    extend Cart { optional int32 owner = 1; }
    service Till {})");
}

TEST(SchemaTest, FindsTypesByFullNameOrSuffix) {
  const Schema schema = MakeShopSchema();
  const struct {
    std::string name;
    std::string full_name;
  } cases[] = {
      {"a.shop.Order", "a.shop.Order"},
      {".a.shop.Order", "a.shop.Order"},
      {"Order", "a.shop.Order"},
      {"Cart.Item", "a.shop.Cart.Item"},
      {"Timestamp", "google.protobuf.Timestamp"},
      {"Option", "a.shop.Option"},
      {"protobuf.Option", "google.protobuf.Option"},
  };
  for (const auto& test_case : cases) {
    EXPECT_EQ(GetValueOrThrow(schema.FindType(test_case.name)).full_name(),
              test_case.full_name);
  }
}

TEST(SchemaTest, ReportsAmbiguousAndUnknownNames) {
  const Schema schema = MakeShopSchema();
  EXPECT_THAT(schema.FindType("Item"),
              Fails(StatusCode::kInvalidArgument,
                    "use one of a.shop.Cart.Item, a.shop.Order.Item"));
  for (const char* name : {"Ordre", "order", "shpo.Order", "other.pkg.Order"}) {
    EXPECT_THAT(schema.FindType(name),
                Fails(StatusCode::kNotFound, "did you mean \"a.shop.Order\"?"));
  }
  for (const char* name : {"", ".", ".Order", "rder", "Order.State"}) {
    EXPECT_THAT(schema.FindType(name),
                Fails(StatusCode::kNotFound, "has no message type"));
  }
}

TEST(SchemaTest, FindsAndListsEveryKindOfName) {
  const Schema schema = MakeShopSchema();
  EXPECT_EQ(GetValueOrThrow(schema.FindEnum("State"))->full_name(),
            "a.shop.Order.State");
  EXPECT_EQ(GetValueOrThrow(schema.FindService("Till"))->full_name(),
            "a.shop.Till");
  EXPECT_EQ(GetValueOrThrow(schema.FindExtension("rank"))->number(), 100);
  EXPECT_EQ(GetValueOrThrow(schema.FindFile("any.proto"))->name(),
            "google/protobuf/any.proto");
  EXPECT_THAT(schema.Names(NameKind::kService), ElementsAre("a.shop.Till"));
  EXPECT_THAT(schema.ListTypeNames(), Contains("a.shop.Order.Item"));
  EXPECT_THAT(schema.ListTypeNames(),
              Not(Contains("a.shop.Order.LabelsEntry")));
}

TEST(TypeTest, FindsFieldsByProtoOrJsonName) {
  const Type order = GetValueOrThrow(MakeShopSchema().FindType("Order"));
  EXPECT_EQ(GetValueOrThrow(order.FindField("unit_price"))->number(), 1);
  EXPECT_EQ(GetValueOrThrow(order.FindField("unitPrice"))->number(), 1);
  EXPECT_EQ(GetValueOrThrow(order.FindField("remark"))->number(), 2);
  EXPECT_EQ(order.FindField("unit_prize").status(),
            absl::NotFoundError("a.shop.Order has no field \"unit_prize\"; did "
                                "you mean \"unit_price\"?"));
}

TEST(TypeTest, FindsOnlyItsOwnExtensions) {
  const Type order = GetValueOrThrow(MakeShopSchema().FindType("Order"));
  EXPECT_EQ(GetValueOrThrow(order.FindExtension("a.shop.rank"))->number(), 100);
  EXPECT_EQ(GetValueOrThrow(order.FindExtension("rank"))->number(), 100);
  EXPECT_THAT(order.FindExtension("rnak"),
              Fails(StatusCode::kNotFound, "did you mean \"a.shop.rank\""));
  EXPECT_THAT(order.FindExtension("owner"),
              Fails(StatusCode::kNotFound, "extends a.shop.Cart"));
}

TEST(TypeTest, BelongsToOneSchema) {
  const Schema schema = MakeShopSchema();
  const Type order = GetValueOrThrow(schema.FindType("Order"));
  EXPECT_EQ(GetValueOrThrow(schema.TypeOf(order.descriptor())), order);
  EXPECT_EQ(Type(order.layout()), order);
  EXPECT_NE(GetValueOrThrow(MakeShopSchema().FindType("Order")), order);
  EXPECT_THAT(MakeShopSchema().TypeOf(order.descriptor()),
              Fails(StatusCode::kInvalidArgument, "another schema"));
}

TEST(SchemaTest, WellKnownAppliesAndClampsMaxDepth) {
  const Type any =
      GetValueOrThrow(Schema::WellKnown({.max_depth = 7}).FindType("Any"));
  EXPECT_EQ(any.layout().max_depth(), 7);
  EXPECT_EQ(Schema::WellKnown({.max_depth = 1 << 20}).max_depth(),
            kHighestMaxDepth);
}

TEST(FromPoolTest, GeneratedPoolReturnsGeneratedPrototypes) {
  const Schema schema =
      Schema::FromPool(*google::protobuf::DescriptorPool::generated_pool());
  const Type type = GetValueOrThrow(schema.FindType("Timestamp"));
  EXPECT_EQ(&type.descriptor(), google::protobuf::Timestamp::descriptor());
  EXPECT_EQ(GetValueOrThrow(type.layout().GetPrototype()),
            &google::protobuf::Timestamp::default_instance());
}

TEST(FromPoolTest, CustomPoolResolvesFullNamesInUnderlay) {
  const Schema owner = MakeShopSchema();
  const google::protobuf::DescriptorPool overlay(&owner.pool());
  const Schema schema = Schema::FromPool(overlay);
  const Type order = GetValueOrThrow(schema.FindType("a.shop.Order"));
  EXPECT_EQ(GetValueOrThrow(schema.TypeOf(order.descriptor())), order);
  EXPECT_EQ(GetValueOrThrow(order.FindExtension("rank"))->number(), 100);
}

}  // namespace
}  // namespace dynmsg
