#include "tools/command/editing.h"

#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "dynmsg/base/status.h"
#include "dynmsg/edit/edit.h"
#include "dynmsg/file/edit.h"
#include "dynmsg/file/edit_script.h"
#include "dynmsg/file/file_ref.h"
#include "dynmsg/file/type_resolver.h"
#include "tools/command/flags.h"
#include "tools/command/library_options.h"
#include "tools/command/options.h"
#include "tools/command/verb.h"

namespace dynmsg::command {

absl::StatusOr<ExitStatus> RunScript(const Options& options,
                                     const EditScript& script) {
  const std::string standard_output(kStandardStream);
  const bool is_dry_run = options.has(Flag::kDryRun);
  FileEditOptions edit_options = {
      .reader = MakeReaderOptions(options),
      .writer = MakeWriterOptions(
          options, is_dry_run ? standard_output : options.output),
      .steps = {.bytes = options.bytes,
                .create = options.has(Flag::kCreate),
                .allow_empty = options.has(Flag::kAllowEmpty)},
      .unselected = options.unselected};
  if (is_dry_run) {
    edit_options.dry_run_target = GetOutputTarget(standard_output);
  }
  const TypeResolver types = MakeTypeResolver(options);
  const FileTarget target = GetOutputTarget(options.output);
  absl::StatusOr<EditReport> report;
  if (options.has(Flag::kInPlace)) {
    report = EditFilesInPlace(script, options.files, types, edit_options);
  } else if (options.has(Flag::kNew)) {
    report = CreateMessageFile(script, types, target, edit_options);
  } else {
    report = EditFiles(script, GetInputSources(options), types, target,
                       edit_options);
  }
  ABSL_RETURN_IF_ERROR(report.status());
  return ExitStatus::kSuccess;
}

absl::StatusOr<ExitStatus> RunStep(const Options& options, EditVerb verb) {
  ScriptStep step = {
      .verb = verb, .operands = options.operands, .insert_index = options.at};
  if (options.has(Flag::kValueFile)) {
    ABSL_ASSIGN_OR_RETURN(step.value_file,
                          ValueFile::Read(GetInputSource(options.value_file)));
  }
  EditScript script;
  ABSL_RETURN_IF_ERROR(script.AppendStep(std::move(step)));
  return RunScript(options, script);
}

}  // namespace dynmsg::command
