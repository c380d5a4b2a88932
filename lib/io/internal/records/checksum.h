// The checksum of TensorFlow's containers.

#ifndef DYNMSG_IO_INTERNAL_RECORDS_CHECKSUM_H_
#define DYNMSG_IO_INTERNAL_RECORDS_CHECKSUM_H_

#include <bit>
#include <cstdint>

#include "absl/strings/string_view.h"

namespace dynmsg::internal {

// Extends `initial_crc` with the CRC-32C of `bytes`, whose size is at most
// kMaxMessageBytes.
uint32_t Crc32c(absl::string_view bytes, uint32_t initial_crc = 0);

// The form in which a CRC is stored.
constexpr uint32_t MaskCrc(uint32_t crc) {
  return std::rotr(crc, 15) + 0xa282ead8;
}

}  // namespace dynmsg::internal

#endif  // DYNMSG_IO_INTERNAL_RECORDS_CHECKSUM_H_
