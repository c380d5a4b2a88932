#include "dynmsg/inspect/internal/diff/alignment.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "dynmsg/base/internal/subsequence.h"
#include "dynmsg/base/status.h"
#include "dynmsg/inspect/internal/diff/diff_value.h"
#include "dynmsg/inspect/internal/diff/fingerprint.h"

namespace dynmsg::internal {
namespace {

constexpr uint32_t kNoMatch = UINT32_MAX;

// Limits for matching similar elements: the distance from the expected index,
// the minimum similarity, and the work per gap.
constexpr uint32_t kMaxIndexDistance = 8;
constexpr float kMinSimilarity = 0.3F;
constexpr size_t kMaxComparisonsPerElement = 64;
constexpr size_t kMaxFeatureSets = 500'000;

using Indexes = std::vector<uint32_t>;

// The elements of one sequence between the common prefix and suffix.
struct UnmatchedRange {
  DiffValue get_element(uint32_t index) const {
    return sequence.get_element(offset + index);
  }

  const DiffSequence& sequence;
  size_t offset;
  uint32_t size;
  std::vector<uint64_t> keys = {};
};

// Computes the matching index in `after` for each element of `before`.
class SequenceAligner {
 public:
  SequenceAligner(UnmatchedRange before, UnmatchedRange after,
                  EquivalencePredicate are_equivalent)
      : before_(std::move(before)),
        after_(std::move(after)),
        are_equivalent_(are_equivalent),
        match_indexes_(before_.size, kNoMatch) {}

  absl::Status Run() {
    if (before_.size == 0 || after_.size == 0) return absl::OkStatus();
    const DiffValue sample = before_.get_element(0);
    const DiffRules& rules = sample.input->rules();
    key_fields_ = GetKeyFields(sample.layout, rules);
    if (!is_keyed() && HasOnlyIsolatedChanges()) {
      std::iota(match_indexes_.begin(), match_indexes_.end(), 0U);
      return absl::OkStatus();
    }
    has_tolerance_ = rules.tolerance > 0;
    has_messages_ = sample.is_message();
    has_numbers_ =
        GetWireType(sample.type) != WireType::kLength && !has_messages_;
    ABSL_RETURN_IF_ERROR(ComputeKeys(before_));
    ABSL_RETURN_IF_ERROR(ComputeKeys(after_));
    if (is_keyed()) {
      PairByKey();
    } else {
      PairInOrder();
    }
    return status_;
  }

  bool is_keyed() const { return !key_fields_.empty(); }
  const Indexes& match_indexes() const { return match_indexes_; }

 private:
  // Fast path that parses no element: each differing element is between equal
  // ones, and is not explained by a shift of one index.
  bool HasOnlyIsolatedChanges() const {
    if (before_.size != after_.size) return false;
    const auto equal = [&](uint32_t i, uint32_t j) {
      return i < before_.size && j < after_.size &&
             AreValuesShallowEqual(before_.get_element(i),
                                   after_.get_element(j));
    };
    for (uint32_t i = 0; i < before_.size; ++i) {
      if (equal(i, i)) continue;
      if ((i + 1 < before_.size && !equal(i + 1, i + 1)) ||
          (equal(i + 1, i) && equal(i, i - 1)) ||
          (equal(i, i + 1) && equal(i - 1, i))) {
        return false;
      }
    }
    return true;
  }

  absl::Status ComputeKeys(UnmatchedRange& range) const {
    range.keys.resize(range.size);
    for (uint32_t i = 0; i < range.size; ++i) {
      ABSL_ASSIGN_OR_RETURN(
          range.keys[i],
          is_keyed() ? ComputeKeyFingerprint(range.get_element(i), key_fields_)
                     : ComputeFingerprint(range.get_element(i)));
    }
    return absl::OkStatus();
  }

  // Elements with the same key are paired in input order.
  void PairByKey() {
    absl::flat_hash_map<uint64_t, uint32_t> first;
    Indexes next(after_.size);
    for (uint32_t j = after_.size; j-- > 0;) {
      next[j] = std::exchange(
          first.try_emplace(after_.keys[j], kNoMatch).first->second, j);
    }
    for (uint32_t i = 0; i < before_.size; ++i) {
      const auto found = first.find(before_.keys[i]);
      if (found == first.end() || found->second == kNoMatch) continue;
      match_indexes_[i] = std::exchange(found->second, next[found->second]);
    }
  }

