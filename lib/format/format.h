// Detects whether a message is in binary, text or JSON format.

#ifndef DYNMSG_FORMAT_FORMAT_H_
#define DYNMSG_FORMAT_FORMAT_H_

#include <optional>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/encoding.h"  // IWYU pragma: export
#include "dynmsg/schema/schema.h"

namespace dynmsg {

// Returns the format for the extension of `path`, ignoring case and any
// compression suffix or shard number: "graph.pbtxt", "A.JSON.gz".
std::optional<Format> FormatFromFileName(absl::string_view path);

// Returns the format of `content`, one complete message of `type`. Binary may
// be entirely printable, so printable content is parsed as `type`; other
// content is classified by its prefix. Empty content is binary. Malformed input
// and UTF-16 are reported later, by the parser of the returned format.
//   InvalidArgument: it is valid both as binary and in another format.
absl::StatusOr<Format> DetectFormat(const Type& type,
                                    absl::string_view content);

}  // namespace dynmsg

#endif  // DYNMSG_FORMAT_FORMAT_H_
