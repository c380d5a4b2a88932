#include "dynmsg/base/internal/subsequence.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/types/span.h"

namespace dynmsg::internal {
namespace {

// The maximum edit distance of the exact search, and of one round of the
// fallback. Time per element is proportional to the second.
constexpr int64_t kMaxExactEdits = 512;
constexpr int64_t kMaxEditsPerRound = 48;

// Myers' greedy search ("An O(ND) Difference Algorithm and Its Variations").
// Diagonal k holds the points with before - after == k.
template <typename Equal>
class EditSearch {
 public:
  EditSearch(IndexPair from, IndexPair to, const Equal& equal)
      : from_(from),
        width_(to.before - from.before),
        height_(to.after - from.after),
        equal_(equal) {}

  // Returns whether the end was reached.
  bool Run(int64_t max_edits) {
    for (int64_t edits = 0; edits <= max_edits; ++edits) {
      for (int64_t k = -edits; k <= edits; k += 2) {
        int64_t x = edits == 0 ? 0 : FindSnakeStart(edits, k).x;
        while (x >= 0 && x < width_ && x - k < height_ &&
               equal_(ToIndexPair(x, k))) {
          ++x;
        }
        furthest_x_.push_back(x);
        if (x >= 0 && 2 * x - k > 2 * best_.x - best_.k) best_ = {x, k, edits};
        if (x == width_ && x - k == height_) return true;
      }
    }
    return false;
  }

  // Appends the pairs on the path to the furthest point, and returns that
  // point.
  IndexPair AppendPairs(std::vector<IndexPair>& pairs) const {
    const auto first = static_cast<ptrdiff_t>(pairs.size());
    int64_t k = best_.k;
    for (int64_t edits = best_.edits; edits >= 0; --edits) {
      const Point start = edits == 0 ? Point{} : FindSnakeStart(edits, k);
      for (int64_t x = GetFurthestX(edits, k); x-- > start.x;) {
        pairs.push_back(ToIndexPair(x, k));
      }
      k = start.k;
    }
    std::reverse(pairs.begin() + first, pairs.end());
    return ToIndexPair(best_.x, best_.k);
  }

 private:
  struct Point {
    int64_t x = 0;
    int64_t k = 0;
    int64_t edits = 0;
  };

  IndexPair ToIndexPair(int64_t x, int64_t k) const {
    return {static_cast<uint32_t>(from_.before + x),
            static_cast<uint32_t>(from_.after + x - k)};
  }

  // The furthest x on diagonal `k` after `edits` edits; negative if none.
  int64_t GetFurthestX(int64_t edits, int64_t k) const {
    if (k < -edits || k > edits) return -1;
    return furthest_x_[static_cast<size_t>((edits * (edits + 1) + k + edits) /
                                           2)];
  }

  // The x on diagonal `k` after the last edit, and the previous diagonal.
  Point FindSnakeStart(int64_t edits, int64_t k) const {
    int64_t after_insertion = GetFurthestX(edits - 1, k + 1);
    if (after_insertion - k > height_) after_insertion = -1;
    const int64_t left = GetFurthestX(edits - 1, k - 1);
    const int64_t after_deletion = left < 0 || left == width_ ? -1 : left + 1;
    return after_deletion > after_insertion ? Point{after_deletion, k - 1}
                                            : Point{after_insertion, k + 1};
  }

  IndexPair from_;
  int64_t width_;
  int64_t height_;
  const Equal& equal_;
  std::vector<int64_t> furthest_x_;
  Point best_;
};

// The longest subsequence of `pairs`, which ascend in `before`, that also
// ascends in `after`.
std::vector<IndexPair> FindLongestIncreasingSubsequence(
    const std::vector<IndexPair>& pairs) {
  std::vector<size_t> ends;  // The last index for each length.
  std::vector<size_t> previous(pairs.size());
  for (size_t i = 0; i < pairs.size(); ++i) {
    const auto end = absl::c_partition_point(
        ends, [&](size_t j) { return pairs[j].after < pairs[i].after; });
    if (end != ends.begin()) previous[i] = *(end - 1);
    if (end == ends.end()) {
      ends.push_back(i);
    } else {
      *end = i;
    }
  }
  std::vector<IndexPair> subsequence(ends.size());
  size_t i = ends.empty() ? 0 : ends.back();
  for (size_t length = subsequence.size(); length-- > 0; i = previous[i]) {
    subsequence[length] = pairs[i];
  }
  return subsequence;
}

// Compares only the elements whose key is in both sequences, so disjoint
// sequences and blocks of new elements need no search.
class SubsequenceMatcher {
 public:
  SubsequenceMatcher(absl::Span<const uint64_t> before,
                     absl::Span<const uint64_t> after,
                     absl::FunctionRef<bool(IndexPair)> confirm)
      : confirm_(confirm) {
    for (const uint64_t key : before) ++occurrences_[key].before_count;
    for (uint32_t i = 0; i < after.size(); ++i) {
      const auto occurrences = occurrences_.find(after[i]);
      if (occurrences == occurrences_.end()) continue;
      ++occurrences->second.after_count;
      occurrences->second.last_after_index =
          static_cast<uint32_t>(after_.size());
      after_.push_back({after[i], i});
    }
    for (uint32_t i = 0; i < before.size(); ++i) {
      if (occurrences_[before[i]].after_count > 0) {
        before_.push_back({before[i], i});
      }
    }
  }

