// The list indexes that a step's index or slice selects.

#ifndef DYNMSG_PATH_INTERNAL_SLICE_RANGE_H_
#define DYNMSG_PATH_INTERNAL_SLICE_RANGE_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "dynmsg/path/internal/step.h"

namespace dynmsg::internal {

struct SliceRange {
  // Whether resolving the bounds of `step` requires the size of the list.
  static bool NeedsSize(const BoundStep& step) {
    return step.start < 0 || step.stop < 0 || step.start == INT64_MAX;
  }

  // Whether a list of `size` has the index that `step` selects.
  static bool HasIndex(const BoundStep& step, size_t size) {
    const auto count = static_cast<int64_t>(size);
    return -count <= step.start && step.start < count;
  }

  SliceRange(const BoundStep& step, size_t size)
      : first(ResolveBound(step.start, size)),
        stop(ResolveBound(step.stop, size)),
        stride(static_cast<size_t>(step.stride)) {}

  bool Contains(size_t index) const {
    return index >= first && index < stop &&
           (stride == 1 || (index - first) % stride == 0);
  }

  static size_t ResolveBound(int64_t bound, size_t size) {
    const auto count = static_cast<int64_t>(size);
    return static_cast<size_t>(
        std::clamp<int64_t>(bound < 0 ? bound + count : bound, 0, count));
  }

  size_t first;
  size_t stop;
  size_t stride;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_PATH_INTERNAL_SLICE_RANGE_H_
