// dynmsg: reads and edits any protobuf data, given its schema at run time.

#include <string>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/status.h"
#include "tools/command/arguments.h"
#include "tools/command/complete.h"
#include "tools/command/console.h"
#include "tools/command/flags.h"
#include "tools/command/help.h"
#include "tools/command/options.h"
#include "tools/command/process.h"
#include "tools/command/report.h"
#include "tools/command/verb.h"

namespace dynmsg::command {
namespace {

// Explains an input that does not exist, if it may be meant as an operand.
absl::Status AppendOperandHint(const Options& options,
                               const absl::Status& error) {
  if (!options.has_implicit_inputs || !absl::IsNotFound(error) ||
      !absl::c_linear_search(options.files, GetErrorDetail(error).file)) {
    return error;
  }
  return AppendHint(error,
                    options.verb == &kKeep
                        ? "if it is a path, join the paths with a comma, or "
                          "put -- before the inputs"
                        : "if it is a value, put -- or -i before the inputs");
}

ExitStatus ReportFailure(const Options& options, const absl::Status& error) {
  const ErrorReason reason = GetErrorReason(error);
  if (reason == ErrorReason::kClosedPipe) return ExitStatus::kSuccess;
  if (reason != ErrorReason::kNoMatch) {
    PrintError(AppendOperandHint(options, error));
    return ExitStatus::kError;
  }
  if (options.verb->flags.contains(Flag::kAllowEmpty)) {
    for (const absl::string_view line : absl::StrSplit(error.message(), '\n')) {
      PrintDiagnostic(absl::StrCat(line, "; --allow-empty accepts that"));
    }
  } else if (options.output != kStandardStream) {
    PrintError(error);  // As with grep, a read to standard output is silent.
  }
  return ExitStatus::kNoMatch;
}

absl::StatusOr<ExitStatus> RunCommand(const std::vector<std::string>& words,
                                      Options& options) {
  ABSL_RETURN_IF_ERROR(SetUpProcess());
  if (words.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("no verb\n\n", FormatOverview()));
  }
  if (words.size() == 5 && words[0] == "__complete") {
    return WriteReport(
        options, CompleteCommandLine({words[1], words[2], words[3], words[4]}));
  }
  ABSL_ASSIGN_OR_RETURN(options, ParseCommandLine(words));
  if (options.has(Flag::kVersion)) {
    return WriteReport(options, absl::StrCat(kVersion, "\n"));
  }
  if (options.has(Flag::kHelp)) {
    return WriteReport(options, options.verb != nullptr
                                    ? FormatVerbHelp(*options.verb)
                                    : FormatOverview());
  }
  return options.verb->run(options);
}

}  // namespace
}  // namespace dynmsg::command

int main(int argc, char** argv) {
  namespace command = dynmsg::command;
  command::Options options;
  const absl::StatusOr<command::ExitStatus> result =
      command::RunCommand({argv + 1, argv + argc}, options);
  command::ClearProgress();
  return static_cast<int>(
      result.ok() ? *result : command::ReportFailure(options, result.status()));
}
