// What the steps of an edit found, over all records and files.

#ifndef DYNMSG_FILE_INTERNAL_EDIT_TOTALS_H_
#define DYNMSG_FILE_INTERNAL_EDIT_TOTALS_H_

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "dynmsg/edit/edit.h"
#include "dynmsg/file/internal/typed_input.h"
#include "dynmsg/file/reader.h"

namespace dynmsg::internal {

// The counts of one thread in one input. Aligned so that threads do not share a
// cache line.
class alignas(64) ThreadEditCounts {
 public:
  explicit ThreadEditCounts(size_t step_count);

  // For an Edit to add to.
  EditReport& report() { return report_; }

  struct RecordResult {
    bool is_changed = false;
    bool is_deleted = false;
  };
  // Call it after each application.
  RecordResult FinishRecord(uint64_t record_number);

  bool HasMatches() const;

  void SetChanged() { has_changes_ = true; }
  bool has_changes() const { return has_changes_; }

 private:
  friend class EditTotals;

  // The numbers of the records that a step's report describes, or 0.
  struct FirstRecords {
    uint64_t skipped = 0;
    uint64_t unknown_field = 0;
  };

  EditReport report_;
  std::vector<FirstRecords> first_records_;
  bool has_changes_ = false;
};

class EditTotals {
 public:
  // `allows_empty` has an element for each of `steps`.
  EditTotals(std::vector<EditStepInfo> steps, std::vector<bool> allows_empty);

  size_t step_count() const { return steps_.size(); }

  // Adds all the threads of one input. Returns whether any record changed.
  bool AddInput(const TypedInput& input,
                const std::deque<ThreadEditCounts>& threads);

  // Delivers the warnings about skipped targets and unknown fields, and returns
  // the report, or kNoMatch with a line for each step that had to match.
  absl::StatusOr<EditReport> Finish(const ReaderOptions& options) const;

 private:
  struct StepTotals {
    EditStepInfo info;
    bool allows_empty = false;
    absl::Status first_skip = absl::OkStatus();
    absl::Status first_unsearched_path = absl::OkStatus();
    std::string first_unmatched_file = {};
  };

  std::vector<StepTotals> steps_;
  EditReport report_;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_FILE_INTERNAL_EDIT_TOTALS_H_
