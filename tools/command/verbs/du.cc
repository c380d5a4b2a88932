#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "dynmsg/base/status.h"
#include "dynmsg/file/inspect.h"
#include "dynmsg/inspect/sizes.h"
#include "tools/command/flags.h"
#include "tools/command/library_options.h"
#include "tools/command/options.h"
#include "tools/command/report.h"
#include "tools/command/verb.h"

namespace dynmsg::command {
namespace {

absl::StatusOr<ExitStatus> RunDuVerb(const Options& options) {
  return WriteReport(
      options, [&](const ReportOutput& output) -> absl::StatusOr<ExitStatus> {
        std::vector<SizeProfile> profiles;
        const absl::Status status = MeasureFiles(
            output.sources, output.types, MakeReaderOptions(options), profiles);
        // The sizes before malformed data are still useful.
        if (!absl::IsDataLoss(status)) {
          ABSL_RETURN_IF_ERROR(status);
        }
        SizeOptions rows = {.depth = options.depth};
        if (options.top) rows.top = *options.top;
        for (const SizeProfile& profile : profiles) {
          ABSL_RETURN_IF_ERROR(output.file(
              FormatSizeTable(profile.GetRows(rows), output.color)));
        }
        ABSL_RETURN_IF_ERROR(status);
        return ExitStatus::kSuccess;
      });
}

}  // namespace

constexpr Verb kDu = {
    .name = "du",
    .summary = "Show where the bytes go, by field path.",
    .flags = kInputFlags | kReportFlags |
             FlagSet{Flag::kDepth, Flag::kTop, Flag::kHead},
    .details =
        "Sizes are those in binary, before compression, summed over all "
        "records and files. Without a schema, fields go by number.",
    .examples =
        "dynmsg du -d shop.proto -t Order order.binpb\n"
        "dynmsg du -d shop.proto -t Order --depth 1 orders.jsonl",
    .run = RunDuVerb,
};

}  // namespace dynmsg::command
