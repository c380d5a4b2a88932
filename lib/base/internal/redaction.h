// Keeps the values of `debug_redact` fields out of error messages.
//
// The code that rejects a value usually does not know its field. It returns a
// MakeValueError, and the caller that knows calls ApplyRedaction before it adds
// a location or a hint.

#ifndef DYNMSG_BASE_INTERNAL_REDACTION_H_
#define DYNMSG_BASE_INTERNAL_REDACTION_H_

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace dynmsg::internal {

inline constexpr absl::string_view kRedactedValue = "[REDACTED]";

inline absl::string_view RedactIf(bool redact, absl::string_view value) {
  return redact ? kRedactedValue : value;
}

// The parts of an error message, in order. They are already escaped.
struct ValueErrorText {
  absl::string_view prefix = {};
  absl::string_view value = {};  // Redaction replaces it with kRedactedValue.
  absl::string_view suffix = {};
  absl::string_view hint =
      {};  // Derived from the value, so redaction drops it.
};

absl::Status MakeValueError(
    const ValueErrorText& text,
    absl::StatusCode code = absl::StatusCode::kInvalidArgument);

// For a message from libprotobuf, which writes values in double quotes, in
// parentheses or after a colon.
absl::Status MakeLibraryValueError(absl::string_view message);

// Returns `status` with its redacted message if `redact`, and otherwise with
// its full message. Any status that is not from the functions above, or has
// passed through here before, is returned unchanged.
absl::Status ApplyRedaction(bool redact, absl::Status status);

}  // namespace dynmsg::internal

#endif  // DYNMSG_BASE_INTERNAL_REDACTION_H_
