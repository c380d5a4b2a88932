#include "tools/command/shell_words.h"

#include <cstddef>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/string_view.h"

namespace dynmsg::command {

ShellWords SplitShellWords(absl::string_view text) {
  ShellWords result;
  char& quote = result.open_quote;
  bool is_in_word = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (text.substr(i).starts_with("\\\n") && quote != '\'') {
      ++i;
    } else if (quote == 0 && absl::ascii_isspace(c)) {
      is_in_word = false;
    } else {
      if (!std::exchange(is_in_word, true)) result.words.emplace_back();
      const bool is_escape =
          c == '\\' && quote != '\'' && i + 1 < text.size() &&
          (quote == 0 || absl::StrContains("\"\\$`", text[i + 1]));
      if (is_escape) {
        result.words.back() += text[++i];
      } else if (quote == 0 ? c == '\'' || c == '"' : c == quote) {
        quote = quote == 0 ? c : '\0';
      } else {
        result.words.back() += c;
      }
    }
  }
  return result;
}

}  // namespace dynmsg::command
