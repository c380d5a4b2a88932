// Hashes of values, used to match list elements. They exclude ignored values,
// and floats if the diff has a tolerance.

#ifndef DYNMSG_INSPECT_INTERNAL_DIFF_FINGERPRINT_H_
#define DYNMSG_INSPECT_INTERNAL_DIFF_FINGERPRINT_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "dynmsg/inspect/internal/diff/diff_value.h"
#include "dynmsg/schema/internal/layout.h"

namespace dynmsg::internal {

// Returns a hash that is equal for values that the diff treats as equal.
absl::StatusOr<uint64_t> ComputeFingerprint(const DiffValue& value);

// The fields by which messages of `type` are matched, if any.
using KeyFields = absl::InlinedVector<const FieldInfo*, 2>;
KeyFields GetKeyFields(const MessageLayout* type, const DiffRules& rules);

// Returns the fingerprint of only the fields in `keys`.
absl::StatusOr<uint64_t> ComputeKeyFingerprint(const DiffValue& message,
                                               const KeyFields& keys);

// Hashes of the first scalars of a message, or the first bigrams of a string.
class FeatureHashSet {
 public:
  static absl::StatusOr<FeatureHashSet> Create(const DiffValue& value);

  // Returns the Dice coefficient of the two sets, from 0 to 1.
  float ComputeSimilarity(const FeatureHashSet& other) const;

 private:
  bool is_full() const { return size_ == features_.size(); }
  void Add(uint64_t feature);
  absl::Status AddScalars(const DiffValue& value, uint64_t path);

  std::array<uint32_t, 31> features_ = {};
  uint32_t size_ = 0;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_INSPECT_INTERNAL_DIFF_FINGERPRINT_H_
