// Reads text format and JSON.
//
//   Message order = *ParseText(order_type, "id: 7 status: PAID");
//   std::string bytes = *ParseToBinary(order_type, Format::kJson, json);
//
// The input is UTF-8, with or without a byte order mark. In text, the last map
// entry with a given key is used. Comments are skipped; FindComment reports
// whether there are any.
//
// An error starts with its location: "line 3, column 7, in items[0].sku: ". For
// input of a single line, the line is omitted. Its ErrorDetail has the same,
// and the offset in bytes. It shows [REDACTED] for a value in a `debug_redact`
// field.
//   InvalidArgument: invalid syntax or encoding, a name that the schema lacks,
//     or a value that its field cannot hold.
//   IsLossError: the message cannot represent something in the input.
//   FailedPrecondition: required fields are missing; lists their paths.
//   ResourceExhausted: the depth or size limit.

#ifndef DYNMSG_FORMAT_PARSE_H_
#define DYNMSG_FORMAT_PARSE_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/format/format.h"
#include "dynmsg/format/loss.h"  // IWYU pragma: export
#include "dynmsg/message/builder.h"
#include "dynmsg/message/message.h"
#include "dynmsg/schema/schema.h"

namespace dynmsg {

struct ReadOptions {
  // Required fields may be missing.
  bool partial = false;
  // In text, skips fields with reserved names and reads a number that is too
  // large for its float or double as infinity. In JSON, skips the keys and enum
  // names that the schema lacks.
  bool lossy = false;
  // With `lossy`, receives the error that each loss would otherwise have
  // caused, in input order. After a failed call it may hold some of them.
  std::vector<absl::Status>* losses = nullptr;
  // The input is the value of a `debug_redact` field, or part of one, so errors
  // in text and JSON hide all its values.
  bool redact = false;
};

absl::StatusOr<Message> ParseText(const Type& type, absl::string_view text,
                                  const ReadOptions& options = {});
absl::StatusOr<Message> ParseJson(const Type& type, absl::string_view json,
                                  const ReadOptions& options = {});

// These take any format. Binary has the errors of Message::ParseFrom.
absl::StatusOr<Message> ParseMessage(const Type& type, Format format,
                                     absl::string_view content,
                                     const ReadOptions& options = {});
absl::StatusOr<Builder> ParseBuilder(const Type& type, Format format,
                                     absl::string_view content,
                                     const ReadOptions& options = {});

// Converts `content` to the binary format, which paths and edits operate on.
absl::StatusOr<std::string> ParseToBinary(const Type& type, Format format,
                                          absl::string_view content,
                                          const ReadOptions& options = {});

}  // namespace dynmsg

#endif  // DYNMSG_FORMAT_PARSE_H_
