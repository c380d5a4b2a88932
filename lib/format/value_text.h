// Prints and parses single values in human-readable form. The output of
// AppendValue round-trips through ParseValue, unless it contains unknown fields
// or escaped control characters.

#ifndef DYNMSG_FORMAT_VALUE_TEXT_H_
#define DYNMSG_FORMAT_VALUE_TEXT_H_

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/message/message.h"
#include "dynmsg/message/value.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/view.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg {

// The text encoding of a bytes value. kEscaped is C escapes, with valid UTF-8
// kept.
enum class BytesStyle : uint8_t { kEscaped, kRaw, kHex, kBase64 };

// Reads "escaped", "raw", "hex" or "base64". Otherwise the error lists these.
absl::StatusOr<BytesStyle> ParseBytesStyle(absl::string_view name);

struct AppendValueOptions {
  BytesStyle bytes = BytesStyle::kEscaped;
  // For a terminal: C-escapes control characters and invalid UTF-8 in strings
  // and raw bytes too.
  bool escape_controls = false;
};

// Appends a string unquoted, an integer in decimal, an enum by name, a float in
// the shortest form that round-trips, and a message as one line of text format
// with its unknown fields by number. Only a message can fail, as DataLoss or
// ResourceExhausted; `out` is then unchanged.
absl::Status AppendValue(const ValueView& value,
                         const AppendValueOptions& options, std::string& out);
// The same in chunks of bounded size, regardless of the size of `value`.
absl::Status AppendValue(const ValueView& value,
                         const AppendValueOptions& options, Sink sink);

// The same as a literal of text format: strings and bytes in quotes, with every
// control character escaped, and a message in braces: `{ id: 7 }`, `{ }`.
absl::Status AppendLiteral(const ValueView& value, std::string& out);

struct ParseValueOptions {
  BytesStyle bytes = BytesStyle::kEscaped;
  // For a list or map: read all of it, not one element or one map value.
  bool whole = false;
  // As in ReadOptions. A `debug_redact` field implies it.
  bool redact = false;
};

// Reads a value for `field`, which belongs to the schema of `parent`.
//
//   string    taken literally
//   bytes     in the style of the options
//   number    decimal or 0x hexadecimal; for floats also inf and nan
//   enum      a name or a number
//   message   as ParseMessageValue reads it
//   list      [a, "b, c"]; a quoted element takes C escapes
//   map       {a: 1, "b": 2}, or entries: [{key: "a" value: 1}]
//
// Errors are those of ParseText, and OutOfRange for a number that does not fit.
absl::StatusOr<Value> ParseValue(const Type& parent,
                                 const google::protobuf::FieldDescriptor& field,
                                 absl::string_view text,
                                 const ParseValueOptions& options = {});

// The same for a value that no field describes. `type` is not a message, group
// or enum.
absl::StatusOr<Value> ParseScalarValue(
    google::protobuf::FieldDescriptor::Type type, absl::string_view text,
    BytesStyle bytes = BytesStyle::kEscaped, bool redact = false);

// Reads text format or JSON, with or without outer braces. A well-known type
// may also be in its JSON form, quoted or not: 1.5s, 2026-01-01T12:00:00Z.
// Required fields may be missing. `redact` is as in ReadOptions.
absl::StatusOr<Message> ParseMessageValue(const Type& type,
                                          absl::string_view text,
                                          bool redact = false);

}  // namespace dynmsg

#endif  // DYNMSG_FORMAT_VALUE_TEXT_H_
