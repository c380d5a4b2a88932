// The output of the verbs that print a report.

#ifndef DYNMSG_TOOLS_COMMAND_REPORT_H_
#define DYNMSG_TOOLS_COMMAND_REPORT_H_

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/file/file_ref.h"
#include "dynmsg/file/output_file.h"
#include "dynmsg/file/type_resolver.h"
#include "tools/command/options.h"
#include "tools/command/verb.h"

namespace dynmsg::command {

struct ReportOutput {
  OutputFile& file;
  const TypeResolver& types;
  absl::Span<const FileSource> sources;
  bool color;
};

// Gives `write_report` the output that -o names, and closes it. The exit status
// that it returns stands even if the reader of the output has exited.
absl::StatusOr<ExitStatus> WriteReport(
    const Options& options,
    absl::FunctionRef<absl::StatusOr<ExitStatus>(const ReportOutput&)>
        write_report);

// The same for a report that is complete.
absl::StatusOr<ExitStatus> WriteReport(const Options& options,
                                       absl::string_view text);

}  // namespace dynmsg::command

#endif  // DYNMSG_TOOLS_COMMAND_REPORT_H_