  void PairInOrder() {
    std::vector<IndexPair> equal = FindCommonSubsequence(
        before_.keys, after_.keys,
        [&](IndexPair pair) { return ConfirmEqual(pair); });
    if (IsIndexPairingShorter(equal)) {
      std::iota(match_indexes_.begin(), match_indexes_.end(), 0U);
      return;
    }
    const absl::flat_hash_set<uint64_t> moved = FindMovedKeys(equal);
    ForEachGap(equal, {before_.size, after_.size},
               [&](IndexPair from, IndexPair to) {
                 PairSimilarElements(
                     ListUnmovedIndexes(before_, from.before, to.before, moved),
                     ListUnmovedIndexes(after_, from.after, to.after, moved));
               });
    for (const IndexPair pair : equal) match_indexes_[pair.before] = pair.after;
  }

  bool ConfirmEqual(IndexPair pair) {
    if (!has_tolerance_) return true;
    if (!status_.ok()) return false;
    const absl::StatusOr<bool> is_equivalent = are_equivalent_(
        before_.get_element(pair.before), after_.get_element(pair.after));
    status_ = is_equivalent.status();
    return is_equivalent.value_or(false);
  }

  // Visits the gaps around `pairs` that have elements in either sequence.
  static void ForEachGap(const std::vector<IndexPair>& pairs, IndexPair end,
                         absl::FunctionRef<void(IndexPair, IndexPair)> on_gap) {
    IndexPair from{0, 0};
    for (size_t i = 0; i <= pairs.size(); ++i) {
      const IndexPair to = i < pairs.size() ? pairs[i] : end;
      if (from.before < to.before || from.after < to.after) on_gap(from, to);
      from = {to.before + 1, to.after + 1};
    }
  }

  // Whether comparing numbers by index reports no more differences than
  // `equal`. Among few distinct values, as in a tensor, most matches at other
  // indexes are coincidental.
  bool IsIndexPairingShorter(const std::vector<IndexPair>& equal) {
    if (!has_numbers_ || before_.size != after_.size) return false;
    const size_t unmatched_count = 2 * (before_.size - equal.size());
    size_t changed_count = 0;
    for (uint32_t i = 0; i < before_.size; ++i) {
      if (before_.keys[i] != after_.keys[i] || !ConfirmEqual({i, i})) {
        ++changed_count;
      }
    }
    return changed_count <= unmatched_count;
  }

  // Returns the keys of messages that are unmatched in both sequences.
  absl::flat_hash_set<uint64_t> FindMovedKeys(
      const std::vector<IndexPair>& equal) const {
    absl::flat_hash_set<uint64_t> removed;
    absl::flat_hash_set<uint64_t> moved;
    // With a tolerance, equal keys do not imply equal elements.
    if (!has_messages_ || has_tolerance_) return moved;
    const IndexPair end{before_.size, after_.size};
    ForEachGap(equal, end, [&](IndexPair from, IndexPair to) {
      removed.insert(before_.keys.begin() + from.before,
                     before_.keys.begin() + to.before);
    });
    ForEachGap(equal, end, [&](IndexPair from, IndexPair to) {
      for (uint32_t j = from.after; j < to.after; ++j) {
        if (removed.contains(after_.keys[j])) moved.insert(after_.keys[j]);
      }
    });
    return moved;
  }

  static Indexes ListUnmovedIndexes(
      const UnmatchedRange& range, uint32_t from, uint32_t to,
      const absl::flat_hash_set<uint64_t>& moved) {
    Indexes indexes;
    for (uint32_t i = from; i < to; ++i) {
      if (!moved.contains(range.keys[i])) indexes.push_back(i);
    }
    return indexes;
  }

  // Pairs similar elements, then the gaps between them that have equal lengths.
  void PairSimilarElements(const Indexes& removed, const Indexes& added) {
    const auto set_match = [&](IndexPair pair) {
      match_indexes_[removed[pair.before]] = added[pair.after];
    };
    const IndexPair end{static_cast<uint32_t>(removed.size()),
                        static_cast<uint32_t>(added.size())};
    const std::vector<IndexPair> similar =
        FindSimilarPairs(removed, added, end);
    for (const IndexPair pair : similar) set_match(pair);
    ForEachGap(similar, end, [&](IndexPair from, IndexPair to) {
      if (to.before - from.before != to.after - from.after) return;
      for (; from.before < to.before; ++from.before, ++from.after) {
        set_match(from);
      }
    });
  }

