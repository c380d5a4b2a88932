#include "dynmsg/io/internal/records/checksum.h"

#include "gtest/gtest.h"

namespace dynmsg::test {
namespace {

TEST(ChecksumTest, MatchesTheStandardValue) {
  EXPECT_EQ(internal::Crc32c("123456789"), 0xe3069283);
  EXPECT_EQ(internal::Crc32c("3456789", internal::Crc32c("12")), 0xe3069283);
  EXPECT_EQ(internal::MaskCrc(0xe3069283), 0xc78ab0e5);
}

}  // namespace
}  // namespace dynmsg::test
