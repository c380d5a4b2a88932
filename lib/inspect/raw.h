// Reads a binary message without a schema.
//
// The wire format does not specify whether a length-delimited value is text, a
// message or other bytes. A value is classified as text if it is printable
// UTF-8, otherwise as a message if it parses as one.

#ifndef DYNMSG_INSPECT_RAW_H_
#define DYNMSG_INSPECT_RAW_H_

#include <cstddef>
#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/sink.h"

namespace dynmsg {

// One occurrence of a field, or the end of a message or group.
struct RawField {
  enum class Kind {
    kVarint,
    kFixed32,
    kFixed64,
    kText,
    kBytes,
    kMessage,  // Its fields follow, then a kEnd.
    kGroup,    // Likewise.
    kEnd,
  };

  Kind kind = Kind::kEnd;
  size_t offset = 0;  // Of the tag.
  int depth = 0;      // 0 at the top level.
  uint32_t number = 0;
  uint64_t value = 0;         // Of a varint or a fixed-size value.
  absl::string_view payload;  // Of text, bytes or a message.
  bool is_truncated = false;  // The input ends before the payload does.
};

struct RawOptions {
  // Deeper messages are reported as bytes; deeper groups are an error.
  int max_depth = kDefaultMaxDepth;

  bool color = false;  // For WriteRaw.
};

// Visits the fields in file order, in linear time. An error from `on_field`
// stops the traversal. On malformed data, it first visits the preceding fields,
// including the available part of a truncated value, and emits a kEnd for every
// open message.
//   DataLoss: "byte 17: ...".
//   ResourceExhausted: the size or depth limit is exceeded.
absl::Status VisitRawFields(
    absl::string_view bytes, const RawOptions& options,
    absl::FunctionRef<absl::Status(const RawField&)> on_field);

// Writes a line for each field, with its offset, and fails as VisitRawFields
// does:
//
//    0  1: 1042
//    3  3 {
//    5    1: "Ada"
//       }
absl::Status WriteRaw(absl::string_view bytes, const RawOptions& options,
                      Sink sink);

}  // namespace dynmsg

#endif  // DYNMSG_INSPECT_RAW_H_