  std::vector<IndexPair> FindSimilarPairs(const Indexes& removed,
                                          const Indexes& added, IndexPair end) {
    const size_t min_size = std::min(removed.size(), added.size());
    const size_t max_size = std::max(removed.size(), added.size());
    const size_t comparison_count =
        min_size * (max_size - min_size + 2 * size_t{kMaxIndexDistance});
    if (has_numbers_ || min_size == 0 || max_size == 1 ||
        min_size + max_size > kMaxFeatureSets ||
        comparison_count > kMaxComparisonsPerElement * (min_size + max_size)) {
      return {};
    }
    const std::vector<FeatureHashSet> old_features =
        ComputeFeatureSets(before_, removed);
    const std::vector<FeatureHashSet> new_features =
        ComputeFeatureSets(after_, added);
    return FindMostSimilarPairs(
        end.before, end.after, kMaxIndexDistance, [&](IndexPair pair) {
          const float similarity = old_features[pair.before].ComputeSimilarity(
              new_features[pair.after]);
          return similarity >= kMinSimilarity ? similarity : 0;
        });
  }

  std::vector<FeatureHashSet> ComputeFeatureSets(const UnmatchedRange& range,
                                                 const Indexes& indexes) {
    std::vector<FeatureHashSet> feature_sets;
    feature_sets.reserve(indexes.size());
    for (const uint32_t index : indexes) {
      const absl::StatusOr<FeatureHashSet> features =
          FeatureHashSet::Create(range.get_element(index));
      status_.Update(features.status());
      feature_sets.push_back(features.value_or(FeatureHashSet()));
    }
    return feature_sets;
  }

  UnmatchedRange before_;
  UnmatchedRange after_;
  EquivalencePredicate are_equivalent_;
  Indexes match_indexes_;
  KeyFields key_fields_;
  bool has_tolerance_ = false;
  bool has_messages_ = false;
  bool has_numbers_ = false;
  absl::Status status_;
};

using OnAlignedPair = absl::FunctionRef<absl::Status(const AlignedPair&)>;

absl::Status VisitUnmatchedRange(const SequenceAligner& aligner, size_t offset,
                                 size_t after_size, OnAlignedPair visit) {
  const Indexes& match_indexes = aligner.match_indexes();
  std::vector<bool> is_paired(after_size);
  for (const uint32_t match_index : match_indexes) {
    if (match_index != kNoMatch) is_paired[match_index] = true;
  }
  size_t next = 0;
  const auto report_added_until = [&](size_t end) -> absl::Status {
    for (; next < end; ++next) {
      if (is_paired[next]) continue;
      ABSL_RETURN_IF_ERROR(visit({std::nullopt, offset + next}));
    }
    return absl::OkStatus();
  };
  for (size_t i = 0; i < match_indexes.size(); ++i) {
    const size_t match_index = match_indexes[i];
    if (match_index == kNoMatch) {
      ABSL_RETURN_IF_ERROR(visit({offset + i, std::nullopt}));
      continue;
    }
    // With keys, a distant match does not imply that the elements before it
    // were added at this index.
    ABSL_RETURN_IF_ERROR(report_added_until(
        aligner.is_keyed() ? std::min(match_index, i + 1) : match_index));
    ABSL_RETURN_IF_ERROR(visit({offset + i, offset + match_index}));
  }
  return report_added_until(after_size);
}

}  // namespace

absl::Status AlignSequences(const DiffSequence& before,
                            const DiffSequence& after,
                            EquivalencePredicate are_equivalent,
                            OnAlignedPair on_pair) {
  const size_t min_size = std::min(before.size, after.size);
  size_t prefix_size = 0;
  for (; prefix_size < min_size &&
         AreValuesShallowEqual(before.get_element(prefix_size),
                               after.get_element(prefix_size));
       ++prefix_size) {
    ABSL_RETURN_IF_ERROR(on_pair({prefix_size, prefix_size, true}));
  }
  size_t before_end = before.size;
  size_t after_end = after.size;
  while (std::min(before_end, after_end) > prefix_size &&
         AreValuesShallowEqual(before.get_element(before_end - 1),
                               after.get_element(after_end - 1))) {
    --before_end;
    --after_end;
  }
  SequenceAligner aligner(
      {before, prefix_size, static_cast<uint32_t>(before_end - prefix_size)},
      {after, prefix_size, static_cast<uint32_t>(after_end - prefix_size)},
      are_equivalent);
  ABSL_RETURN_IF_ERROR(aligner.Run());
  ABSL_RETURN_IF_ERROR(VisitUnmatchedRange(aligner, prefix_size,
                                           after_end - prefix_size, on_pair));
  while (before_end < before.size) {
    ABSL_RETURN_IF_ERROR(on_pair({before_end++, after_end++, true}));
  }
  return absl::OkStatus();
}

}  // namespace dynmsg::internal
