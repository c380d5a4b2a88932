// ANSI colors for terminal output.

#ifndef DYNMSG_BASE_COLOR_H_
#define DYNMSG_BASE_COLOR_H_

#include <cstdint>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"

namespace dynmsg {

// The values are ANSI SGR parameters.
enum class AnsiStyle : uint8_t {
  kReset = 0,
  kBold = 1,
  kFaint = 2,
  kRed = 31,
  kGreen = 32,
  kYellow = 33,
  kBlue = 34,
  kCyan = 36,
};

// Returns the escape sequence that applies `style` until the next kReset.
inline std::string GetAnsiSequence(AnsiStyle style) {
  return absl::StrCat("\033[", static_cast<int>(style), "m");
}

// Returns `text` in `style`, or unchanged if it is empty or `enabled` is false.
inline std::string ColorizeText(bool enabled, AnsiStyle style,
                                absl::string_view text) {
  if (!enabled || text.empty()) return std::string(text);
  return absl::StrCat(GetAnsiSequence(style), text,
                      GetAnsiSequence(AnsiStyle::kReset));
}

}  // namespace dynmsg

#endif  // DYNMSG_BASE_COLOR_H_
