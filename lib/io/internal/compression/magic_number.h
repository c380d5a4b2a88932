// Recognizes compressed data by its first bytes.

#ifndef DYNMSG_IO_INTERNAL_COMPRESSION_MAGIC_NUMBER_H_
#define DYNMSG_IO_INTERNAL_COMPRESSION_MAGIC_NUMBER_H_

#include <cstddef>

#include "absl/strings/string_view.h"
#include "dynmsg/base/encoding.h"

namespace dynmsg::internal {

// How many bytes FindCompressionByMagicNumber reads at most.
inline constexpr size_t kMagicNumberBytes = 12;

// The compression whose magic number starts `prefix`, or kNone. A TFRecord's
// length can equal any magic number, so a valid TFRecord header means kNone.
//
// kZlib is weak evidence: its header has two bytes, and `08 1d` is also a
// message whose field 1 is 29.
Compression FindCompressionByMagicNumber(absl::string_view prefix);

// Whether more bytes after `prefix` could change that result to or from gzip or
// zstd.
bool NeedsLongerPrefix(absl::string_view prefix);

}  // namespace dynmsg::internal

#endif  // DYNMSG_IO_INTERNAL_COMPRESSION_MAGIC_NUMBER_H_
