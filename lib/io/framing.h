// The magic numbers of framings. base/encoding.h has their names and
// extensions.

#ifndef DYNMSG_IO_FRAMING_H_
#define DYNMSG_IO_FRAMING_H_

#include "absl/strings/string_view.h"
#include "dynmsg/base/encoding.h"  // IWYU pragma: export

namespace dynmsg {

// Whether `content` starts with a TFRecord's length and a matching checksum.
// Reads the first kTfRecordHeaderBytes.
inline constexpr int kTfRecordHeaderBytes = 12;
bool StartsWithTfRecord(absl::string_view content);

// Whether `content` ends with the magic number of a checkpoint table.
bool HasSsTableMagicNumber(absl::string_view content);

}  // namespace dynmsg

#endif  // DYNMSG_IO_FRAMING_H_
