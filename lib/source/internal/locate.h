// Finds the location of a byte in a message. Traversals do not track the field
// path; it is computed here after an error.

#ifndef DYNMSG_SOURCE_INTERNAL_LOCATE_H_
#define DYNMSG_SOURCE_INTERNAL_LOCATE_H_

#include <string>

#include "absl/status/status.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/wire_fields.h"

namespace dynmsg::internal {

// Returns the path of the innermost field in `root` that holds the byte at
// `position`, through Any payloads, formatted for an error message. Empty if
// there is none. A malformed record ends the search.
std::string FindPathOfByte(const MessageLayout& layout, WireNode root,
                           const char* position);

// Returns `cause` prefixed with "byte 17, in items[2].sku" if `position` is
// within `root`, and with that location in its ErrorDetail. The reason of a
// DataLoss is kTruncated only if more input could complete `root`.
absl::Status AnnotateWireError(const MessageLayout& layout, WireNode root,
                               const char* position, const absl::Status& cause);

}  // namespace dynmsg::internal

#endif  // DYNMSG_SOURCE_INTERNAL_LOCATE_H_
