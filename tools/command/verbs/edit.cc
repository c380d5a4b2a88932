#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "dynmsg/base/status.h"
#include "dynmsg/file/edit_script.h"
#include "tools/command/editing.h"
#include "tools/command/flags.h"
#include "tools/command/library_options.h"
#include "tools/command/options.h"
#include "tools/command/verb.h"

namespace dynmsg::command {
namespace {

absl::StatusOr<ExitStatus> RunEditVerb(const Options& options) {
  EditScript script;
  int expression_count = 0;
  for (const auto& [flag, value] : options.scripts) {
    ABSL_ASSIGN_OR_RETURN(
        const EditScript part,
        flag == Flag::kScript
            ? EditScript::ReadFile(GetInputSource(value))
            : EditScript::Parse(value,
                                absl::StrCat("-e #", ++expression_count)));
    ABSL_RETURN_IF_ERROR(script.AppendScript(part));
  }
  if (script.empty() && !options.has(Flag::kNew)) {
    return absl::InvalidArgumentError(
        "edit has no steps; give them with -e 'VERB ARGS' or -f SCRIPT");
  }
  return RunScript(options, script);
}

}  // namespace

constexpr Verb kEdit = {
    .name = "edit",
    .summary = "Make several edits in order, all or none.",
    .flags = kEditFlags | FlagSet{Flag::kExpression, Flag::kScript, Flag::kNew,
                                  Flag::kCreate, Flag::kBytes},
    .details =
        "Each line is a set, add, del, merge, sub or keep without its files. "
        "Spaces separate its words, single quotes keep text as it is, and # "
        "starts a comment. A path's brackets may hold spaces and quotes. A "
        "line may have its own --at, --value-file, --bytes, --create and "
        "--allow-empty.\n"
        "If a line matches nothing, the exit status is 1 and no file is "
        "written.",
    .examples =
        "dynmsg edit -d shop.proto -t Order -e 'set status PAID' -e 'del "
        "signature' -i order.binpb\n"
        "dynmsg edit -d shop.proto -t Order -n -e 'set id 7' -e \"set "
        "customer.name 'Ada L.'\" -o new.binpb",
    .run = RunEditVerb,
};

}  // namespace dynmsg::command
