// Plans the verbs that write values: set, add and merge.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/node_hash_map.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/synchronization/mutex.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/edit/edit.h"
#include "dynmsg/edit/internal/plan/edit_step.h"
#include "dynmsg/edit/internal/plan/encoded_value.h"
#include "dynmsg/edit/internal/plan/merge_plan.h"
#include "dynmsg/edit/internal/plan/path_step.h"
#include "dynmsg/edit/internal/plan/plan_node.h"
#include "dynmsg/path/internal/evaluate.h"
#include "dynmsg/path/internal/step.h"
#include "dynmsg/path/path.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/canonical.h"
#include "dynmsg/source/internal/field_path_node.h"

namespace dynmsg::internal {
namespace {

// Encodes the operands once for each terminal step of the path.
class WriteStep : public PathStep {
 public:
  WriteStep(const Path& path, EditVerb verb, std::vector<EditValue> operands,
            const EditOptions& options)
      : PathStep(path, verb, options), operands_(std::move(operands)) {}

 protected:
  struct PreparedOperands {
    std::unique_ptr<EncodedValue> encoded;
    std::unique_ptr<MergePlan> merge_plan;
  };

  absl::StatusOr<PreparedOperands> EncodeOperands(
      const BoundStep& terminal_step, bool as_elements) const {
    ABSL_ASSIGN_OR_RETURN(
        auto encoded,
        EncodedValue::Encode(terminal_step, operands_, as_elements));
    return PreparedOperands{std::move(encoded), nullptr};
  }

  // Checks the depth limit for writing `encoded` at `match_state`, and records
  // the effect on required fields.
  absl::Status ValidateWrite(const MatchState& match_state,
                             const EncodedValue& encoded,
                             PlanResult& plan_result) const {
    const int max_depth = type().layout().max_depth();
    if (ComputeDepth(match_state.path_node) - 1 +
            encoded.canonical_form().levels >
        max_depth) {
      return MakeDepthLimitError(max_depth);
    }
    if (match_state.first_absent != nullptr) {
      plan_result.required_fields.RecordCreation(match_state.path_node,
                                                 match_state.first_absent);
    }
    if (!encoded.missing_field_path().empty()) {
      plan_result.required_fields.RecordIncompleteValue(
          match_state.path_node, encoded.missing_field_path());
    }
    return absl::OkStatus();
  }

  static void PlanInsertion(const MatchState& match_state, size_t index,
                            const EncodedValue& encoded,
                            PlanResult& plan_result) {
    if (encoded.value().items.empty()) return;
    PlanNode& plan_node =
        plan_result.plan.Add(match_state.path_node, match_state.first_absent);
    plan_node.action = PlanAction::kInsert;
    plan_node.index = index;
    plan_node.value = &encoded.value();
  }

 private:
  virtual absl::StatusOr<PreparedOperands> PrepareOperands(
      const BoundStep& terminal_step) const = 0;
  virtual absl::Status PlanWrite(const MatchState& match_state,
                                 const PreparedOperands& prepared,
                                 PlanResult& plan_result) const = 0;

  absl::Status PrepareTerminalStep(const BoundStep& terminal_step) final {
    return prepared_.emplace(&terminal_step, PrepareOperands(terminal_step))
        .first->second.status();
  }

  absl::Status PlanTarget(const MatchState& match_state,
                          PlanResult& plan_result) const final {
    const absl::StatusOr<PreparedOperands>& prepared =
        GetPreparedOperands(*match_state.end);
    if (!prepared.ok()) {
      // Within an Any, redaction depends on the payload's run-time type.
      BoundStep terminal_step = *match_state.end;
      terminal_step.is_redacted |= IsWithinRedactedField(match_state.path_node);
      const absl::Status error = PrepareOperands(terminal_step).status();
      return ReclassifyError(error, absl::StatusCode::kInvalidArgument,
                             GetErrorReason(error));
    }
    ++plan_result.matched_count;
    return PlanWrite(match_state, *prepared, plan_result);
  }

  const absl::StatusOr<PreparedOperands>& GetPreparedOperands(
      const BoundStep& terminal_step) const {
    const auto cached = prepared_.find(&terminal_step);
    if (cached != prepared_.end()) return cached->second;
    const absl::MutexLock lock(mutex_);
    auto lazy_entry = lazily_prepared_.find(&terminal_step);
    if (lazy_entry == lazily_prepared_.end()) {
      lazy_entry = lazily_prepared_
                       .emplace(&terminal_step, PrepareOperands(terminal_step))
                       .first;
    }
    return lazy_entry->second;
  }

