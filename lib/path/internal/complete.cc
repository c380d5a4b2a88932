// Completes the last name of a partial path.

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "dynmsg/path/path.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/schema.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg {
namespace {

// Returns the path of the value whose fields can follow `prefix`: its last
// operand, preceded by the paths of all unclosed filters.
std::string ComputeParentPath(absl::string_view prefix) {
  struct NestingLevel {
    size_t operand_offset;  // Where the current path starts.
    size_t bracket_offset;  // Where the filter opened, or npos for parentheses.
  };
  std::vector<NestingLevel> levels = {{0, std::string::npos}};
  char quote = 0;
  for (size_t i = 0; i < prefix.size(); ++i) {
    const char c = prefix[i];
    if (quote != 0) {
      if (c == quote) quote = 0;
      if (c == '\\' && quote == '"') ++i;
    } else if (c == '"' || c == '\'') {
      quote = c;
    } else if (c == '[' || c == '(') {
      levels.push_back({i + 1, c == '[' ? i : std::string::npos});
    } else if ((c == ']' || c == ')') && levels.size() > 1) {
      levels.pop_back();
    } else if (absl::StrContains("?@ &|!=<>~,", c)) {
      levels.back().operand_offset = i + 1;
    }
  }
  std::string path = "$";
  for (size_t i = 0; i < levels.size(); ++i) {
    const size_t end =
        i + 1 < levels.size() ? levels[i + 1].bracket_offset : prefix.size();
    if (end == std::string::npos) continue;
    absl::string_view steps =
        prefix.substr(levels[i].operand_offset, end - levels[i].operand_offset);
    absl::ConsumePrefix(&steps, "$");
    absl::ConsumeSuffix(&steps, ".");
    absl::StrAppend(&path, steps.empty() || steps[0] == '.' ? "" : ".", steps);
  }
  return path;
}

// Returns the names that are valid in parentheses after `value`: its
// extensions, or any type.
std::vector<std::string> ListQualifiedNames(const Schema& schema,
                                            const ResultType& value,
                                            bool descends) {
  const internal::MessageLayout* message =
      value.message_type.has_value() ? &value.message_type->layout() : nullptr;
  if (message == nullptr ? value.type == internal::FieldType::TYPE_BYTES
                         : descends || message->is_any()) {
    return schema.ListTypeNames();
  }
  std::vector<std::string> names;
  if (message == nullptr) return names;
  for (const internal::FieldInfo& extension : message->extensions()) {
    names.emplace_back(extension.descriptor->full_name());
  }
  return names;
}

}  // namespace

std::vector<std::string> Path::ListCompletions(const Type& type,
                                               absl::string_view partial) {
  absl::string_view prefix = partial;
  while (!prefix.empty() &&
         (absl::ascii_isalnum(prefix.back()) || prefix.back() == '_')) {
    prefix.remove_suffix(1);
  }
  absl::string_view partial_name = partial.substr(prefix.size());
  // A name in parentheses can contain dots.
  const size_t open_offset = partial.rfind(".(");
  const bool is_qualified = open_offset != std::string::npos &&
                            partial.find(')', open_offset) == std::string::npos;
  if (is_qualified) {
    prefix = partial.substr(0, open_offset + 2);
    partial_name = partial.substr(open_offset + 2);
  }
  const absl::StatusOr<Path> parent = Compile(
      type, ComputeParentPath(is_qualified ? partial.substr(0, open_offset)
                                           : prefix));
  if (!parent.ok() || absl::EndsWith(prefix, "]") ||
      absl::EndsWith(prefix, ")")) {
    return {};
  }

  std::vector<std::string> paths;
  const auto add_candidate = [&](absl::string_view name) {
    if (absl::StartsWith(name, partial_name)) {
      paths.push_back(absl::StrCat(prefix, name));
    }
  };
  for (const ResultType& result_type : parent->GetResultTypes()) {
    if (is_qualified) {
      const bool descends = absl::EndsWith(prefix, "..(");
      for (const std::string& name :
           ListQualifiedNames(type.schema(), result_type, descends)) {
        add_candidate(name + ")");
      }
    }
    const std::optional<Type>& parent_type = result_type.message_type;
    if (is_qualified || !parent_type.has_value()) continue;
    const auto& message = parent_type->descriptor();
    for (int i = 0; i < message.field_count(); ++i) {
      add_candidate(message.field(i)->name());
    }
    for (int i = 0; i < message.real_oneof_decl_count(); ++i) {
      add_candidate(message.real_oneof_decl(i)->name());
    }
  }
  std::sort(paths.begin(), paths.end());
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
  return paths;
}

}  // namespace dynmsg
