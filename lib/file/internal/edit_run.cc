#include "dynmsg/file/internal/edit_run.h"

#include <cstddef>
#include <deque>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/base/status.h"
#include "dynmsg/edit/edit.h"
#include "dynmsg/file/edit.h"
#include "dynmsg/file/edit_script.h"
#include "dynmsg/file/file_ref.h"
#include "dynmsg/file/internal/change_lister.h"
#include "dynmsg/file/internal/edit_totals.h"
#include "dynmsg/file/internal/path_traits.h"
#include "dynmsg/file/internal/record_decoder.h"
#include "dynmsg/file/internal/record_editor.h"
#include "dynmsg/file/internal/scan.h"
#include "dynmsg/file/internal/typed_input.h"
#include "dynmsg/file/type_resolver.h"
#include "dynmsg/inspect/diff.h"
#include "dynmsg/io/internal/files/posix.h"
#include "dynmsg/schema/schema.h"

namespace dynmsg::internal {

EditRun::EditRun(const EditScript& script, const TypeResolver& types,
                 FileEditOptions options)
    : script_(script),
      types_(types),
      options_(std::move(options)),
      edits_([this](const Type& type) {
        return script_.Compile(type,
                               {.create = options_.steps.create,
                                .partial = options_.writer.partial,
                                .force = options_.reader.force},
                               options_.steps.bytes);
      }) {
  options_.reader.allow_untyped |=
      !script.steps().empty() &&
      StartsWithFieldNumber(script.steps().front().operands.front());
  if (!options_.writer.file.should_cancel) {
    options_.writer.file.should_cancel = options_.reader.should_cancel;
  }
}

absl::Status EditRun::Prepare() {
  if (options_.reader.max_records) {
    return absl::InvalidArgumentError(
        "an edit cannot have max_records: it would drop the other records");
  }
  if (options_.unselected && options_.reader.filter.empty()) {
    return absl::InvalidArgumentError(
        "without a record filter, there are no unselected records");
  }
  return edits_.Prepare(types_, options_.reader);
}

absl::StatusOr<std::unique_ptr<TypedInput>> EditRun::OpenInput(
    const FileSource& source) const {
  const Framing framing =
      options_.reader.encoding.framing.value_or(Framing::kNone);
  ABSL_RETURN_IF_ERROR(
      AnnotateFileError(source.name(), CheckWritable(framing)));
  ABSL_ASSIGN_OR_RETURN(auto input,
                        TypedInput::Open(source, types_, options_.reader));
  ABSL_RETURN_IF_ERROR(input->SetFilter(
      options_.reader.filter, {.rejects_unknown_any = !options_.reader.force}));
  return input;
}

absl::StatusOr<bool> EditRun::EditInput(TypedInput& input,
                                        const PassOptions& pass_options,
                                        Sink sink) {
  ABSL_ASSIGN_OR_RETURN(const Edit edit, edits_.Get(input.type()));
  if (totals_ == nullptr) {
    ABSL_RETURN_IF_ERROR(CreateTotals(edit));
  }
  std::optional<Differ> differ;
  if (options_.dry_run_target) {
    ABSL_ASSIGN_OR_RETURN(differ, Differ::Create(input.type()));
  }
  const EditPass pass = {
      .input = input,
      .edit = edit,
      .options = options_,
      .encoding = pass_options.encoding,
      .output = pass_options.output,
      .is_display = pass_options.is_display,
      .has_several_inputs =
          pass_options.has_several_inputs && !pass_options.is_in_place,
      .is_new_message = pass_options.is_new_message,
      .is_in_place = pass_options.is_in_place};

  std::deque<ThreadEditCounts> threads;
  ScanOptions scan = {.mode = pass_options.replaces_input
                                  ? DecodeMode::kValidated
                                  : DecodeMode::kTopLevel,
                      .is_parallel = !pass.HoldsOneMessage(),
                      .includes_unselected = true,
                      .output_file = pass_options.output};
  if (pass.EditsText()) {
    scan.mode = DecodeMode::kStored;  // The edit parses the text itself.
  }
  if (pass_options.stops_at_first_change) {
    scan.should_stop = [&] { return threads.front().has_changes(); };
  }
  const auto make_function = [&]() -> DecodedRecordFunction {
    ThreadEditCounts& counts = threads.emplace_back(totals_->step_count());
    if (differ) {
      return ChangeLister(pass, counts, *differ,
                          pass_options.has_several_inputs);
    }
    return RecordEditor(pass, counts);
  };
  ABSL_RETURN_IF_ERROR(ScanRecords(input, scan, make_function, sink));
  if (!differ && KeepsFrames(pass)) {
    ABSL_RETURN_IF_ERROR(sink(input.records().trailer()));
  }
  const bool has_matches = absl::c_any_of(
      threads,
      [](const ThreadEditCounts& counts) { return counts.HasMatches(); });
  if (!has_matches && !options_.steps.allow_empty) input.ExplainEmptyResult();
  return totals_->AddInput(input, threads);
}

absl::StatusOr<EditReport> EditRun::Finish() const {
  if (totals_ == nullptr) {
    return absl::InvalidArgumentError("no input is given");
  }
  return totals_->Finish(options_.reader);
}

absl::Status EditRun::CreateTotals(const Edit& edit) {
  std::vector<EditStepInfo> infos = edit.GetStepInfos();
  const bool has_keep = absl::c_any_of(infos, [](const EditStepInfo& info) {
    return info.verb == EditVerb::kKeep;
  });
  if (has_keep && !options_.reader.filter.empty() && !options_.unselected) {
    return AttachErrorReason(
        absl::InvalidArgumentError(
            "keep with a record filter needs a choice for the other records, "
            "which would otherwise be written whole"),
        ErrorReason::kUnselectedPolicyRequired);
  }
  std::vector<bool> allows_empty(infos.size(),
                                 options_.steps.allow_empty || script_.empty());
  for (size_t i = 0; i < script_.steps().size(); ++i) {
    if (script_.steps()[i].options.allow_empty) allows_empty[i] = true;
  }
  totals_ =
      std::make_unique<EditTotals>(std::move(infos), std::move(allows_empty));
  return absl::OkStatus();
}

}  // namespace dynmsg::internal
