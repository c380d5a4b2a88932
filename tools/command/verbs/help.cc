#include "tools/command/help.h"

#include "absl/status/statusor.h"
#include "dynmsg/base/status.h"
#include "tools/command/flags.h"
#include "tools/command/options.h"
#include "tools/command/report.h"
#include "tools/command/verb.h"

namespace dynmsg::command {
namespace {

absl::StatusOr<ExitStatus> RunHelpVerb(const Options& options) {
  if (options.operands.empty()) return WriteReport(options, FormatOverview());
  ABSL_ASSIGN_OR_RETURN(const Verb* verb, FindVerb(options.operands[0]));
  return WriteReport(options, FormatVerbHelp(*verb));
}

}  // namespace

constexpr Verb kHelp = {
    .name = "help",
    .summary = "Show help for a verb.",
    .operands = {.usage = "[VERB]",
                 .count = 1,
                 .kind = WordKind::kVerb,
                 .last_is_optional = true},
    .files = InputCount::kNone,
    .examples = "dynmsg help get",
    .run = RunHelpVerb,
};

}  // namespace dynmsg::command
