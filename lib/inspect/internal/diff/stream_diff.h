// Compares two streams of records.

#ifndef DYNMSG_INSPECT_INTERNAL_DIFF_STREAM_DIFF_H_
#define DYNMSG_INSPECT_INTERNAL_DIFF_STREAM_DIFF_H_

#include "absl/status/status.h"
#include "dynmsg/inspect/diff.h"
#include "dynmsg/inspect/internal/diff/diff_value.h"
#include "dynmsg/inspect/internal/diff/value_comparer.h"

namespace dynmsg::internal {

// Compares two records that correspond. `before` or `after` is null for an
// added or removed record.
absl::Status DiffRecords(const DiffRules& rules, const DiffRecord* before,
                         const DiffRecord* after, ValueComparer& comparer);

// Implements Differ::CompareStreams.
absl::Status DiffStreams(const DiffRules& rules, Differ::RecordCallback before,
                         Differ::RecordCallback after, ValueComparer& comparer);

}  // namespace dynmsg::internal

#endif  // DYNMSG_INSPECT_INTERNAL_DIFF_STREAM_DIFF_H_
