// Escapes strings and bytes as printable text. None of these adds quotes.

#ifndef DYNMSG_FORMAT_INTERNAL_SCALAR_ESCAPE_H_
#define DYNMSG_FORMAT_INTERNAL_SCALAR_ESCAPE_H_

#include "absl/strings/string_view.h"
#include "dynmsg/format/internal/print_buffer.h"

namespace dynmsg::internal {

// Each escapes control characters, C1 included, and keeps other valid UTF-8.
// They return whether all of `text` was valid UTF-8.

// JSON escapes. An invalid byte becomes U+FFFD.
bool PutJsonEscaped(absl::string_view text, PrintBuffer& out);

// C escapes, for quotes and backslashes too.
bool PutCEscaped(absl::string_view text, PrintBuffer& out);

// C escapes, but quotes and backslashes are not escaped.
bool PutControlsEscaped(absl::string_view text, PrintBuffer& out);

// C escapes for all bytes except printable ASCII.
void PutAsciiEscaped(absl::string_view bytes, PrintBuffer& out);

void PutBase64(absl::string_view bytes, PrintBuffer& out);
void PutHex(absl::string_view bytes, PrintBuffer& out);

}  // namespace dynmsg::internal

#endif  // DYNMSG_FORMAT_INTERNAL_SCALAR_ESCAPE_H_
