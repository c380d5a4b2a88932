#include "dynmsg/file/edit_script.h"

#include <iterator>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/status.h"
#include "dynmsg/edit/edit.h"
#include "dynmsg/file/file_ref.h"
#include "dynmsg/file/internal/script_parser.h"
#include "dynmsg/file/internal/value_file.h"
#include "dynmsg/format/value_text.h"
#include "dynmsg/message/message.h"
#include "dynmsg/path/path.h"
#include "dynmsg/schema/schema.h"

namespace dynmsg {
namespace {

absl::StatusOr<Edit> CompileStep(const ScriptStep& step, const Type& type,
                                 EditOptions options,
                                 std::optional<BytesStyle> bytes) {
  options.create |= step.options.create;
  if (step.options.bytes) bytes = step.options.bytes;
  const std::vector<std::string>& operands = step.operands;
  if (step.verb == EditVerb::kKeep) return Edit::Keep(type, operands, options);
  ABSL_ASSIGN_OR_RETURN(const Path path, Path::Compile(type, operands[0]));
  if (step.verb == EditVerb::kDelete) return Edit::Delete(path, options);
  if (step.verb == EditVerb::kSubstitute) {
    return Edit::Substitute(path, operands[1], operands[2], options);
  }
  std::vector<EditValue> values;
  if (step.value_file) {
    ABSL_ASSIGN_OR_RETURN(EditValue value, internal::ParseValueFile(
                                               *step.value_file, path, bytes));
    values.push_back(std::move(value));
  }
  for (const std::string& text : absl::MakeSpan(operands).subspan(1)) {
    values.emplace_back(Typed{text, bytes.value_or(BytesStyle::kEscaped)});
  }
  if (step.verb == EditVerb::kSet) {
    return Edit::Set(path, values.front(), options);
  }
  if (step.verb == EditVerb::kMerge) {
    return Edit::Merge(path, values.front(), options);
  }
  return step.insert_index ? Edit::Insert(path, *step.insert_index,
                                          std::move(values), options)
                           : Edit::Add(path, std::move(values), options);
}

absl::StatusOr<EditScript> MakeScript(
    absl::StatusOr<std::vector<ScriptStep>> steps) {
  ABSL_RETURN_IF_ERROR(steps.status());
  EditScript script;
  for (ScriptStep& step : *steps) {
    ABSL_RETURN_IF_ERROR(script.AppendStep(std::move(step)));
  }
  return script;
}

}  // namespace

absl::StatusOr<ValueFile> ValueFile::Read(const FileSource& source) {
  ABSL_ASSIGN_OR_RETURN(std::string content, source.ReadStoredBytes());
  return ValueFile{source.name(), std::move(content)};
}

EditScript::EditScript(Edit edit) : edit_(std::move(edit)) {}

absl::StatusOr<EditScript> EditScript::Parse(absl::string_view text,
                                             absl::string_view name) {
  return MakeScript(
      internal::ParseScriptSteps(text, name, absl::StrContains(text, '\n')));
}

absl::StatusOr<EditScript> EditScript::ReadFile(const FileSource& source) {
  ABSL_ASSIGN_OR_RETURN(const std::string text, source.ReadStoredBytes());
  return MakeScript(
      internal::ParseScriptSteps(text, source.name(), /*shows_line=*/true));
}

absl::Status EditScript::AppendStep(ScriptStep step) {
  if (edit_) {
    return absl::FailedPreconditionError(
        "a script made from an Edit cannot be extended");
  }
  ABSL_RETURN_IF_ERROR(
      AnnotateStatus(step.location, internal::CheckStep(step)));
  steps_.push_back(std::move(step));
  return absl::OkStatus();
}

absl::Status EditScript::AppendScript(const EditScript& script) {
  if (edit_ || script.edit_) {
    return absl::FailedPreconditionError(
        "a script made from an Edit cannot be joined with another");
  }
  std::vector<ScriptStep> steps = script.steps_;  // `script` may be this one.
  absl::c_move(steps, std::back_inserter(steps_));
  return absl::OkStatus();
}

absl::StatusOr<Edit> EditScript::Compile(
    const Type& type, const EditOptions& options,
    std::optional<BytesStyle> default_bytes) const {
  if (edit_) {
    if (edit_->type() == type) return *edit_;
    return absl::InvalidArgumentError(
        absl::StrCat("the edit is for ", edit_->type().full_name(),
                     " of one schema, not for this ", type.full_name()));
  }
  if (steps_.empty()) {
    ABSL_ASSIGN_OR_RETURN(const Path root, Path::Compile(type, "."));
    return Edit::Merge(root, Message(type));
  }
  std::vector<Edit> edits;
  for (const ScriptStep& step : steps_) {
    const absl::StatusOr<Edit> edit =
        CompileStep(step, type, options, default_bytes);
    if (!edit.ok()) return AnnotateStatus(step.location, edit.status());
    edits.push_back(edit->AttachSourceLocation(step.location));
  }
  return Edit::Sequence(edits, options);
}

}  // namespace dynmsg
