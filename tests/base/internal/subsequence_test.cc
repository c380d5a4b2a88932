#include "dynmsg/base/internal/subsequence.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <random>
#include <vector>

#include "gtest/gtest.h"

namespace dynmsg {
namespace {

size_t ComputeLcsLength(const std::vector<uint64_t>& a,
                        const std::vector<uint64_t>& b) {
  std::vector<size_t> row(b.size() + 1);
  for (const uint64_t key : a) {
    const std::vector<size_t> previous_row = row;
    for (size_t j = 0; j < b.size(); ++j) {
      row[j + 1] = key == b[j] ? previous_row[j] + 1
                               : std::max(row[j], previous_row[j + 1]);
    }
  }
  return row.back();
}

// Validates the result of FindCommonSubsequence and returns its length.
size_t ValidateCommonSubsequence(const std::vector<uint64_t>& a,
                                 const std::vector<uint64_t>& b) {
  const auto pairs = internal::FindCommonSubsequence(
      a, b, [](internal::IndexPair) { return true; });
  for (size_t i = 0; i < pairs.size(); ++i) {
    EXPECT_EQ(a.at(pairs[i].before), b.at(pairs[i].after));
    EXPECT_TRUE(i == 0 || (pairs[i].before > pairs[i - 1].before &&
                           pairs[i].after > pairs[i - 1].after));
  }
  return pairs.size();
}

TEST(SubsequenceTest, IsOptimalForShortInputAndValidForLongInput) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  const auto make_keys = [&](size_t size, uint64_t alphabet) {
    std::vector<uint64_t> result(size);
    for (uint64_t& key : result) key = random() % alphabet;
    return result;
  };
  for (int i = 0; i < 500; ++i) {
    const auto a = make_keys(random() % 30, 1 + i % 9);
    const auto b = make_keys(random() % 30, 1 + i % 7);
    ASSERT_EQ(ValidateCommonSubsequence(a, b), ComputeLcsLength(a, b));
  }
  // Random strings of four letters have about 65% in common.
  EXPECT_GT(ValidateCommonSubsequence(make_keys(3000, 4), make_keys(3000, 4)),
            1800);
  std::vector<uint64_t> ascending(5000);
  std::iota(ascending.begin(), ascending.end(), 0);
  std::vector<uint64_t> rotated = ascending;
  std::rotate(rotated.begin(), rotated.begin() + 1000, rotated.end());
  EXPECT_EQ(ValidateCommonSubsequence(ascending, rotated), 4000);
}

}  // namespace
}  // namespace dynmsg
