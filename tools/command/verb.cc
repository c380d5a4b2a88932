#include "tools/command/verb.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/suggest.h"

namespace dynmsg::command {
namespace {

constexpr const Verb* kVerbs[] = {
    &kGet,   &kCat,  &kSet,        &kAdd,    &kDel,      &kMerge, &kSub,
    &kKeep,  &kEdit, &kDiff,       &kTypes,  &kDescribe, &kCheck, &kRaw,
    &kGuess, &kDu,   &kCompletion, &kManual, &kHelp};

// What other tools call our verbs.
constexpr std::pair<absl::string_view, const Verb*> kSynonyms[] = {
    {"append", &kAdd},    {"clear", &kDel},  {"convert", &kCat},
    {"decode", &kCat},    {"delete", &kDel}, {"encode", &kCat},
    {"list", &kTypes},    {"man", &kManual}, {"query", &kGet},
    {"remove", &kDel},    {"rm", &kDel},     {"show", &kCat},
    {"validate", &kCheck}};

}  // namespace

absl::Span<const Verb* const> GetAllVerbs() { return kVerbs; }

absl::StatusOr<const Verb*> FindVerb(absl::string_view name) {
  for (const Verb* verb : kVerbs) {
    if (verb->name == name) return verb;
  }
  std::vector<std::string> names;
  for (const Verb* verb : kVerbs) names.emplace_back(verb->name);
  absl::string_view intended_name = name;
  for (const auto& [synonym, verb] : kSynonyms) {
    if (synonym == name) intended_name = verb->name;
  }
  const std::string hint = FormatSuggestion(intended_name, names);
  return absl::InvalidArgumentError(
      absl::StrCat("unknown verb ", QuoteForError(name),
                   hint.empty() ? "; dynmsg --help lists them" : hint));
}

}  // namespace dynmsg::command
