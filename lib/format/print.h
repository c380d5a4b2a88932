// Prints messages as JSON and as text, from serialized bytes or a parsed
// message.
//
//   std::string json;
//   absl::Status status = PrintJson(MessageView(type, bytes), {}, json);
//
// Fields are ordered by number and map entries by ascending key. Required
// fields may be missing. The output is UTF-8, with every control character in
// it escaped. `debug_redact` fields are printed; for a log, use `<<` instead.
//
// A string is appended to, and is unchanged after a failure. A sink receives
// chunks of bounded size, and may have received some before a failure:
//   IsLossError: the format cannot represent something; names its path.
//   DataLoss: malformed bytes; gives the offset and path.
//   ResourceExhausted: the depth or size limit.

#ifndef DYNMSG_FORMAT_PRINT_H_
#define DYNMSG_FORMAT_PRINT_H_

#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/format/loss.h"  // IWYU pragma: export
#include "dynmsg/source/view.h"

namespace dynmsg {

struct JsonOptions {
  bool proto_names = false;       // "last_digits" rather than "lastDigits".
  bool int64_as_numbers = false;  // Every digit is still printed.
  bool enums_as_numbers = false;
  bool defaults = false;  // Prints empty lists and maps, and implicit zeros.
  // One level of indentation. If empty, the output is one line without spaces.
  absl::string_view indent = {};
  bool color = false;  // ANSI escapes, for a terminal.
  bool lossy = false;  // Omits or approximates what JSON cannot represent.
};

// The canonical JSON mapping, without a final newline.
//   OutOfRange: a well-known type holds a value that the mapping forbids, such
//     as a Timestamp after the year 9999.
absl::Status PrintJson(const MessageView& message, const JsonOptions& options,
                       std::string& out);
absl::Status PrintJson(const MessageView& message, const JsonOptions& options,
                       Sink sink);
absl::Status PrintJson(const ValueView& value, const JsonOptions& options,
                       std::string& out);
absl::Status PrintJson(const ValueView& value, const JsonOptions& options,
                       Sink sink);

struct TextOptions {
  // `a: 1 b { c: 2 }`, without a final newline. Otherwise each line ends in
  // one, and starts with `margin` and one `indent` for each level.
  bool one_line = false;
  absl::string_view margin = {};
  absl::string_view indent = "  ";
  // Prints unknown fields by number. Such output cannot be parsed.
  bool show_unknown = false;
  bool color = false;  // ANSI escapes, for a terminal.
  bool lossy = false;  // Omits or approximates what text cannot represent.
};

// Text format, formatted as by protoc. An Any is expanded if the schema has
// its type and its payload is well-formed; otherwise its bytes are printed.
absl::Status PrintText(const MessageView& message, const TextOptions& options,
                       std::string& out);
absl::Status PrintText(const MessageView& message, const TextOptions& options,
                       Sink sink);

// Writes the result of MessageView::ToBytes, without copying serialized input.
absl::Status PrintBinary(const MessageView& message, Sink sink);

}  // namespace dynmsg

#endif  // DYNMSG_FORMAT_PRINT_H_
