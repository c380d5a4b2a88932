// What a verb takes and does, defined once for parsing, help, completion and
// the manual page. Each has a file in verbs/.

#ifndef DYNMSG_TOOLS_COMMAND_VERB_H_
#define DYNMSG_TOOLS_COMMAND_VERB_H_

#include <cstddef>
#include <cstdint>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "tools/command/flags.h"

namespace dynmsg::command {

struct Options;

enum class ExitStatus : uint8_t {
  kSuccess = 0,
  kNoMatch = 1,  // Or the inputs differ.
  kError = 2,
};

// The arguments between a verb and its files.
struct OperandSyntax {
  absl::string_view usage = {};  // "PATH VALUE".
  size_t count = 0;
  WordKind kind = WordKind::kOther;  // Of the first.
  bool last_is_optional = false;
  bool last_repeats = false;
};

enum class InputCount : uint8_t { kNone, kTwo, kAny };

struct Verb {
  absl::string_view name;
  absl::string_view summary;
  OperandSyntax operands = {};
  InputCount files = InputCount::kAny;
  FlagSet flags = {};
  absl::string_view details = {};   // Paragraphs, one on each line.
  absl::string_view examples = {};  // Commands, one on each line.
  absl::StatusOr<ExitStatus> (*run)(const Options& options);
};

extern const Verb kAdd, kCat, kCheck, kCompletion, kDel, kDescribe, kDiff, kDu,
    kEdit, kGet, kGuess, kHelp, kKeep, kManual, kMerge, kRaw, kSet, kSub,
    kTypes;

// In the order of the help.
absl::Span<const Verb* const> GetAllVerbs();

// Fails with a suggestion.
absl::StatusOr<const Verb*> FindVerb(absl::string_view name);

}  // namespace dynmsg::command

#endif  // DYNMSG_TOOLS_COMMAND_VERB_H_
