// Accumulates the result of matching one type against the field statistics of
// an input.

#ifndef DYNMSG_INSPECT_INTERNAL_TYPE_DETECTION_TYPE_SCORER_H_
#define DYNMSG_INSPECT_INTERNAL_TYPE_DETECTION_TYPE_SCORER_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/inspect/guess.h"
#include "dynmsg/schema/internal/layout.h"

namespace dynmsg::internal {

// Limits on the statistics: distinct field paths, and nesting levels.
inline constexpr size_t kMaxStatisticsNodes = 20'000;
inline constexpr int kMaxStatisticsLevels = 32;

// Each field path of the input is worth kFieldPoints. There are no bonuses, so
// on regular input no type scores higher than the true type.
inline constexpr int64_t kFieldPoints = 4;
// For an encoding that is valid but unusual.
inline constexpr int64_t kUnusualEncodingPenalty = 1;

// Each function returns the points to add for its field.
class TypeScorer {
 public:
  int64_t AddMatch(int depth) {
    ++match_counts_.matched;
    match_counts_.depth = std::max(match_counts_.depth, depth);
    return kFieldPoints;
  }

  int64_t AddUnknownField() {
    ++match_counts_.unknown;
    return 0;
  }

  // For values that `field` cannot have, or that a serializer would not write.
  int64_t AddConflict(const FieldInfo& field, absl::string_view description) {
    if (match_counts_.conflicts++ == 0) {
      match_counts_.first_conflict =
          absl::StrCat(field.parent->descriptor().name(), ".",
                       field.descriptor->name(), " ", description);
    }
    return -kFieldPoints;
  }

  const FieldMatchCounts& match_counts() const { return match_counts_; }

 private:
  FieldMatchCounts match_counts_;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_INSPECT_INTERNAL_TYPE_DETECTION_TYPE_SCORER_H_
