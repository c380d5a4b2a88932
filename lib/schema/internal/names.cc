#include "dynmsg/schema/internal/names.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/internal/redaction.h"
#include "dynmsg/base/suggest.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg::internal {
namespace {

constexpr size_t kMaxListedNames = 8;

// Returns the last `count` components of `name`, or all if it has fewer.
absl::string_view GetLastComponents(absl::string_view name, size_t count,
                                    char separator) {
  for (size_t i = name.size(); i > 0; --i) {
    if (name[i - 1] == separator && --count == 0) return name.substr(i);
  }
  return name;
}

bool IsInProtobufPackage(absl::string_view name) {
  return name.starts_with("google.protobuf.") ||
         name.starts_with("google/protobuf/");
}

size_t CountComponents(absl::string_view name, char separator) {
  return static_cast<size_t>(std::ranges::count(name, separator)) + 1;
}

// Prefers a typo in `name` to a matching last component in another scope.
std::string FormatNameSuggestion(absl::string_view name,
                                 absl::Span<const std::string> full_names,
                                 char separator) {
  for (const size_t component_count :
       {CountComponents(name, separator), size_t{1}}) {
    Suggester suggester(GetLastComponents(name, component_count, separator));
    for (const std::string& candidate : full_names) {
      suggester.AddCandidate(
          GetLastComponents(candidate, component_count, separator), candidate);
    }
    std::string hint = suggester.FormatHint();
    if (!hint.empty()) return hint;
  }
  return "";
}

absl::Status MakeAmbiguousNameError(absl::string_view name,
                                    std::vector<absl::string_view> matches,
                                    const NameResolutionOptions& options) {
  std::ranges::sort(matches);
  std::string text = absl::StrCat(options.kind_name, " ", QuoteForError(name),
                                  " is ambiguous; use one of ");
  for (size_t i = 0; i < std::min(matches.size(), kMaxListedNames); ++i) {
    absl::StrAppend(&text, i == 0 ? "" : ", ", EscapeForError(matches[i]));
  }
  if (matches.size() > kMaxListedNames) {
    absl::StrAppend(&text, " and ", matches.size() - kMaxListedNames, " more");
  }
  return absl::InvalidArgumentError(text);
}

}  // namespace

absl::StatusOr<std::string> ResolveName(
    absl::string_view name, absl::Span<const std::string> full_names,
    const NameResolutionOptions& options) {
  const bool is_fully_qualified = name.starts_with(options.separator);
  const absl::string_view stripped_name =
      name.substr(is_fully_qualified ? 1 : 0);
  const std::string suffix = options.separator + std::string(stripped_name);
  std::vector<absl::string_view> matches;
  for (const std::string& candidate : full_names) {
    if (candidate == stripped_name) return candidate;
    if (!is_fully_qualified && candidate.ends_with(suffix)) {
      matches.emplace_back(candidate);
    }
  }
  // Every schema implicitly contains the well-known types, whose names, such as
  // Value and Option, often collide with user types.
  if (!std::ranges::all_of(matches, IsInProtobufPackage)) {
    std::erase_if(matches, IsInProtobufPackage);
  }
  if (matches.size() == 1) return std::string(matches.front());
  if (matches.size() > 1) return MakeAmbiguousNameError(name, matches, options);
  return absl::NotFoundError(absl::StrCat(
      options.scope_name, " has no ", options.kind_name, " ",
      QuoteForError(name),
      FormatNameSuggestion(stripped_name, full_names, options.separator)));
}

absl::StatusOr<int> FindEnumNumber(const google::protobuf::EnumDescriptor& type,
                                   absl::string_view name) {
  if (const auto* value = type.FindValueByName(name)) return value->number();
  Suggester suggester(name);
  for (int i = 0; i < type.value_count(); ++i) {
    suggester.AddCandidate(type.value(i)->name());
  }
  // Users often omit the prefix that all value names share.
  for (int i = 0; i < type.value_count(); ++i) {
    const absl::string_view value_name = type.value(i)->name();
    suggester.AddCandidate(value_name.substr(value_name.rfind('_') + 1),
                           value_name);
  }
  return MakeValueError(
      {.prefix = EscapeForError(type.full_name()) + " has no value ",
       .value = QuoteForError(name),
       .hint = suggester.FormatHint()});
}

absl::Status MakeClosedEnumError(const google::protobuf::EnumDescriptor& type,
                                 int64_t number, absl::StatusCode code) {
  return MakeValueError(
      {.prefix =
           absl::StrCat("the closed enum ", EscapeForError(type.full_name()),
                        " has no value "),
       .value = absl::StrCat(number)},
      code);
}

}  // namespace dynmsg::internal
