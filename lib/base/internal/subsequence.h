// Common subsequences of long sequences, in near-linear time.

#ifndef DYNMSG_BASE_INTERNAL_SUBSEQUENCE_H_
#define DYNMSG_BASE_INTERNAL_SUBSEQUENCE_H_

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"

namespace dynmsg::internal {

// An index into each sequence. A message is too small for 2^32 elements.
struct IndexPair {
  uint32_t before;
  uint32_t after;
};

// Returns pairs of equal elements, ascending in both indexes. Elements are
// equal if their keys are equal and `confirm` returns true. The result is a
// longest common subsequence unless the edit distance is in the hundreds; then
// it is anchored at the keys that occur once.
std::vector<IndexPair> FindCommonSubsequence(
    absl::Span<const uint64_t> before, absl::Span<const uint64_t> after,
    absl::FunctionRef<bool(IndexPair)> confirm);

// Returns the ascending pairs with the greatest sum of positive `similarity`,
// within a diagonal band that extends `slack` beyond both corners. Calls
// `similarity` (difference in sizes + 2 * slack) times for each element.
// Requires `slack` > 0.
std::vector<IndexPair> FindMostSimilarPairs(
    uint32_t before_size, uint32_t after_size, uint32_t slack,
    absl::FunctionRef<float(IndexPair)> similarity);

}  // namespace dynmsg::internal

#endif  // DYNMSG_BASE_INTERNAL_SUBSEQUENCE_H_
