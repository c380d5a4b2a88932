// The headers of the framings that put a length before each record.

#ifndef DYNMSG_IO_INTERNAL_RECORDS_FRAME_HEADER_H_
#define DYNMSG_IO_INTERNAL_RECORDS_FRAME_HEADER_H_

#include <cstddef>
#include <cstdint>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/status.h"
#include "dynmsg/io/framing.h"
#include "dynmsg/wire/internal/record.h"

namespace dynmsg::internal {

struct FrameHeader {
  size_t size = 0;  // 0 if the header is truncated, or is a malformed varint.
  uint64_t payload_size = 0;
};

// Converts between a number and its big-endian bytes.
inline uint32_t SwapBytes(uint32_t value) { return __builtin_bswap32(value); }

// Reads the header at the start of `bytes`, checking no checksum or flag.
inline FrameHeader ReadFrameHeader(Framing framing, absl::string_view bytes) {
  const char* data = bytes.data();
  if (framing == Framing::kDelimited) {
    const VarintReadResult length = ReadVarint(data, data + bytes.size());
    if (length.next == nullptr) return {};
    return {static_cast<size_t>(length.next - data), length.value};
  }
  if (framing == Framing::kTfRecord) {
    if (bytes.size() < kTfRecordHeaderBytes) return {};
    return {kTfRecordHeaderBytes, LoadFixed<uint64_t>(data)};
  }
  const size_t size = framing == Framing::kGrpc ? 5 : 4;
  if (bytes.size() < size) return {};
  return {size, SwapBytes(LoadFixed<uint32_t>(data + size - 4))};
}

// Checks the checksum or flag of the whole header at the start of `bytes`.
inline absl::Status CheckFrameHeader(Framing framing, absl::string_view bytes) {
  if (framing == Framing::kTfRecord && !StartsWithTfRecord(bytes)) {
    return AttachErrorReason(
        absl::DataLossError(
            "the checksum of its length is wrong: the file is corrupt or not "
            "TFRecord"),
        ErrorReason::kMalformed);
  }
  if (framing == Framing::kGrpc && static_cast<uint8_t>(bytes[0]) > 1) {
    return AttachErrorReason(
        absl::DataLossError("its flag is neither 0 nor 1: the data is not gRPC "
                            "messages, or this "
                            "is a gRPC-Web trailer"),
        ErrorReason::kMalformed);
  }
  return absl::OkStatus();
}

}  // namespace dynmsg::internal

#endif  // DYNMSG_IO_INTERNAL_RECORDS_FRAME_HEADER_H_
