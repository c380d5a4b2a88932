#include "tools/command/report.h"

#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/status.h"
#include "dynmsg/file/file_ref.h"
#include "dynmsg/file/output_file.h"
#include "dynmsg/file/type_resolver.h"
#include "dynmsg/file/writer.h"
#include "tools/command/library_options.h"
#include "tools/command/options.h"
#include "tools/command/verb.h"

namespace dynmsg::command {

absl::StatusOr<ExitStatus> WriteReport(
    const Options& options,
    absl::FunctionRef<absl::StatusOr<ExitStatus>(const ReportOutput&)>
        write_report) {
  const TypeResolver types =
      MakeTypeResolver(options, /*keep_comments=*/options.verb == &kDescribe);
  const std::vector<FileSource> sources = GetInputSources(options);
  const WriterOptions writer = MakeWriterOptions(options, options.output);
  ABSL_ASSIGN_OR_RETURN(OutputFile file,
                        OutputFile::Open(GetOutputTarget(options.output),
                                         sources, types, writer.file));
  ABSL_RETURN_IF_ERROR(file.StartReport());
  absl::StatusOr<ExitStatus> result =
      write_report({file, types, sources, writer.color});
  absl::Status status = file.Close(result.status());
  if (status.ok() || GetErrorReason(status) == ErrorReason::kClosedPipe) {
    return result;
  }
  return status;
}

absl::StatusOr<ExitStatus> WriteReport(const Options& options,
                                       absl::string_view text) {
  return WriteReport(
      options, [&](const ReportOutput& output) -> absl::StatusOr<ExitStatus> {
        ABSL_RETURN_IF_ERROR(output.file(text));
        return ExitStatus::kSuccess;
      });
}

}  // namespace dynmsg::command
