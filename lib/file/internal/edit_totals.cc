#include "dynmsg/file/internal/edit_totals.h"

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "dynmsg/base/status.h"
#include "dynmsg/edit/edit.h"
#include "dynmsg/file/internal/typed_input.h"
#include "dynmsg/file/reader.h"

namespace dynmsg::internal {

ThreadEditCounts::ThreadEditCounts(size_t step_count)
    : first_records_(step_count) {
  report_.steps.resize(step_count);
}

ThreadEditCounts::RecordResult ThreadEditCounts::FinishRecord(
    uint64_t record_number) {
  for (size_t i = 0; i < first_records_.size(); ++i) {
    const EditReport::Step& step = report_.steps[i];
    FirstRecords& first = first_records_[i];
    if (step.skipped > 0 && first.skipped == 0) first.skipped = record_number;
    if (step.selection.first_unsearched_path && first.unknown_field == 0) {
      first.unknown_field = record_number;
    }
  }
  has_changes_ |= report_.changed;
  return {std::exchange(report_.changed, false),
          std::exchange(report_.deleted_message, false)};
}

bool ThreadEditCounts::HasMatches() const {
  return absl::c_any_of(report_.steps, [](const EditReport::Step& step) {
    return step.matched > 0;
  });
}

EditTotals::EditTotals(std::vector<EditStepInfo> steps,
                       std::vector<bool> allows_empty) {
  for (size_t i = 0; i < steps.size(); ++i) {
    steps_.push_back({std::move(steps[i]), allows_empty[i]});
  }
  report_.steps.resize(steps_.size());
}

bool EditTotals::AddInput(const TypedInput& input,
                          const std::deque<ThreadEditCounts>& threads) {
  const auto annotate = [&](uint64_t record_number,
                            const absl::Status& warning) {
    if (!input.is_stream()) return input.input().AnnotateError(warning);
    return input.input().AnnotateError(AttachErrorDetail(
        AnnotateStatus(absl::StrCat("record ", record_number), warning),
        {.record_index = record_number - 1}));
  };
  for (size_t i = 0; i < steps_.size(); ++i) {
    // The thread that saw the earliest record with what `member` stands for.
    const auto find_first =
        [&](uint64_t ThreadEditCounts::FirstRecords::* member) {
          return &*absl::c_min_element(
              threads, [&](const auto& a, const auto& b) {
                // Subtracting 1 makes 0, which means none, the largest.
                return a.first_records_[i].*member - 1 <
                       b.first_records_[i].*member - 1;
              });
        };
    StepTotals& step = steps_[i];
    const ThreadEditCounts* skipper =
        find_first(&ThreadEditCounts::FirstRecords::skipped);
    if (const EditReport::Step& found = skipper->report_.steps[i];
        step.first_skip.ok() && found.skipped > 0) {
      step.first_skip = annotate(
          skipper->first_records_[i].skipped,
          AttachErrorDetail(
              absl::FailedPreconditionError(absl::StrCat(
                  found.first_skipped_path, ": ", found.first_skip_cause)),
              {.reason = ErrorReason::kTargetsSkipped,
               .field_path = found.first_skipped_path}));
    }
    const ThreadEditCounts* searcher =
        find_first(&ThreadEditCounts::FirstRecords::unknown_field);
    if (const auto& path =
            searcher->report_.steps[i].selection.first_unsearched_path;
        step.first_unsearched_path.ok() && path) {
      step.first_unsearched_path =
          annotate(searcher->first_records_[i].unknown_field,
                   MakeUnknownFieldsWarning(*path));
    }
    const size_t matched_before = report_.steps[i].matched;
    report_.steps[i].Merge(skipper->report_.steps[i]);
    for (const ThreadEditCounts& thread : threads) {
      if (&thread != skipper) report_.steps[i].Merge(thread.report_.steps[i]);
    }
    if (report_.steps[i].matched == matched_before &&
        step.first_unmatched_file.empty()) {
      step.first_unmatched_file = input.name();
    }
  }
  const bool has_changes =
      absl::c_any_of(threads, std::mem_fn(&ThreadEditCounts::has_changes));
  report_.changed |= has_changes;
  return has_changes;
}

absl::StatusOr<EditReport> EditTotals::Finish(
    const ReaderOptions& options) const {
  std::vector<std::string> failures;
  std::string first_file;
  for (size_t i = 0; i < steps_.size(); ++i) {
    const StepTotals& step = steps_[i];
    const size_t skipped = report_.steps[i].skipped;
    if (options.on_warning && skipped > 0) {
      options.on_warning(AnnotateStatus(
          absl::StrCat(step.info.name, ": skipped ", skipped,
                       skipped == 1 ? " target" : " targets", ", first"),
          step.first_skip));
    }
    if (options.on_warning && !step.first_unsearched_path.ok()) {
      options.on_warning(
          AnnotateStatus(step.info.name, step.first_unsearched_path));
    }
    if (step.allows_empty) continue;
    // A keep that matches nothing in a file would empty that file.
    if (report_.steps[i].matched == 0) {
      failures.push_back(absl::StrCat(step.info.name, ": matched nothing"));
    } else if (step.info.verb == EditVerb::kKeep &&
               !step.first_unmatched_file.empty()) {
      failures.push_back(absl::StrCat(step.info.name, ": matched nothing in ",
                                      step.first_unmatched_file));
      if (first_file.empty()) first_file = step.first_unmatched_file;
    }
  }
  if (failures.empty()) return report_;
  return AttachErrorDetail(MakeNoMatchError(absl::StrJoin(failures, "\n")),
                           {.file = first_file});
}

}  // namespace dynmsg::internal
