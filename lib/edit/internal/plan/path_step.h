// The base class of the verbs that modify the targets of a single path.

#ifndef DYNMSG_EDIT_INTERNAL_PLAN_PATH_STEP_H_
#define DYNMSG_EDIT_INTERNAL_PLAN_PATH_STEP_H_

#include <cstddef>
#include <memory>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/edit/edit.h"
#include "dynmsg/edit/internal/plan/edit_step.h"
#include "dynmsg/path/internal/evaluate.h"
#include "dynmsg/path/internal/program.h"
#include "dynmsg/path/internal/step.h"
#include "dynmsg/path/path.h"
#include "dynmsg/source/view.h"

namespace dynmsg::internal {

// Selects the targets and calls PlanTarget for each.
class PathStep : public EditStep {
 public:
  // Fails unless the verb supports at least one terminal step of `path`.
  static EditStepOrError Bind(std::shared_ptr<PathStep> step, const Path& path,
                              BindOptions bind_options);

  absl::Status MakePlan(const MessageView& message, const PlanContext& context,
                        PlanResult& plan_result) const final;

 protected:
  PathStep(const Path& path, EditVerb verb, const EditOptions& options)
      : EditStep(path.type(), verb, path.text(), options),
        force_(options.force) {}

  // Whether one target may be nested in another.
  bool may_overlap() const { return may_overlap_; }

 private:
  virtual absl::Status PrepareTerminalStep(const BoundStep& /*terminal_step*/) {
    return absl::OkStatus();
  }
  virtual absl::Status PlanTarget(const MatchState& match_state,
                                  PlanResult& plan_result) const = 0;

  std::shared_ptr<const PathProgram> program_;
  bool force_;
  bool may_overlap_ = false;
};

inline bool IsCollection(const BoundStep& terminal_step) {
  return terminal_step.kind == BoundStep::Kind::kContainer;
}

// Returns the size of the list, map or unknown field that `match_state`
// selects.
absl::StatusOr<size_t> CountValues(const MatchState& match_state);

}  // namespace dynmsg::internal

#endif  // DYNMSG_EDIT_INTERNAL_PLAN_PATH_STEP_H_
