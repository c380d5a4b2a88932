// Compares two values recursively and reports their differences.

#ifndef DYNMSG_INSPECT_INTERNAL_DIFF_VALUE_COMPARER_H_
#define DYNMSG_INSPECT_INTERNAL_DIFF_VALUE_COMPARER_H_

#include <cstddef>
#include <cstdint>
#include <optional>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "dynmsg/inspect/diff.h"
#include "dynmsg/inspect/internal/diff/alignment.h"
#include "dynmsg/inspect/internal/diff/diff_value.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/wire_fields.h"

namespace dynmsg::internal {

class ValueComparer {
 public:
  explicit ValueComparer(Differ::OnDifference on_difference)
      : on_difference_(on_difference) {}

  // `before` or `after` is null if that input lacks the value.
  absl::Status Compare(const DiffValue* before, const DiffValue* after);

  // Compares the elements at the indexes in `pair`.
  absl::Status Compare(const DiffSequence& before, const DiffSequence& after,
                       const AlignedPair& pair);

  // Whether Compare would report nothing. Stops at the first difference.
  static absl::StatusOr<bool> AreEquivalent(const DiffValue& before,
                                            const DiffValue& after);

  bool found_difference() const { return difference_count_ > 0; }

 private:
  // A message of one input, and the bytes of the field being compared.
  struct FieldOperand {
    const DiffValue& message;
    WireNode runs;
  };

  ValueComparer() = default;

  // Without a callback, nothing more is read after the first difference.
  bool is_finished() const {
    return !on_difference_.has_value() && found_difference();
  }

  absl::Status CompareMessages(const DiffValue& before, const DiffValue& after);
  absl::Status CompareBytes(const DiffValue& before, const DiffValue& after);
  absl::Status CompareField(const FieldInfo& field, const FieldOperand& before,
                            const FieldOperand& after);
  absl::Status CompareSingulars(const FieldInfo& field,
                                const FieldOperand& before,
                                const FieldOperand& after);
  absl::Status CompareLists(const FieldInfo& field, const FieldOperand& before,
                            const FieldOperand& after);
  absl::Status CompareMaps(const FieldInfo& field, const FieldOperand& before,
                           const FieldOperand& after);
  absl::Status CompareSequences(const DiffSequence& before,
                                const DiffSequence& after);
  absl::Status ReportDifference(const DiffValue* before,
                                const DiffValue* after);

  std::optional<Differ::OnDifference> on_difference_;
  uint64_t difference_count_ = 0;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_INSPECT_INTERNAL_DIFF_VALUE_COMPARER_H_
