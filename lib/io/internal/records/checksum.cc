#include "dynmsg/io/internal/records/checksum.h"

#include <cstdint>

#include "absl/strings/string_view.h"
#include "isa-l/crc.h"

namespace dynmsg::internal {

// Abseil's CRC uses the processor's instructions only if it was compiled for
// them, and packaged builds are not. ISA-L chooses at run time.
uint32_t Crc32c(absl::string_view bytes, uint32_t initial_crc) {
  // It only reads the buffer.
  auto* data =
      reinterpret_cast<unsigned char*>(const_cast<char*>(bytes.data()));
  return ~crc32_iscsi(data, static_cast<int>(bytes.size()), ~initial_crc);
}

}  // namespace dynmsg::internal
