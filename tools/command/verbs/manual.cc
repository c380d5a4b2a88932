#include "absl/status/statusor.h"
#include "tools/command/flags.h"
#include "tools/command/help.h"
#include "tools/command/options.h"
#include "tools/command/report.h"
#include "tools/command/verb.h"

namespace dynmsg::command {
namespace {

absl::StatusOr<ExitStatus> RunManualVerb(const Options& options) {
  return WriteReport(options, FormatManualPage());
}

}  // namespace

constexpr Verb kManual = {
    .name = "manual",
    .summary = "Print the manual page, for man.",
    .files = InputCount::kNone,
    .flags = {Flag::kOutput},
    .details = "To read it, pipe it to \"man -l -\".",
    .examples = "dynmsg manual -o dynmsg.1",
    .run = RunManualVerb,
};

}  // namespace dynmsg::command
