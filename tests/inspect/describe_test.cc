
#include "dynmsg/inspect/describe.h"

#include "dynmsg/load/load.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status.h"

namespace dynmsg {
namespace {

using absl::StatusCode;
using test::Fails;
using test::GetValueOrThrow;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

Schema MakeShopSchema() {
  return GetValueOrThrow(
      ParseSchemaFiles({{"a/shop.proto", R"(syntax = "proto2";
package shop;
import "google/protobuf/descriptor.proto";

extend google.protobuf.FieldOptions {
  optional string unit = 50000;  // For people.
}

// An order.)"
                                         "\033"
                                         R"(
message Order {
  optional double price = 1 [(unit) = "a = 1; .b"];  // Of one.
  // What was bought.
  map<string, Item> items = 2;
  oneof payment {
    State state = 3 [json_name = "s"];  // In a oneof.
  }
  message Item {
    optional int32 price = 1 [json_name = "price"];  // Of the item.
  }
}

enum State {
  OPEN = 0;  // Not paid.
}

service Till {
  // Takes the money.
  rpc Pay(Order) returns (stream Order.Item);
}
)"}}));
}

TEST(DescribeTest, AttachesCommentsToDeclarations) {
  EXPECT_EQ(GetValueOrThrow(DescribeName(MakeShopSchema(), "Order")),
            R"(// shop.Order, in a/shop.proto
// An order.\033
message Order {
  message Item {
    optional int32 price = 1;  // Of the item.
  }
  optional double price = 1 [(.shop.unit) = "a = 1; .b"];  // Of one.

  // What was bought.
  map<string, shop.Order.Item> items = 2;
  oneof payment {
    shop.State state = 3 [json_name = "s"];  // In a oneof.
  }
}
)");
}

TEST(DescribeTest, FindsEveryKindOfName) {
  const Schema schema = MakeShopSchema();
  EXPECT_THAT(GetValueOrThrow(DescribeName(schema, "State")),
              HasSubstr("OPEN = 0;  // Not paid.\n"));
  EXPECT_THAT(GetValueOrThrow(DescribeName(schema, "shop.Till")),
              HasSubstr("  // Takes the money.\n  rpc Pay(shop.Order) returns "
                        "(stream shop.Order.Item);\n"));
  EXPECT_EQ(DescribeName(schema, "Till.Pay"), DescribeName(schema, "Till"));
  EXPECT_THAT(GetValueOrThrow(DescribeName(schema, "unit")),
              HasSubstr("// For people."));
  EXPECT_THAT(GetValueOrThrow(DescribeName(schema, "shop.proto")),
              StartsWith("syntax"));
  EXPECT_THAT(GetValueOrThrow(DescribeName(schema, "Order.items[*].price")),
              HasSubstr("int32 price = 1;  // Of the item."));
  EXPECT_THAT(GetValueOrThrow(DescribeName(schema, "Order.items")),
              HasSubstr("message Item {"));
  EXPECT_THAT(DescribeName(schema, "Ordr"),
              Fails(StatusCode::kNotFound, "Order"));
  EXPECT_THAT(DescribeName(schema, "Order.prise"),
              Fails(StatusCode::kNotFound, "price"));
}

TEST(SearchNamesTest, IgnoresCaseUnlessPatternHasUppercase) {
  const Schema schema = MakeShopSchema();
  EXPECT_EQ(FormatSchemaNames(
                GetValueOrThrow(SearchNames(schema, "^shop.(order|s|t)"))),
            "shop.Order\nshop.Order.Item\nshop.State (enum)\n"
            "shop.Till (service)\n");
  EXPECT_THAT(GetValueOrThrow(SearchNames(schema, "ORDER")), IsEmpty());
  EXPECT_THAT(SearchNames(schema, "("),
              Fails(StatusCode::kInvalidArgument, "regular expression"));
}

}  // namespace
}  // namespace dynmsg
