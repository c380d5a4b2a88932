#include "dynmsg/inspect/diff.h"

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

absl::StatusOr<ExitStatus> RunDiffVerb(const Options& options) {
  return WriteReport(
      options, [&](const ReportOutput& output) -> absl::StatusOr<ExitStatus> {
        DiffStyle style = {.color = output.color};
        if (options.has(Flag::kFull)) style.max_value_bytes = 0;
        const absl::StatusOr<bool> differs =
            DiffFiles(output.sources[0], output.sources[1], output.types,
                      MakeReaderOptions(options),
                      {.keys = options.keys,
                       .ignore = options.ignore,
                       .tolerance = options.tolerance},
                      [&](const Difference& difference) {
                        return WriteDifference(difference, style, output.file);
                      });
        // Only differences are written, so a closed pipe means that there is
        // one.
        if (GetErrorReason(differs.status()) == ErrorReason::kClosedPipe) {
          return ExitStatus::kNoMatch;
        }
        ABSL_RETURN_IF_ERROR(differs.status());
        return *differs ? ExitStatus::kNoMatch : ExitStatus::kSuccess;
      });
}

}  // namespace

constexpr Verb kDiff = {
    .name = "diff",
    .summary = "Compare two files by field path.",
    .files = InputCount::kTwo,
    .flags = kInputFlags | kReportFlags |
             FlagSet{Flag::kKey, Flag::kIgnore, Flag::kTolerance, Flag::kFull,
                     Flag::kHead},
    .details =
        "Each line is a value that was added (+), removed (-) or changed (~). "
        "The files may be in different formats, or be record streams. Unknown "
        "fields and Any payloads count; the order of fields and of map entries "
        "does not.\n"
        "The exit status is 1 if the files differ.",
    .examples =
        "dynmsg diff -d shop.proto -t Order order.binpb order.txtpb\n"
        "dynmsg diff -d shop.proto -t Order --key sku --ignore placed_at "
        "order.binpb order.txtpb",
    .run = RunDiffVerb,
};

}  // namespace dynmsg::command
