#include "dynmsg/edit/edit.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/base/status.h"
#include "dynmsg/edit/internal/builder/builder_applier.h"
#include "dynmsg/edit/internal/plan/edit_step.h"
#include "dynmsg/edit/internal/plan/plan_node.h"
#include "dynmsg/edit/internal/plan/required.h"
#include "dynmsg/edit/internal/text/text_applier.h"
#include "dynmsg/edit/internal/wire/bytes_applier.h"
#include "dynmsg/edit/internal/wire/splices.h"
#include "dynmsg/format/format.h"
#include "dynmsg/format/parse.h"
#include "dynmsg/message/builder.h"
#include "dynmsg/message/message.h"
#include "dynmsg/path/path.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/internal/canonical.h"
#include "dynmsg/source/view.h"
#include "google/protobuf/message.h"

namespace dynmsg {

using internal::PlanNode;
using internal::PlanResult;

void EditReport::Step::Merge(const Step& other) {
  if (skipped == 0 && other.skipped > 0) {
    first_skipped_path = other.first_skipped_path;
    first_skip_cause = other.first_skip_cause;
  }
  matched += other.matched;
  skipped += other.skipped;
  if (!selection.first_unsearched_path) {
    selection.first_unsearched_path = other.selection.first_unsearched_path;
  }
}

absl::string_view GetEditVerbName(EditVerb verb) {
  constexpr absl::string_view kNames[] = {"set",   "add", "del",
                                          "merge", "sub", "keep"};
  return kNames[static_cast<size_t>(verb)];
}

// Applies one edit to one message.
class Edit::Executor {
 public:
  Executor(const Edit& edit, EditReport* report)
      : edit_(edit), report_(report) {
    if (report_ != nullptr && report_->steps.size() < edit.steps_.size()) {
      report_->steps.resize(edit.steps_.size());
    }
  }

  // Calls `write_output` with the splices of the last step or, if the result is
  // already materialized, with the result and null splices.
  absl::Status ExecuteOnBytes(
      absl::string_view bytes,
      absl::FunctionRef<absl::Status(absl::string_view, internal::Splices*)>
          write_output) {
    if (bytes.size() > kMaxMessageBytes) {
      return MakeMessageTooLargeError(bytes.size());
    }
    std::string edited;
    absl::string_view current = bytes;
    for (size_t i = 0; i < step_count(); ++i) {
      const MessageView message(type(), current);
      PlanResult plan_result(message);
      if (absl::Status status = PlanStep(i, message, plan_result);
          !status.ok()) {
        return status;
      }
      if (plan_result.plan.empty()) continue;
      if (i + 1 == step_count() && !needs_required_check_) {
        return internal::ApplyToBytes(
            plan_result.plan.root(), current, [&](internal::Splices& splices) {
              changed_ = NeedsComparison() && !splices.ResultEquals(bytes);
              ReportChange();
              return write_output({}, &splices);
            });
      }
      ABSL_ASSIGN_OR_RETURN(
          edited, internal::ApplyToBytes(plan_result.plan.root(), current),
          AnnotateStepError(i, _));
      current = edited;
    }
    ABSL_RETURN_IF_ERROR(CheckRequiredFieldsIfNeeded(
        MessageView(type(), bytes), MessageView(type(), current)));
    changed_ = NeedsComparison() && current != bytes;
    ReportChange();
    return write_output(current, nullptr);
  }

  absl::Status ExecuteOnBuilder(Builder& builder) {
    if (step_count() == 1) {
      const MessageView message = builder;
      PlanResult plan_result(message);
      ABSL_RETURN_IF_ERROR(PlanStep(0, message, plan_result));
      if (needs_required_check_) {
        Builder clone = builder.Clone();
        ABSL_RETURN_IF_ERROR(
            internal::ApplyToBuilder(plan_result.plan.root(), clone));
        ABSL_RETURN_IF_ERROR(CheckRequiredFieldsIfNeeded(builder, clone));
      }
      ABSL_RETURN_IF_ERROR(
          internal::ApplyToBuilder(plan_result.plan.root(), builder));
    } else {
      // Apply to a clone first, so that the edit is atomic and the child
      // builders of `builder` remain attached.
      Builder clone = builder.Clone();
      ABSL_RETURN_IF_ERROR(ApplySteps(clone, nullptr));
      ABSL_RETURN_IF_ERROR(CheckRequiredFieldsIfNeeded(builder, clone));
      ABSL_RETURN_IF_ERROR(
          Executor(edit_, nullptr).ApplySteps(builder, nullptr));
    }
    ReportChange();
    return absl::OkStatus();
  }

