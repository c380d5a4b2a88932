#include "dynmsg/io/framing.h"

#include <cstdint>

#include "absl/strings/string_view.h"
#include "dynmsg/io/internal/records/checksum.h"
#include "dynmsg/wire/internal/record.h"

namespace dynmsg {

bool StartsWithTfRecord(absl::string_view content) {
  return content.size() >= kTfRecordHeaderBytes &&
         internal::MaskCrc(internal::Crc32c(content.substr(0, 8))) ==
             internal::LoadFixed<uint32_t>(content.data() + 8);
}

bool HasSsTableMagicNumber(absl::string_view content) {
  return content.ends_with("\x57\xfb\x80\x8b\x24\x75\x47\xdb");
}

}  // namespace dynmsg