  std::vector<EditValue> operands_;
  absl::flat_hash_map<const BoundStep*, absl::StatusOr<PreparedOperands>>
      prepared_;
  // For the terminal steps that `..` binds in the payload of an Any.
  mutable absl::Mutex mutex_;
  mutable absl::node_hash_map<const BoundStep*,
                              absl::StatusOr<PreparedOperands>>
      lazily_prepared_ ABSL_GUARDED_BY(mutex_);
};

class SetStep final : public WriteStep {
 public:
  using WriteStep::WriteStep;

 private:
  absl::StatusOr<PreparedOperands> PrepareOperands(
      const BoundStep& terminal_step) const override {
    return EncodeOperands(terminal_step, false);
  }

  // Skipping an unchanged value preserves its encoding or literal text.
  bool IsUnchangedValue(const MatchState& match_state,
                        const EncodedValue& encoded) const {
    const BoundStep& terminal_step = *match_state.end;
    if (match_state.first_absent != nullptr &&
        (match_state.first_absent != match_state.path_node ||
         match_state.path_node->kind != FieldPathNode::Kind::kField ||
         match_state.path_node->field->has_presence)) {
      return false;
    }
    // An unchanged value must still take precedence over nested targets. The
    // entries of a map are not nested targets.
    const int entry_depth =
        IsCollection(terminal_step) && terminal_step.field->is_map ? 1 : 0;
    if (may_overlap() && (encoded.canonical_form().levels > entry_depth ||
                          (terminal_step.field->parent != nullptr &&
                           terminal_step.field->parent->is_any()))) {
      return false;
    }
    if (IsCollection(terminal_step)) {
      return !terminal_step.field->is_unknown() &&
             CollectionMatchesCanonicalForm(match_state.message(),
                                            *terminal_step.field,
                                            encoded.canonical_form());
    }
    if (terminal_step.message != nullptr) {
      return MessageMatchesCanonicalForm(match_state.message(),
                                         encoded.canonical_form());
    }
    return CanonicalizeScalar(terminal_step.field->type,
                              match_state.scalar()) ==
           CanonicalizeScalar(terminal_step.field->type,
                              encoded.value().items.front());
  }

  absl::Status PlanWrite(const MatchState& match_state,
                         const PreparedOperands& prepared,
                         PlanResult& plan_result) const override {
    const EncodedValue& encoded = *prepared.encoded;
    if (IsUnchangedValue(match_state, encoded)) {
      if (IsCollection(*match_state.end)) {
        plan_result.superseded.AddSubtree(match_state.message(),
                                          match_state.path_node->parent,
                                          match_state.end->field);
      } else if (match_state.end->message != nullptr) {
        plan_result.superseded.AddSubtree(match_state.message(),
                                          match_state.path_node, nullptr);
      }
      return absl::OkStatus();
    }
    if (absl::Status status = ValidateWrite(match_state, encoded, plan_result);
        !status.ok()) {
      return status;
    }
    // A payload is replaced by setting the bytes that hold it.
    PlanNode& plan_node =
        match_state.path_node != nullptr &&
                match_state.path_node->kind == FieldPathNode::Kind::kPayload
            ? plan_result.plan.AddPayloadField(*match_state.path_node,
                                               match_state.first_absent)
            : plan_result.plan.Add(match_state.path_node,
                                   match_state.first_absent);
    plan_node.action = PlanAction::kSet;
    plan_node.value = &encoded.value();
    return absl::OkStatus();
  }
};

class InsertStep final : public WriteStep {
 public:
  InsertStep(const Path& path, std::optional<int64_t> index,
             std::vector<EditValue> values, const EditOptions& options)
      : WriteStep(path, EditVerb::kAdd, std::move(values), options),
        index_(index) {}

 private:
  absl::StatusOr<PreparedOperands> PrepareOperands(
      const BoundStep& terminal_step) const override {
    if (!IsCollection(terminal_step)) {
      return absl::InvalidArgumentError(
          "add requires a list, but the target is a single value; use set");
    }
    if (terminal_step.field->is_map) {
      return absl::InvalidArgumentError(
          "add requires a list, but the target is a map; use set with a key, "
          "as in "
          "m[\"k\"]");
    }
    return EncodeOperands(terminal_step, true);
  }

