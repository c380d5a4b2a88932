#include "dynmsg/inspect/check.h"

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/status.h"
#include "dynmsg/file/file_ref.h"
#include "dynmsg/file/inspect.h"
#include "dynmsg/file/reader.h"
#include "tools/command/console.h"
#include "tools/command/flags.h"
#include "tools/command/library_options.h"
#include "tools/command/options.h"
#include "tools/command/report.h"
#include "tools/command/verb.h"

namespace dynmsg::command {
namespace {

// Prints findings. Once the reader of the output has exited, it discards them,
// so that the exit status still tells whether the files are valid.
class FindingPrinter {
 public:
  explicit FindingPrinter(const ReportOutput& output) : output_(output) {}

  absl::Status CheckSource(const FileSource& source,
                           const ReaderOptions& options) {
    const auto print_finding = [&](const FileFinding& found) {
      has_errors_ |= !found.finding.is_warning;
      return FilterOutputError(output_.file(FormatFinding(
          found.location, found.finding,
          {.color = output_.color, .offsets = found.has_offset})));
    };
    const absl::StatusOr<CheckTotals> totals =
        CheckFile(source, output_.types, options, print_finding);
    if (totals.ok()) {
      return FilterOutputError(
          output_.file(FormatCheckTotals(EscapeControlCharacters(source.name()),
                                         *totals, {.color = output_.color})));
    }
    has_errors_ = true;
    const absl::Status output_status = output_.file.Flush();
    if (totals.status() != output_status) PrintError(totals.status());
    return output_status;
  }

  bool has_errors() const { return has_errors_; }

 private:
  absl::Status FilterOutputError(const absl::Status& status) const {
    return !has_errors_ && GetErrorReason(status) == ErrorReason::kClosedPipe
               ? absl::OkStatus()
               : status;
  }

  const ReportOutput& output_;
  bool has_errors_ = false;
};

absl::StatusOr<ExitStatus> RunCheckVerb(const Options& options) {
  return WriteReport(
      options, [&](const ReportOutput& output) -> absl::StatusOr<ExitStatus> {
        // A schema that does not load is one error, not one for each file.
        if (output.types.has_schema() && options.has(Flag::kType)) {
          ABSL_RETURN_IF_ERROR(output.types.GetSchema().status());
        }
        FindingPrinter printer(output);
        for (const FileSource& source : output.sources) {
          const absl::Status status =
              printer.CheckSource(source, MakeReaderOptions(options));
          if (GetErrorReason(status) == ErrorReason::kClosedPipe) break;
          ABSL_RETURN_IF_ERROR(status);
        }
        return printer.has_errors() ? ExitStatus::kError : ExitStatus::kSuccess;
      });
}

}  // namespace

constexpr Verb kCheck = {
    .name = "check",
    .summary = "Validate messages in full.",
    .flags = kInputFlags | kReportFlags | FlagSet{Flag::kHead},
    .details =
        "Checks structure, UTF-8, wire types, required fields, checksums and "
        "Any payloads, and prints each finding with its record, offset and "
        "path. Other verbs report only the malformed data that they read.\n"
        "The exit status is 2 if any file is not valid.",
    .examples = "dynmsg check -d shop.proto -t Order order.binpb orders.jsonl",
    .run = RunCheckVerb,
};

}  // namespace dynmsg::command