  absl::StatusOr<std::string> ExecuteOnText(absl::string_view text) {
    ABSL_ASSIGN_OR_RETURN(Builder builder, ParseText(text));
    std::string edited(text);
    ABSL_RETURN_IF_ERROR(ApplySteps(builder, &edited, text));
    if (!changed_ && edited == text) return edited;
    if (needs_required_check_) {
      ABSL_ASSIGN_OR_RETURN(const Builder original, ParseText(text));
      ABSL_RETURN_IF_ERROR(CheckRequiredFieldsIfNeeded(original, builder));
    }
    const absl::StatusOr<Builder> reparsed = ParseText(edited);
    if (!reparsed.ok() ||
        !internal::MessageMatchesCanonicalForm(
            *reparsed, internal::SerializeCanonical(builder))) {
      return absl::InternalError(
          absl::StrCat("the edited text would not parse to the edited message",
                       reparsed.ok() ? "" : ": ", reparsed.status().message()));
    }
    changed_ = edited != text;
    ReportChange();
    return edited;
  }

 private:
  size_t step_count() const { return edit_.steps_.size(); }
  const Type& type() const { return edit_.type(); }

  // Content that the message cannot represent is preserved in the text, so a
  // lossy parse is safe. The exception is keep, which must remove all
  // unselected content and therefore rejects such text.
  absl::StatusOr<Builder> ParseText(absl::string_view text) const {
    const bool lossy =
        absl::c_none_of(edit_.steps_, [](const auto& located_step) {
          return located_step.step->verb() == EditVerb::kKeep;
        });
    return ParseBuilder(type(), Format::kText, text,
                        {.partial = true, .lossy = lossy});
  }

  absl::Status AnnotateStepError(size_t index,
                                 const absl::Status& status) const {
    return AnnotateStatus(edit_.steps_[index].location, status);
  }

  absl::Status PlanStep(size_t index, const MessageView& message,
                        PlanResult& plan_result) {
    const internal::EditStep& step = *edit_.steps_[index].step;
    const internal::PlanContext context = {
        .force = edit_.options_.force,
        .report = report_ != nullptr ? &report_->steps[index] : nullptr};
    if (const absl::Status status =
            step.MakePlan(message, context, plan_result);
        !status.ok()) {
      return AnnotateStepError(index, status);
    }
    if (context.report != nullptr) {
      context.report->matched += plan_result.matched_count;
      context.report->skipped += plan_result.skipped_count;
    }
    if (!plan_result.plan.empty()) {
      changed_ = true;
      deleted_message_ =
          plan_result.plan.root().action == internal::PlanAction::kRemove;
    }
    if (edit_.options_.partial || step.allows_partial()) {
      return absl::OkStatus();
    }
    needs_required_check_ |= plan_result.required_fields.needs_check;
    return plan_result.required_fields.missing_embedded_path.empty()
               ? absl::OkStatus()
               : AnnotateStepError(
                     index,
                     internal::MakeUnsetRequiredFieldError(
                         plan_result.required_fields.missing_embedded_path));
  }

  // Applies every step to `builder`, and to `text` unless it is null. `text`
  // must initially equal `original`.
  absl::Status ApplySteps(Builder& builder, std::string* text,
                          absl::string_view original = {}) {
    for (size_t i = 0; i < step_count(); ++i) {
      const MessageView message = builder;
      PlanResult plan_result(message);
      ABSL_RETURN_IF_ERROR(PlanStep(i, message, plan_result));
      const PlanNode& root = plan_result.plan.root();
      if (text != nullptr) {
        ABSL_ASSIGN_OR_RETURN(
            *text, internal::ApplyToText(plan_result, *text, original),
            AnnotateStepError(i, _));
      }
      if (plan_result.plan.empty()) continue;
      ABSL_RETURN_IF_ERROR(
          AnnotateStepError(i, internal::ApplyToBuilder(root, builder)));
    }
    return absl::OkStatus();
  }

  absl::Status CheckRequiredFieldsIfNeeded(const MessageView& before,
                                           const MessageView& after) const {
    return needs_required_check_ ? internal::CheckRequiredFields(before, after)
                                 : absl::OkStatus();
  }

  // A non-empty plan may still produce output equal to the input.
  bool NeedsComparison() const {
    return changed_ && report_ != nullptr && !report_->changed;
  }

  void ReportChange() {
    if (report_ == nullptr) return;
    report_->changed |= changed_;
    report_->deleted_message |= deleted_message_;
  }

