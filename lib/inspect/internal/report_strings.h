// String helpers for human-readable reports.

#ifndef DYNMSG_INSPECT_INTERNAL_REPORT_STRINGS_H_
#define DYNMSG_INSPECT_INTERNAL_REPORT_STRINGS_H_

#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"

namespace dynmsg::internal {

// Returns at most `size` bytes of `text`, without splitting a UTF-8 character.
inline absl::string_view TruncateAtCharacter(absl::string_view text,
                                             size_t size) {
  // A character has at most three continuation bytes.
  for (int removed = 0; removed < 3 && size > 0 && size < text.size() &&
                        (text[size] & 0xC0) == 0x80;
       ++removed) {
    --size;
  }
  return text.substr(0, size);
}

// Returns "1 error", "2 errors".
inline std::string FormatCount(uint64_t count, absl::string_view noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

}  // namespace dynmsg::internal

#endif  // DYNMSG_INSPECT_INTERNAL_REPORT_STRINGS_H_
