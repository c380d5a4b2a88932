#include "tools/command/tokenize.h"

#include <optional>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/status.h"
#include "tools/command/flags.h"

namespace dynmsg::command {
namespace {

bool LooksLikeFlag(absl::string_view word) {
  double number = 0;
  return word.size() > 1 && word[0] == '-' && !absl::ascii_isdigit(word[1]) &&
         !absl::SimpleAtod(word, &number);
}

// Adds a flag. If it needs a value and none is attached, it consumes the first
// of the remaining `words`.
absl::Status AddFlag(const FlagInfo& info, absl::string_view name,
                     std::optional<absl::string_view> attached_value,
                     absl::Span<const std::string>& words, Tokens& tokens) {
  if (info.value.empty() && attached_value) {
    return absl::InvalidArgumentError(absl::StrCat(name, " takes no value"));
  }
  if (!info.value.empty() && !attached_value) {
    if (words.empty()) {
      return absl::InvalidArgumentError(absl::StrCat(name, " needs a value"));
    }
    attached_value = words.front();
    words.remove_prefix(1);
  }
  if (info.flag == Flag::kInPlace) {
    tokens.in_place_indexes.push_back(tokens.operands.size());
  }
  tokens.flags.push_back({info.flag, std::string(attached_value.value_or(""))});
  return absl::OkStatus();
}

absl::Status AddFlagWord(absl::string_view word,
                         absl::Span<const std::string>& words, Tokens& tokens) {
  const bool is_long = word.starts_with("--");
  absl::string_view rest = word.substr(1);
  while (!rest.empty()) {
    const std::string name =
        absl::StrCat("-", rest.substr(0, is_long ? rest.find('=') : 1));
    rest.remove_prefix(name.size() - 1);
    const FlagInfo* info = FindFlag(name);
    if (info == nullptr) {
      tokens.unknown_flags.push_back(is_long ? name : std::string(word));
      break;
    }
    std::optional<absl::string_view> value;
    if (!rest.empty() && (is_long || !info->value.empty())) {
      value = std::exchange(rest, "").substr(is_long ? 1 : 0);
    }
    ABSL_RETURN_IF_ERROR(AddFlag(*info, name, value, words, tokens));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Tokens> Tokenize(absl::Span<const std::string> words) {
  Tokens tokens;
  while (!words.empty()) {
    const std::string& word = words.front();
    words.remove_prefix(1);
    if (tokens.separator_index || !LooksLikeFlag(word)) {
      tokens.operands.push_back(word);
    } else if (word == "--") {
      tokens.separator_index = tokens.operands.size();
    } else {
      ABSL_RETURN_IF_ERROR(AddFlagWord(word, words, tokens));
    }
  }
  return tokens;
}

}  // namespace dynmsg::command
