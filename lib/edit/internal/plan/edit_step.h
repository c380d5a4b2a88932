// The planner interface: computes the effect of one verb on one message as a
// tree of PlanNodes. The verbs are implemented in write_operations.cc,
// delete_and_substitute.cc and keep.cc.

#ifndef DYNMSG_EDIT_INTERNAL_PLAN_EDIT_STEP_H_
#define DYNMSG_EDIT_INTERNAL_PLAN_EDIT_STEP_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/edit/edit.h"
#include "dynmsg/edit/internal/plan/plan.h"
#include "dynmsg/edit/internal/plan/required.h"
#include "dynmsg/edit/internal/plan/superseded_records.h"
#include "dynmsg/path/internal/step.h"
#include "dynmsg/path/path.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/internal/view_access.h"
#include "dynmsg/source/view.h"

namespace dynmsg::internal {

// The result of planning one step on one message.
struct PlanResult {
  // `message` must outlive the result.
  explicit PlanResult(const MessageView& message)
      : plan(ViewAccess::layout(message)), superseded(message, plan) {}

  Plan plan;
  SupersededRecords superseded;
  size_t matched_count = 0;
  size_t skipped_count = 0;
  RequiredFieldTracker required_fields;
  // For keep, the selected values. kSet marks a whole subtree as kept.
  std::unique_ptr<Plan> keep_selection;
  // For del and sub, the first step of the path.
  const BoundStep* removal_path = nullptr;
  size_t substituted_byte_count = 0;  // Total size of sub's results.
  // Recorded only after `..`.
  absl::flat_hash_set<std::string> merged_map_paths;
};

// The per-application parameters of EditStep::MakePlan.
struct PlanContext {
  bool force = false;  // EditOptions::force of the enclosing sequence.
  // Receives everything except the counts, which are in PlanResult. May be
  // null.
  EditReport::Step* report = nullptr;
};

// One verb with its path and operands. Immutable and thread-safe.
class EditStep {
 public:
  virtual ~EditStep() = default;

  const Type& type() const { return type_; }
  EditVerb verb() const { return verb_; }
  const std::string& name() const { return name_; }  // "set a.b"
  bool allows_partial() const { return allows_partial_; }

  virtual absl::Status MakePlan(const MessageView& message,
                                const PlanContext& context,
                                PlanResult& plan_result) const = 0;

 protected:
  EditStep(Type type, EditVerb verb, absl::string_view path,
           const EditOptions& options)
      : type_(std::move(type)),
        verb_(verb),
        name_(
            absl::StrCat(GetEditVerbName(verb), " ", EscapeLibraryError(path))),
        allows_partial_(options.partial) {}

 private:
  Type type_;
  EditVerb verb_;
  std::string name_;
  bool allows_partial_;
};

// The implementations of Edit's factory functions.
using EditStepOrError = absl::StatusOr<std::shared_ptr<const EditStep>>;
EditStepOrError MakeSetStep(const Path& path, const EditValue& value,
                            const EditOptions& options);
EditStepOrError MakeInsertStep(const Path& path, std::optional<int64_t> index,
                               std::vector<EditValue> values,
                               const EditOptions& options);
EditStepOrError MakeDeleteStep(const Path& path, const EditOptions& options);
EditStepOrError MakeMergeStep(const Path& path, const EditValue& value,
                              const EditOptions& options);
EditStepOrError MakeSubstituteStep(const Path& path, absl::string_view pattern,
                                   absl::string_view replacement,
                                   const EditOptions& options);
EditStepOrError MakeKeepStep(const Type& type,
                             absl::Span<const std::string> paths,
                             const EditOptions& options);

}  // namespace dynmsg::internal

#endif  // DYNMSG_EDIT_INTERNAL_PLAN_EDIT_STEP_H_
