#include "absl/status/statusor.h"
#include "dynmsg/base/status.h"
#include "dynmsg/file/inspect.h"
#include "tools/command/flags.h"
#include "tools/command/library_options.h"
#include "tools/command/options.h"
#include "tools/command/report.h"
#include "tools/command/verb.h"

namespace dynmsg::command {
namespace {

absl::StatusOr<ExitStatus> RunRawVerb(const Options& options) {
  return WriteReport(
      options, [&](const ReportOutput& output) -> absl::StatusOr<ExitStatus> {
        ABSL_RETURN_IF_ERROR(WriteRawFiles(
            output.sources, output.types, MakeReaderOptions(options),
            {.max_depth = options.max_depth, .color = output.color},
            output.file));
        return ExitStatus::kSuccess;
      });
}

}  // namespace

constexpr Verb kRaw = {
    .name = "raw",
    .summary = "Show a binary message without a schema.",
    .flags = kReportFlags | kSchemaFlags |
             FlagSet{Flag::kType, Flag::kFraming, Flag::kCompression,
                     Flag::kWhere, Flag::kHead, Flag::kMaxDepth},
    .details =
        "Each field is shown by number, with its offset in the message. "
        "Printable data is shown as text, and other data that parses as a "
        "message is shown as one. A malformed file is shown up to the error. A "
        "schema and type serve only --where.",
    .examples = "dynmsg raw order.binpb",
    .run = RunRawVerb,
};

}  // namespace dynmsg::command
