#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/escape.h"
#include "tools/command/flags.h"
#include "tools/command/options.h"
#include "tools/command/report.h"
#include "tools/command/verb.h"

namespace dynmsg::command {
namespace {

// The scripts only pass the line to CompleteCommandLine, and evaluate none of
// its output.
constexpr absl::string_view kBash = R"bash(# Completion of dynmsg for bash.
_dynmsg() {
  local -a lines
  mapfile -t lines < <("${1/#\~/$HOME}" __complete bash "${COMP_LINE:0:COMP_POINT}" \
    "${COMP_LINE:COMP_POINT}" "$2" 2>/dev/null)
  COMPREPLY=("${lines[@]:1}")
  case ${lines[0]-} in
    files) compopt -o default ;;
    paths) compopt -o nospace ;;
  esac 2>/dev/null
  return 0
}
complete -F _dynmsg dynmsg
)bash";

constexpr absl::string_view kZsh = R"zsh(#compdef dynmsg
# Completion of dynmsg for zsh.
_dynmsg() {
  local -a lines
  local program=${(Q)words[1]}
  lines=("${(@f)$("${program/#\~/$HOME}" __complete zsh "${words[1,CURRENT]}" \
    " ${words[CURRENT+1,-1]}" "" 2>/dev/null)}")
  case $lines[1] in
    files) compset -P '--[a-z-]#='; _files ;;
    paths) compadd -S '' -- "${(@)lines[2,-1]}" ;;
    *) compadd -- "${(@)lines[2,-1]}" ;;
  esac
}
if [[ $funcstack[1] == _dynmsg ]]; then
  _dynmsg "$@"
else
  compdef _dynmsg dynmsg
fi
)zsh";

absl::StatusOr<ExitStatus> RunCompletionVerb(const Options& options) {
  const std::string& shell = options.operands[0];
  if (shell == "bash") return WriteReport(options, kBash);
  if (shell == "zsh") return WriteReport(options, kZsh);
  return absl::InvalidArgumentError(absl::StrCat(
      "there is completion for bash and zsh, not for ", QuoteForError(shell)));
}

}  // namespace

constexpr Verb kCompletion = {
    .name = "completion",
    .summary = "Print the completion script for a shell.",
    .operands = {"bash|zsh", 1, WordKind::kShell},
    .files = InputCount::kNone,
    .flags = {Flag::kOutput},
    .details =
        "It completes verbs, flags, type names and field paths. To use it, put "
        "\"source <(dynmsg completion bash)\" in ~/.bashrc, or the same for "
        "zsh in ~/.zshrc, after compinit.",
    .examples = "dynmsg completion zsh -o _dynmsg",
    .run = RunCompletionVerb,
};

}  // namespace dynmsg::command