  const Edit& edit_;
  EditReport* report_;
  bool changed_ = false;
  bool deleted_message_ = false;
  bool needs_required_check_ = false;
};

absl::StatusOr<Edit> Edit::MakeSingleStepEdit(
    absl::StatusOr<std::shared_ptr<const internal::EditStep>> step,
    const EditOptions& options) {
  if (!step.ok()) return step.status();
  return Edit({{*std::move(step), ""}}, {.partial = options.partial});
}

absl::StatusOr<Edit> Edit::Set(const Path& path, const EditValue& value,
                               const EditOptions& options) {
  return MakeSingleStepEdit(internal::MakeSetStep(path, value, options),
                            options);
}

absl::StatusOr<Edit> Edit::Add(const Path& path, std::vector<EditValue> values,
                               const EditOptions& options) {
  return MakeSingleStepEdit(
      internal::MakeInsertStep(path, std::nullopt, std::move(values), options),
      options);
}

absl::StatusOr<Edit> Edit::Insert(const Path& path, int64_t index,
                                  std::vector<EditValue> values,
                                  const EditOptions& options) {
  return MakeSingleStepEdit(
      internal::MakeInsertStep(path, index, std::move(values), options),
      options);
}

absl::StatusOr<Edit> Edit::Delete(const Path& path,
                                  const EditOptions& options) {
  return MakeSingleStepEdit(internal::MakeDeleteStep(path, options), options);
}

absl::StatusOr<Edit> Edit::Merge(const Path& path, const EditValue& value,
                                 const EditOptions& options) {
  return MakeSingleStepEdit(internal::MakeMergeStep(path, value, options),
                            options);
}

absl::StatusOr<Edit> Edit::Substitute(const Path& path,
                                      absl::string_view pattern,
                                      absl::string_view replacement,
                                      const EditOptions& options) {
  return MakeSingleStepEdit(
      internal::MakeSubstituteStep(path, pattern, replacement, options),
      options);
}

absl::StatusOr<Edit> Edit::Keep(const Type& type,
                                absl::Span<const std::string> paths,
                                const EditOptions& options) {
  return MakeSingleStepEdit(internal::MakeKeepStep(type, paths, options),
                            options);
}

absl::StatusOr<Edit> Edit::Sequence(absl::Span<const Edit> edits,
                                    const EditOptions& options) {
  if (edits.empty()) {
    return absl::InvalidArgumentError("a sequence requires at least one edit");
  }
  std::vector<LocatedStep> steps;
  for (const Edit& edit : edits) {
    if (edit.type() != edits.front().type()) {
      return absl::InvalidArgumentError(
          "the edits of a sequence must have the same type and schema");
    }
    steps.insert(steps.end(), edit.steps_.begin(), edit.steps_.end());
  }
  return Edit(std::move(steps), options);
}

const Type& Edit::type() const { return steps_.front().step->type(); }

Edit Edit::AttachSourceLocation(absl::string_view location) const {
  Edit result = *this;
  for (LocatedStep& step : result.steps_) step.location = location;
  return result;
}

std::vector<EditStepInfo> Edit::GetStepInfos() const {
  std::vector<EditStepInfo> infos;
  infos.reserve(steps_.size());
  for (const auto& [step, location] : steps_) {
    infos.push_back(
        {step->verb(),
         absl::StrCat(location, location.empty() ? "" : ": ", step->name())});
  }
  return infos;
}

absl::StatusOr<std::string> Edit::Apply(absl::string_view bytes,
                                        EditReport* report) const {
  std::string result;
  ABSL_RETURN_IF_ERROR(
      Executor(*this, report)
          .ExecuteOnBytes(
              bytes, [&](absl::string_view edited, internal::Splices* splices) {
                if (splices != nullptr) return splices->CopyTo(result);
                result = edited;
                return absl::OkStatus();
              }));
  return result;
}

absl::Status Edit::Apply(absl::string_view bytes, Sink sink,
                         EditReport* report) const {
  return Executor(*this, report)
      .ExecuteOnBytes(
          bytes, [&](absl::string_view edited, internal::Splices* splices) {
            return splices != nullptr ? splices->WriteTo(sink) : sink(edited);
          });
}

absl::Status Edit::Apply(Builder& builder, EditReport* report) const {
  const Type message_type = builder.type();
  if (message_type == type()) {
    return Executor(*this, report).ExecuteOnBuilder(builder);
  }
  if (message_type.full_name() != type().full_name()) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the edit is for ", EscapeForError(type().full_name()),
        ", but the message is a ", EscapeForError(message_type.full_name())));
  }
  ABSL_ASSIGN_OR_RETURN(const std::string bytes, builder.Serialize());
  ABSL_ASSIGN_OR_RETURN(const std::string edited, Apply(bytes, report));
  ABSL_ASSIGN_OR_RETURN(const Message message,
                        Message::ParsePartialFrom(message_type, edited));
  builder.Clear();
  return builder.MergeFrom(message);
}

absl::Status Edit::Apply(google::protobuf::Message& proto,
                         EditReport* report) const {
  const google::protobuf::Descriptor& descriptor = *proto.GetDescriptor();
  Type message_type = type();
  if (&descriptor != &message_type.descriptor()) {
    ABSL_ASSIGN_OR_RETURN(
        message_type,
        Schema::FromPool(*descriptor.file()->pool()).TypeOf(descriptor));
  }
  ABSL_ASSIGN_OR_RETURN(Builder builder, Builder::Wrap(message_type, &proto));
  return Apply(builder, report);
}

absl::StatusOr<std::string> Edit::ApplyToText(absl::string_view text,
                                              EditReport* report) const {
  return Executor(*this, report).ExecuteOnText(text);
}

}  // namespace dynmsg
