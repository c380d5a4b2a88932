// Makes untrusted text safe to show in a terminal or an error message.
//
// Each function C-escapes control characters (C0, DEL and C1) and bytes that
// are not valid UTF-8, and keeps all other UTF-8.

#ifndef DYNMSG_BASE_ESCAPE_H_
#define DYNMSG_BASE_ESCAPE_H_

#include <cstddef>
#include <string>

#include "absl/strings/string_view.h"

namespace dynmsg {

// The maximum size of a name or a value in an error message.
inline constexpr size_t kMaxQuotedBytes = 120;

// For a terminal: tabs and line terminators (LF and CRLF) are kept.
std::string EscapeControlCharacters(absl::string_view text);

// For a name or a value within an error message: also escapes double quotes and
// backslashes, and truncates with "..." after `max_bytes`.
std::string EscapeForError(absl::string_view text,
                           size_t max_bytes = kMaxQuotedBytes);

// EscapeForError(text) in double quotes.
std::string QuoteForError(absl::string_view text);

namespace internal {

// For text with quoting of its own, such as a path or another library's error
// message: quotes and backslashes are kept.
std::string EscapeLibraryError(absl::string_view text, size_t max_bytes = 500);

// Whether `content` has an ASCII control character other than whitespace, which
// text format, JSON and .proto files do not.
bool HasControlBytes(absl::string_view content);

}  // namespace internal
}  // namespace dynmsg

#endif  // DYNMSG_BASE_ESCAPE_H_
