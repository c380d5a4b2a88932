// Parses binary format into a libprotobuf message, and reads it from streams.

#ifndef DYNMSG_MESSAGE_INTERNAL_PARSE_H_
#define DYNMSG_MESSAGE_INTERNAL_PARSE_H_

#include <iosfwd>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/message/internal/private_access.h"
#include "dynmsg/message/message.h"
#include "dynmsg/schema/internal/layout.h"

namespace dynmsg::internal {

// Validates `bytes` and parses them into the empty `proto`, whose nesting depth
// is `depth`. Resolves duplicate map keys. On failure `proto` is still empty.
absl::Status ParseBinaryInto(const MessageLayout& layout,
                             absl::string_view bytes,
                             const ParseOptions& options, int depth,
                             Proto& proto);

// Reads the remaining bytes of `in`.
absl::StatusOr<std::string> ReadToEnd(std::istream& in);

// Reads the payload of the next delimited record. Returns nullopt at the end of
// `in`.
absl::StatusOr<std::optional<std::string>> ReadDelimitedRecord(
    std::istream& in);

}  // namespace dynmsg::internal

#endif  // DYNMSG_MESSAGE_INTERNAL_PARSE_H_
