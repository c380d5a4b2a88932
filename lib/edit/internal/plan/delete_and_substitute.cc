// Plans the verbs that have no value operand: del and sub.

#include <cstddef>
#include <memory>
#include <string>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/edit/edit.h"
#include "dynmsg/edit/internal/plan/edit_step.h"
#include "dynmsg/edit/internal/plan/path_step.h"
#include "dynmsg/edit/internal/plan/plan_node.h"
#include "dynmsg/path/internal/evaluate.h"
#include "dynmsg/path/internal/pattern.h"
#include "dynmsg/path/internal/step.h"
#include "dynmsg/path/path.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/wire/internal/scalar.h"
#include "re2/re2.h"
#include "utf8_validity.h"

namespace dynmsg::internal {
namespace {

class DeleteStep final : public PathStep {
 public:
  DeleteStep(const Path& path, const EditOptions& options)
      : PathStep(path, EditVerb::kDelete, options) {}

 private:
  absl::Status PlanTarget(const MatchState& match_state,
                          PlanResult& plan_result) const override {
    ++plan_result.matched_count;
    if (IsCollection(*match_state.end)) {
      ABSL_ASSIGN_OR_RETURN(const size_t count, CountValues(match_state));
      if (count == 0) return absl::OkStatus();
    }
    // An Any without its payload is unusable, so remove the enclosing value.
    const FieldPathNode* path_node = match_state.path_node;
    while (path_node != nullptr &&
           path_node->kind == FieldPathNode::Kind::kPayload) {
      path_node = path_node->parent;
    }
    plan_result.required_fields.RecordRemoval(path_node, type().layout());
    plan_result.plan.Add(path_node).action = PlanAction::kRemove;
    return absl::OkStatus();
  }
};

class SubstituteStep final : public PathStep {
 public:
  SubstituteStep(const Path& path, absl::string_view replacement,
                 const EditOptions& options)
      : PathStep(path, EditVerb::kSubstitute, options),
        replacement_(replacement) {}

  absl::Status CompilePattern(absl::string_view pattern) {
    string_pattern_ = RegexPattern::Compile(pattern, FieldType::TYPE_STRING);
    bytes_pattern_ = RegexPattern::Compile(pattern, FieldType::TYPE_BYTES);
    const auto& compiled_pattern =
        string_pattern_.ok() ? string_pattern_ : bytes_pattern_;
    if (!compiled_pattern.ok()) return string_pattern_.status();
    std::string regex_error;
    if (compiled_pattern->SelectRegex("").CheckRewriteString(replacement_,
                                                             &regex_error)) {
      return absl::OkStatus();
    }
    return absl::InvalidArgumentError(
        absl::StrCat("invalid replacement: ", EscapeLibraryError(regex_error)));
  }

 private:
  static bool IsStringOrBytes(const BoundStep& terminal_step) {
    return terminal_step.field != nullptr &&
           terminal_step.field->is_string_or_bytes();
  }
  const absl::StatusOr<RegexPattern>& GetPattern(
      const BoundStep& terminal_step) const {
    return terminal_step.field->type == FieldType::TYPE_STRING ? string_pattern_
                                                               : bytes_pattern_;
  }

  // Detects an oversized result before RE2 exhausts memory building it. Returns
  // 0 if `text` is far below the limit, to avoid a second search.
  size_t EstimateMaxResultSize(absl::string_view text,
                               const RE2& pattern) const {
    if ((text.size() + 1) * (replacement_.size() + 1) < kMaxMessageBytes / 16) {
      return 0;
    }
    std::string unmatched(text);
    const auto match_count =
        static_cast<size_t>(RE2::GlobalReplace(&unmatched, pattern, ""));
    const auto backreference_count =
        static_cast<size_t>(absl::c_count(replacement_, '\\'));
    return unmatched.size() +
           match_count * (replacement_.size() - backreference_count) +
           (text.size() - unmatched.size()) * backreference_count;
  }

  absl::Status PrepareTerminalStep(const BoundStep& terminal_step) override {
    return IsStringOrBytes(terminal_step)
               ? GetPattern(terminal_step).status()
               : absl::InvalidArgumentError(
                     "sub changes only strings and bytes; for all "
                     "fields of a name, write ..name");
  }

  absl::Status PlanTarget(const MatchState& match_state,
                          PlanResult& plan_result) const override {
    if (!IsStringOrBytes(*match_state.end)) return absl::OkStatus();
    const absl::StatusOr<RegexPattern>& pattern = GetPattern(*match_state.end);
    ABSL_RETURN_IF_ERROR(pattern.status());
    const absl::string_view old_text = match_state.scalar().bytes;
    const RE2& regex = pattern->SelectRegex(old_text);
    const size_t estimated_size = plan_result.substituted_byte_count +
                                  EstimateMaxResultSize(old_text, regex);
    if (estimated_size > kMaxMessageBytes) {
      return MakeMessageTooLargeError(estimated_size);
    }
    std::string text(old_text);
    if (RE2::GlobalReplace(&text, regex, replacement_) == 0) {
      return absl::OkStatus();
    }
    ++plan_result.matched_count;
    if (text == old_text) return absl::OkStatus();
    plan_result.substituted_byte_count += text.size();
    if (match_state.end->field->checks_utf8 &&
        !utf8_range::IsStructurallyValid(text)) {
      return absl::InvalidArgumentError(
          "the replacement would make this string invalid UTF-8");
    }
    PlanNode& plan_node = plan_result.plan.Add(match_state.path_node);
    plan_node.action = PlanAction::kSet;
    plan_node.value = &plan_result.plan.StoreBytes(text);
    return absl::OkStatus();
  }

  std::string replacement_;
  absl::StatusOr<RegexPattern> string_pattern_;
  absl::StatusOr<RegexPattern> bytes_pattern_;
};

}  // namespace

EditStepOrError MakeDeleteStep(const Path& path, const EditOptions& options) {
  return PathStep::Bind(std::make_shared<DeleteStep>(path, options), path,
                        {.containers = true, .edits = true});
}

EditStepOrError MakeSubstituteStep(const Path& path, absl::string_view pattern,
                                   absl::string_view replacement,
                                   const EditOptions& options) {
  auto step = std::make_shared<SubstituteStep>(path, replacement, options);
  ABSL_RETURN_IF_ERROR(step->CompilePattern(pattern));
  return PathStep::Bind(std::move(step), path, {.edits = true});
}

}  // namespace dynmsg::internal
