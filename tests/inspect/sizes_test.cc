#include "dynmsg/inspect/sizes.h"

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "tests/inspect/samples.h"
#include "tests/support/status.h"

namespace dynmsg {
namespace {

using test::GetInspectType;
using test::SerializeDoc;
using test::WrapInField;

uint64_t SumOwnBytes(const std::vector<SizeRow>& rows) {
  uint64_t sum = 0;
  for (const SizeRow& row : rows) sum += row.own_bytes;
  return sum;
}

TEST(SizeProfileTest, PrintsKeysPayloadsRecursionAndFraming) {
  SizeProfile profile(GetInspectType());
  ASSERT_OK(profile.Add(SerializeDoc(R"(
      by_name { key: "big" value { name: "twenty-five bytes of name" } }
      by_name { key: "s" value {} }
      child { id: 1 child { id: 2 child { id: 3 } } })")));
  ASSERT_OK(profile.Add(SerializeDoc("nums: [1, 300, 2]") +
                        SerializeDoc("hex:fa0102 0801") +
                        test::WrapInAnys("", 1)));
  profile.AddFraming(3);
  EXPECT_EQ(FormatSizeTable(profile.GetRows({.top = 0})),
            R"(BYTES    OWN   SHARE             COUNT  PATH
   82      0  100.0% ##########      2  .
   43      0   52.4% #####           2  by_name
   36      9   43.9% ####            1  by_name["big"]
   27     27   32.9% ###             1  by_name["big"].name
    7      7    8.5% #               1  by_name["s"]
   13      2   15.9% ##              1  extra
    9      9   11.0% #               1  extra.type_url
    2      2    2.4%                 1  extra.(t.Doc)
   12      6   14.6% #               3  child  (recursive)
    6      6    7.3% #               3  child.id
    6      6    7.3% #               3  nums
    5      3    6.1% #               1  #31
    2      2    2.4%                 1  #31.#1
    3      3    3.7%                 1  (framing)
)");
  const std::vector<SizeRow> largest = profile.GetRows({.depth = 1, .top = 2});
  ASSERT_EQ(largest.size(), 3);
  EXPECT_EQ(largest[2].path, "extra");
  EXPECT_EQ(SumOwnBytes(largest), largest[0].bytes);
}

TEST(SizeProfileTest, AggregatesKeysBeyondRowLimit) {
  std::string bytes;
  for (int i = 0; i < 1000; ++i) {
    bytes += WrapInField(6, WrapInField(1, absl::StrCat(i)));
  }
  SizeProfile profile(GetInspectType());
  ASSERT_OK(profile.Add(bytes));
  const SizeRow row = profile.GetRows().at(2);
  EXPECT_EQ(row.path, "by_name[*]");
  EXPECT_TRUE(row.aggregates_remaining_keys);
  EXPECT_EQ(row.count, 1000 - 256);
}

}  // namespace
}  // namespace dynmsg
