// Aligns the elements of two lists, or the records of two streams.

#ifndef DYNMSG_INSPECT_INTERNAL_DIFF_ALIGNMENT_H_
#define DYNMSG_INSPECT_INTERNAL_DIFF_ALIGNMENT_H_

#include <cstddef>
#include <optional>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "dynmsg/inspect/internal/diff/diff_value.h"

namespace dynmsg::internal {

struct DiffSequence {
  size_t size;
  absl::FunctionRef<DiffValue(size_t)> get_element;
};

// A removed element, an added one, or two to compare.
struct AlignedPair {
  std::optional<size_t> before;
  std::optional<size_t> after;
  bool is_equal = false;  // The two are known to be equal.
};

// Whether the diff treats two values as equal. Only used with a tolerance.
using EquivalencePredicate =
    absl::FunctionRef<absl::StatusOr<bool>(const DiffValue&, const DiffValue&)>;

// Visits every element once, in the order of `before`. Elements with key fields
// are paired by key. Otherwise a common subsequence of equal elements is paired
// first, then similar elements in its gaps, excluding moved elements.
absl::Status AlignSequences(
    const DiffSequence& before, const DiffSequence& after,
    EquivalencePredicate are_equivalent,
    absl::FunctionRef<absl::Status(const AlignedPair&)> on_pair);

}  // namespace dynmsg::internal

#endif  // DYNMSG_INSPECT_INTERNAL_DIFF_ALIGNMENT_H_