  std::vector<IndexPair> Run() {
    const IndexPair end{static_cast<uint32_t>(before_.size()),
                        static_cast<uint32_t>(after_.size())};
    if (EditSearch search({0, 0}, end, *this); search.Run(kMaxExactEdits)) {
      search.AppendPairs(pairs_);
    } else {
      IndexPair from{0, 0};
      for (const IndexPair anchor :
           FindLongestIncreasingSubsequence(FindUniquePairs())) {
        MatchInRounds(from, anchor);
        pairs_.push_back(anchor);
        from = {anchor.before + 1, anchor.after + 1};
      }
      MatchInRounds(from, end);
    }
    for (IndexPair& pair : pairs_) pair = ToOriginalIndexes(pair);
    return std::move(pairs_);
  }

  bool operator()(IndexPair pair) const {
    return before_[pair.before].key == after_[pair.after].key &&
           confirm_(ToOriginalIndexes(pair));
  }

 private:
  struct Element {
    uint64_t key;
    uint32_t index;
  };
  struct KeyOccurrences {
    uint32_t before_count = 0;
    uint32_t after_count = 0;
    uint32_t last_after_index = 0;
  };

  IndexPair ToOriginalIndexes(IndexPair pair) const {
    return {before_[pair.before].index, after_[pair.after].index};
  }

  std::vector<IndexPair> FindUniquePairs() {
    std::vector<IndexPair> pairs;
    for (uint32_t i = 0; i < before_.size(); ++i) {
      const KeyOccurrences occurrences = occurrences_[before_[i].key];
      const IndexPair pair{i, occurrences.last_after_index};
      if (occurrences.before_count == 1 && occurrences.after_count == 1 &&
          (*this)(pair)) {
        pairs.push_back(pair);
      }
    }
    return pairs;
  }

  void MatchInRounds(IndexPair from, IndexPair to) {
    while (from.before < to.before && from.after < to.after) {
      EditSearch search(from, to, *this);
      search.Run(kMaxEditsPerRound);
      from = search.AppendPairs(pairs_);
    }
  }

  absl::FunctionRef<bool(IndexPair)> confirm_;
  absl::flat_hash_map<uint64_t, KeyOccurrences> occurrences_;
  std::vector<Element> before_;
  std::vector<Element> after_;
  std::vector<IndexPair> pairs_;
};

}  // namespace

std::vector<IndexPair> FindCommonSubsequence(
    absl::Span<const uint64_t> before, absl::Span<const uint64_t> after,
    absl::FunctionRef<bool(IndexPair)> confirm) {
  return SubsequenceMatcher(before, after, confirm).Run();
}

std::vector<IndexPair> FindMostSimilarPairs(
    uint32_t before_size, uint32_t after_size, uint32_t slack,
    absl::FunctionRef<float(IndexPair)> similarity) {
  // Rows are the shorter side. Cell c of row r is element r + c - slack of the
  // longer one, and holds the best sum from there to the ends.
  const bool flipped = before_size > after_size;
  const size_t row_count = std::min(before_size, after_size);
  const size_t column_count = std::max(before_size, after_size);
  const size_t band_width = column_count - row_count + 2 * size_t{slack} + 1;
  const auto get_pair = [&](size_t row, size_t cell) {
    const auto shorter = static_cast<uint32_t>(row);
    const auto longer = static_cast<uint32_t>(row + cell - slack);
    return flipped ? IndexPair{longer, shorter} : IndexPair{shorter, longer};
  };

  enum class Move : uint8_t { kSkipRow, kSkipColumn, kPair };
  std::vector<Move> moves(row_count * band_width);
  std::vector<double> sums(band_width + 1);
  std::vector<double> next_row_sums(band_width + 1);
  for (size_t row = row_count; row-- > 0; sums.swap(next_row_sums)) {
    for (size_t cell = band_width; cell-- > 0;) {
      std::pair best(cell == 0 ? -1 : next_row_sums[cell - 1], Move::kSkipRow);
      if (cell + 1 < band_width) {
        best = std::max(best, {sums[cell + 1], Move::kSkipColumn});
      }
      const bool exists =
          row + cell >= slack && row + cell - slack < column_count;
      const float gain = exists ? similarity(get_pair(row, cell)) : 0;
      if (gain > 0) {
        best = std::max(best, {next_row_sums[cell] + gain, Move::kPair});
      }
      sums[cell] = best.first;
      moves[row * band_width + cell] = best.second;
    }
  }

  std::vector<IndexPair> pairs;
  for (size_t row = 0, cell = slack; row < row_count;) {
    const Move move = moves[row * band_width + cell];
    if (move == Move::kPair) pairs.push_back(get_pair(row, cell));
    if (move == Move::kSkipRow) --cell;
    ++(move == Move::kSkipColumn ? cell : row);
  }
  return pairs;
}

}  // namespace dynmsg::internal
