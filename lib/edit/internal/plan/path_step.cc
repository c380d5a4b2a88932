#include "dynmsg/edit/internal/plan/path_step.h"

#include <cstddef>
#include <memory>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/status.h"
#include "dynmsg/edit/internal/plan/edit_step.h"
#include "dynmsg/path/internal/diagnostics.h"
#include "dynmsg/path/internal/evaluate.h"
#include "dynmsg/path/internal/parser.h"
#include "dynmsg/path/internal/program.h"
#include "dynmsg/path/internal/step.h"
#include "dynmsg/path/internal/syntax.h"
#include "dynmsg/path/internal/unknown_values.h"
#include "dynmsg/path/path.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/source/internal/view_access.h"
#include "dynmsg/source/view.h"
#include "dynmsg/wire/internal/record.h"

namespace dynmsg::internal {

EditStepOrError PathStep::Bind(std::shared_ptr<PathStep> step, const Path& path,
                               BindOptions bind_options) {
  ABSL_ASSIGN_OR_RETURN(
      step->program_,
      PathProgram::Compile(path.type(), path.text(), ParsePath, bind_options));
  step->may_overlap_ = absl::c_any_of(
      step->program_->query(),
      [](const Selector& selector) { return selector.descends; });
  absl::Status first_error;
  bool has_valid_terminal_step = false;
  for (const BoundStep* terminal_step : step->program_->terminal_steps()) {
    const absl::Status status = step->PrepareTerminalStep(*terminal_step);
    has_valid_terminal_step |= status.ok();
    first_error.Update(status);
  }
  if (!has_valid_terminal_step) {
    return AnnotateStatus(EscapeLibraryError(path.text()), first_error);
  }
  return step;
}

absl::Status PathStep::MakePlan(const MessageView& message,
                                const PlanContext& context,
                                PlanResult& plan_result) const {
  absl::Status target_error;
  const bool removes_values =
      verb() != EditVerb::kAdd && verb() != EditVerb::kMerge;
  EvaluationContext evaluation{
      .checks_utf8 = false,
      .rejects_unknown_any = !force_ && !context.force,
      .observer = removes_values ? &plan_result.superseded : nullptr};
  if (EditReport::Step* report = context.report) {
    evaluation.checks_pruned_subtrees = true;
    evaluation.first_unsearched_path = &report->selection.first_unsearched_path;
    if (report->skipped == 0) {
      evaluation.first_skipped_path = &report->first_skipped_path;
      evaluation.first_skip_cause = &report->first_skip_cause;
    }
  }
  ABSL_RETURN_IF_ERROR(Evaluate(
      *program_, message,
      [&](const Match& match) {
        const MatchState& match_state = MatchState::FromMatch(match);
        const absl::Status status = PlanTarget(match_state, plan_result);
        if (status.ok()) return true;
        target_error =
            match_state.path_node == nullptr
                ? status
                : AnnotateWithFieldPath(
                      FormatFieldPathForError(match_state.path_node), status);
        return false;
      },
      evaluation));
  ABSL_RETURN_IF_ERROR(target_error);
  plan_result.skipped_count = evaluation.skipped;
  if (verb() == EditVerb::kDelete || verb() == EditVerb::kSubstitute) {
    plan_result.removal_path = &program_->first_step();
  }
  return plan_result.superseded.FinishPlan(may_overlap_);
}

absl::StatusOr<size_t> CountValues(const MatchState& match_state) {
  const FieldInfo& field = *match_state.end->field;
  const MessageView& parent = match_state.message();
  SourcePair sources(parent);
  size_t count = 0;
  const auto count_value = [&](const UnknownValue&) { return ++count > 0; };
  UnknownValueReader unknown_reader(field, sources.wire(), count_value);
  ViewAccess::VisitNode(parent, [&](auto node) {
    return !field.is_unknown()
               ? sources.GetSource(node).CountElements(node, field, count)
               : sources.GetSource(node).VisitUnknownFields(
                     node, *field.parent, [&](const Record& record) {
                       return unknown_reader.VisitRecord(record);
                     });
  });
  ABSL_RETURN_IF_ERROR(sources.wire().status());
  return count;
}

}  // namespace dynmsg::internal