  absl::Status PlanWrite(const MatchState& match_state,
                         const PreparedOperands& prepared,
                         PlanResult& plan_result) const override {
    size_t insertion_index = kAppend;
    if (index_.has_value()) {
      ABSL_ASSIGN_OR_RETURN(const size_t count, CountValues(match_state));
      const auto size = static_cast<int64_t>(count);
      if (*index_ < -size || *index_ > size) {
        return absl::OutOfRangeError(absl::StrCat(
            "cannot insert at index ", *index_, " in a list of ", size));
      }
      if (*index_ < size) {
        insertion_index = *index_ < 0 ? *index_ + size : *index_;
      }
    }
    ABSL_RETURN_IF_ERROR(
        ValidateWrite(match_state, *prepared.encoded, plan_result));
    PlanInsertion(match_state, insertion_index, *prepared.encoded, plan_result);
    return absl::OkStatus();
  }

  std::optional<int64_t> index_;
};

class MergeStep final : public WriteStep {
 public:
  using WriteStep::WriteStep;

 private:
  // A merge into a map sets individual entries, so no plan node represents the
  // whole map and takes precedence over nested targets. Relies on outer targets
  // being visited first.
  static bool IsOutermostMap(const FieldPathNode& map,
                             PlanResult& plan_result) {
    for (const FieldPathNode* ancestor = map.parent; ancestor != nullptr;
         ancestor = ancestor->parent) {
      if (ancestor->kind != FieldPathNode::Kind::kEntry) continue;
      const FieldPathNode outer_map =
          FieldPathNode::MakeField(ancestor->parent, *ancestor->field);
      if (plan_result.merged_map_paths.contains(FormatFieldPath(&outer_map))) {
        return false;
      }
    }
    plan_result.merged_map_paths.insert(FormatFieldPath(&map));
    return true;
  }

  absl::StatusOr<PreparedOperands> PrepareOperands(
      const BoundStep& terminal_step) const override {
    if (IsCollection(terminal_step)) {
      return EncodeOperands(terminal_step, false);
    }
    if (terminal_step.message == nullptr) {
      return absl::InvalidArgumentError(
          "merge requires a message, a list or a map; use set for other "
          "values");
    }
    ABSL_ASSIGN_OR_RETURN(PreparedOperands prepared,
                          EncodeOperands(terminal_step, false));
    prepared.merge_plan = std::make_unique<MergePlan>(
        *terminal_step.message, prepared.encoded->value().items.front().bytes);
    return prepared;
  }

  absl::Status PlanWrite(const MatchState& match_state,
                         const PreparedOperands& prepared,
                         PlanResult& plan_result) const override {
    const EncodedValue& encoded = *prepared.encoded;
    ABSL_RETURN_IF_ERROR(ValidateWrite(match_state, encoded, plan_result));
    Plan& plan = plan_result.plan;
    if (prepared.merge_plan != nullptr) {
      PlanNode* children = prepared.merge_plan->children();
      if (children != nullptr || match_state.first_absent != nullptr ||
          may_overlap()) {
        plan.AttachSharedChildren(
            plan.Add(match_state.path_node, match_state.first_absent),
            children);
      }
    } else if (!match_state.end->field->is_map) {
      PlanInsertion(match_state, kAppend, encoded, plan_result);
    } else if (may_overlap() &&
               !IsOutermostMap(*match_state.path_node, plan_result)) {
      return absl::OkStatus();
    }
    for (size_t i = 0; i < encoded.value().keys.size(); ++i) {
      const FieldPathNode entry = FieldPathNode::MakeEntry(
          match_state.path_node->parent, *match_state.end->field,
          encoded.value().keys[i]);
      PlanNode& plan_node = plan.Add(&entry, match_state.first_absent);
      plan_node.action = PlanAction::kSet;
      plan_node.value = &plan.MakeValueReference(encoded.value().items[i]);
    }
    return absl::OkStatus();
  }
};

EditStepOrError BindForWriting(std::shared_ptr<PathStep> ancestor,
                               const Path& path, const EditOptions& options) {
  return PathStep::Bind(std::move(ancestor), path,
                        {.containers = true,
                         .edits = true,
                         .creates = true,
                         .creates_everywhere = options.create});
}

}  // namespace

EditStepOrError MakeSetStep(const Path& path, const EditValue& value,
                            const EditOptions& options) {
  return BindForWriting(std::make_shared<SetStep>(path, EditVerb::kSet,
                                                  std::vector{value}, options),
                        path, options);
}

EditStepOrError MakeInsertStep(const Path& path, std::optional<int64_t> index,
                               std::vector<EditValue> values,
                               const EditOptions& options) {
  return BindForWriting(
      std::make_shared<InsertStep>(path, index, std::move(values), options),
      path, options);
}

EditStepOrError MakeMergeStep(const Path& path, const EditValue& value,
                              const EditOptions& options) {
  return BindForWriting(
      std::make_shared<MergeStep>(path, EditVerb::kMerge, std::vector{value},
                                  options),
      path, options);
}

}  // namespace dynmsg::internal
