// Every limit that dynmsg enforces. Exceeding one fails early, with a
// ResourceExhausted status that names the limit. docs/limits.md explains them.

#ifndef DYNMSG_BASE_LIMITS_H_
#define DYNMSG_BASE_LIMITS_H_

#include <cstddef>

#include "absl/status/status.h"

namespace dynmsg {

// One message or record, also after decompression. A little under 2 GiB, since
// libprotobuf cannot read back the last few sizes that it can write.
inline constexpr size_t kMaxMessageBytes = size_t{2047} << 20;

// Levels of messages below the root, Any payloads included. A schema's options
// raise it, up to what a thread's stack safely holds.
inline constexpr int kDefaultMaxDepth = 100;
inline constexpr int kHighestMaxDepth = 1000;

// Steps in one path: a field and an index for each level, plus a margin.
constexpr int GetMaxPathSteps(int max_depth) { return 2 * max_depth + 100; }
// Levels of filters and parentheses in one path.
inline constexpr int kMaxPathNesting = 50;
// Uses of `..` in one path. Each multiplies the work by the depth of the data.
inline constexpr int kMaxPathDescents = 4;

// The bytes of all a schema's files after decompression, and of one full name.
inline constexpr size_t kMaxSchemaBytes = size_t{512} << 20;
inline constexpr size_t kMaxFullNameBytes = 1024;

// Recursion depths of libprotobuf in a schema: a chain of imports, a chain of
// message type references, nested message declarations, and nesting in the name
// or the value of an option.
inline constexpr int kMaxImportDepth = 1000;
inline constexpr int kMaxTypeChain = 10000;
inline constexpr int kMaxDeclarationNesting = 31;
inline constexpr int kMaxOptionNesting = 50;

// A compressed message or record may expand to kUnrestrictedExpansionBytes at
// any ratio, and beyond that to kMaxExpansionRatio times its stored size.
inline constexpr size_t kUnrestrictedExpansionBytes = size_t{256} << 20;
inline constexpr size_t kMaxExpansionRatio = 200;

// The window of a zstd frame, as a power of two: 128 MiB, as in zstd itself.
inline constexpr int kMaxZstdWindowLog = 27;

// How far diff looks ahead to find insertions in a stream that has no key.
inline constexpr size_t kDiffWindowRecords = 4096;
inline constexpr size_t kDiffWindowBytes = size_t{16} << 20;

// The errors for kMaxMessageBytes and for a depth limit.
absl::Status MakeMessageTooLargeError(size_t size);
absl::Status MakeDepthLimitError(int max_depth);

}  // namespace dynmsg

#endif  // DYNMSG_BASE_LIMITS_H_
