#include "dynmsg/wire/internal/record.h"

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/files.h"
#include "tests/support/status.h"

namespace dynmsg::internal {
namespace {

using test::DecodeHex;
using test::Fails;

TEST(VarintTest, RoundTripsAtEverySizeBoundary) {
  for (int bit = 0; bit < 64; ++bit) {
    for (const uint64_t value :
         {(uint64_t{1} << bit) - 1, uint64_t{1} << bit}) {
      std::string bytes;
      AppendVarint(value, bytes);
      const char* end = bytes.data() + bytes.size();
      EXPECT_EQ(bytes.size(), GetVarintSize(value));
      EXPECT_EQ(ReadVarint(bytes.data(), end).value, value);
      EXPECT_EQ(ReadVarint(bytes.data(), end - 1).next, nullptr);
    }
  }
}

TEST(RecordTest, NestedGroupIsOneRecord) {
  const std::string bytes = DecodeHex("0b 13 0801 14 0c 1002");
  Record record;
  ASSERT_EQ(ReadRecord(bytes.data(), bytes.data() + bytes.size(), record),
            bytes.data() + 6);
  EXPECT_EQ(record.payload, DecodeHex("13 0801 14"));
}

struct MalformedRecord {
  std::string hex;
  int offset;
  std::string cause;
};

using DiagnoseRecordTest = testing::TestWithParam<MalformedRecord>;

TEST_P(DiagnoseRecordTest, ReportsPositionAndCause) {
  const std::string bytes = DecodeHex(GetParam().hex);
  const char* end = bytes.data() + bytes.size();
  Record record;
  ASSERT_EQ(ReadRecord(bytes.data(), end, record), nullptr);

  const WireParseError error = DiagnoseRecord(bytes.data(), end);
  EXPECT_EQ(error.position - bytes.data(), GetParam().offset);
  EXPECT_THAT(error.cause,
              Fails(absl::StatusCode::kDataLoss, GetParam().cause));
}

INSTANTIATE_TEST_SUITE_P(
    Malformed, DiagnoseRecordTest,
    testing::Values(MalformedRecord{"00", 0, "field number 0"},
                    MalformedRecord{"88", 0, "tag is truncated"},
                    MalformedRecord{"8880808010 01", 0, "tag is too long"},
                    MalformedRecord{"0e", 0, "invalid wire type 6"},
                    MalformedRecord{"08ff", 0, "field 1 is truncated"},
                    MalformedRecord{"0d0000", 0, "field 1 is truncated"},
                    MalformedRecord{"0a0561", 0,
                                    "declares 5 bytes, but only 1"},
                    MalformedRecord{"0a808080808020", 0, "1099511627776 bytes"},
                    MalformedRecord{"0b0801", 0, "group 1 is never closed"},
                    MalformedRecord{"0b080114", 3, "field 2 ends a group"}));

}  // namespace
}  // namespace dynmsg::internal
