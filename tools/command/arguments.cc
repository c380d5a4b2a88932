#include "tools/command/arguments.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/status.h"
#include "dynmsg/base/suggest.h"
#include "tools/command/flags.h"
#include "tools/command/help.h"
#include "tools/command/options.h"
#include "tools/command/tokenize.h"
#include "tools/command/verb.h"

namespace dynmsg::command {
namespace {

constexpr std::pair<Flag, Flag> kConflictingFlags[] = {
    {Flag::kInPlace, Flag::kOutput},    {Flag::kInPlace, Flag::kTo},
    {Flag::kInPlace, Flag::kToFraming}, {Flag::kInPlace, Flag::kToCompression},
    {Flag::kNew, Flag::kInPlace},       {Flag::kNew, Flag::kFrom},
    {Flag::kNew, Flag::kFraming},       {Flag::kNew, Flag::kWhere},
    {Flag::kNew, Flag::kCompression},   {Flag::kPaths, Flag::kToFraming},
    {Flag::kNull, Flag::kToFraming}};

absl::Status MakeUsageError(const Verb& verb, absl::string_view problem) {
  return absl::InvalidArgumentError(
      absl::StrCat(problem, "\nUsage: ", FormatUsageLine(verb)));
}

absl::Status MakeUnknownFlagError(absl::string_view name) {
  std::vector<std::string> names;
  for (const FlagInfo& info : GetAllFlags()) {
    names.push_back(FormatLongName(info.flag));
  }
  const std::string hint = name.size() > 2 ? FormatSuggestion(name, names) : "";
  return absl::InvalidArgumentError(absl::StrCat(
      "unknown flag ", QuoteForError(name),
      hint.empty() ? "; if it is a value, put -- before it" : hint));
}

void EraseOperand(size_t index, Tokens& tokens) {
  tokens.operands.erase(tokens.operands.begin() +
                        static_cast<ptrdiff_t>(index));
  if (tokens.separator_index && *tokens.separator_index > index) {
    --*tokens.separator_index;
  }
  for (size_t& boundary : tokens.in_place_indexes) {
    boundary -= boundary > index ? 1 : 0;
  }
}

// Moves the verb and the flags from `tokens` to `options`.
absl::Status ParseVerbAndFlags(Tokens& tokens, Options& options) {
  if (!tokens.unknown_flags.empty()) {
    return MakeUnknownFlagError(tokens.unknown_flags.front());
  }
  // "-0" is a number, except to a verb that has it as a flag.
  const auto verb_word = absl::c_find_if(
      tokens.operands, [](const std::string& word) { return word != "-0"; });
  if (verb_word == tokens.operands.end()) {
    return absl::InvalidArgumentError("no verb; dynmsg --help lists them");
  }
  ABSL_ASSIGN_OR_RETURN(options.verb, FindVerb(*verb_word));
  const Verb& verb = *options.verb;
  EraseOperand(verb_word - tokens.operands.begin(), tokens);
  for (size_t i = tokens.separator_index.value_or(tokens.operands.size());
       i-- > 0;) {
    if (tokens.operands[i] != "-0" || !verb.flags.contains(Flag::kNull)) {
      continue;
    }
    tokens.flags.push_back({Flag::kNull, ""});
    EraseOperand(i, tokens);
  }
  for (const GivenFlag& given : tokens.flags) {
    if (!verb.flags.contains(given.flag)) {
      return absl::InvalidArgumentError(
          absl::StrCat(verb.name, " does not take ", FormatLongName(given.flag),
                       "; see dynmsg ", verb.name, " --help"));
    }
    ABSL_RETURN_IF_ERROR(SetFlag(given, options));
  }
  for (const auto& [first, second] : kConflictingFlags) {
    if (options.has(first) && options.has(second)) {
      return absl::InvalidArgumentError(absl::StrCat(FormatLongName(first),
                                                     " cannot be used with ",
                                                     FormatLongName(second)));
    }
  }
  return absl::OkStatus();
}

// --value-file replaces the last operand.
size_t GetOperandCount(const Options& options) {
  return options.verb->operands.count - (options.has(Flag::kValueFile) ? 1 : 0);
}

bool HasRepeatingOperand(const Options& options) {
  return options.verb->operands.last_repeats && !options.has(Flag::kValueFile);
}

// The index of the first operand that is an input.
size_t FindFirstInput(Tokens& tokens, Options& options) {
  const size_t count = GetOperandCount(options);
  // A -i that has operands before and after it starts the inputs.
  std::optional<size_t> boundary;
  for (const size_t index : tokens.in_place_indexes) {
    if (!boundary && index > 0 && index < tokens.operands.size()) {
      boundary = index;
    }
  }
  if (!HasRepeatingOperand(options)) {
    return std::min(count, boundary.value_or(count));
  }
  if (boundary) return *boundary;
  if (tokens.separator_index && *tokens.separator_index >= count) {
    return *tokens.separator_index;
  }
  // The first "--" may precede a value that starts with a hyphen.
  for (size_t i = count; i < tokens.operands.size(); ++i) {
    if (tokens.operands[i] != "--") continue;
    EraseOperand(i, tokens);
    return i;
  }
  options.has_implicit_inputs = true;
  return count;
}

absl::Status CheckOperands(const Options& options) {
  const Verb& verb = *options.verb;
  const size_t count = GetOperandCount(options);
  if (options.operands.size() + (verb.operands.last_is_optional ? 1 : 0) <
      count) {
    return MakeUsageError(
        verb,
        absl::StrCat(
            verb.name, " needs ", verb.operands.usage,
            options.has(Flag::kInPlace) &&
                    options.files.front() != kStandardStream
                ? ", but a value is missing: the arguments after -i are inputs"
                : ""));
  }
  if (options.operands.size() > count && !HasRepeatingOperand(options)) {
    return MakeUsageError(verb,
                          absl::StrCat("unexpected argument ",
                                       QuoteForError(options.operands[count])));
  }
  return absl::OkStatus();
}

absl::Status CheckFiles(const Options& options) {
  const Verb& verb = *options.verb;
  if (verb.files == InputCount::kTwo && options.files.size() != 2) {
    return MakeUsageError(verb, absl::StrCat(verb.name, " needs two files"));
  }
  auto reader_count = absl::c_count(options.files, kStandardStream);
  if (reader_count > 0 && options.has(Flag::kInPlace)) {
    return MakeUsageError(verb, "--in-place needs a file, not standard input");
  }
  reader_count += options.value_file == kStandardStream ? 1 : 0;
  reader_count +=
      absl::c_count_if(options.scripts, [](const GivenFlag& script) {
        return script.flag == Flag::kScript && script.value == kStandardStream;
      });
  if (reader_count <= 1) return absl::OkStatus();
  return absl::InvalidArgumentError(
      "standard input can be read only once; name a file for the rest");
}

}  // namespace

absl::StatusOr<Options> ParseCommandLine(absl::Span<const std::string> words) {
  ABSL_ASSIGN_OR_RETURN(Tokens tokens, Tokenize(words));
  Options options;
  for (const GivenFlag& given : tokens.flags) {
    if (given.flag != Flag::kHelp && given.flag != Flag::kVersion) continue;
    options.given = {given.flag};
    if (!tokens.operands.empty()) {
      ABSL_ASSIGN_OR_RETURN(options.verb, FindVerb(tokens.operands.front()));
    }
    return options;
  }
  ABSL_RETURN_IF_ERROR(ParseVerbAndFlags(tokens, options));
  if (options.verb->files != InputCount::kNone && !options.has(Flag::kNew)) {
    const size_t boundary = FindFirstInput(tokens, options);
    const size_t first_input = std::min(boundary, tokens.operands.size());
    options.files.assign(
        tokens.operands.begin() + static_cast<ptrdiff_t>(first_input),
        tokens.operands.end());
    tokens.operands.resize(first_input);
    if (options.files.empty()) options.files.emplace_back(kStandardStream);
  }
  options.operands = std::move(tokens.operands);
  ABSL_RETURN_IF_ERROR(CheckOperands(options));
  ABSL_RETURN_IF_ERROR(CheckFiles(options));
  return options;
}

}  // namespace dynmsg::command
