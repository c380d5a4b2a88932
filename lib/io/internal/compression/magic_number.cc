#include "dynmsg/io/internal/compression/magic_number.h"

#include <cstdint>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/io/framing.h"

namespace dynmsg::internal {
namespace {

constexpr std::pair<absl::string_view, Compression> kMagicNumbers[] = {
    {"\x1f\x8b\x08", Compression::kGzip},
    {"\x28\xb5\x2f\xfd", Compression::kZstd},
    // A skippable frame, which pzstd writes first.
    {"\x50\x2a\x4d\x18", Compression::kZstd},
};

// RFC 1950: deflate, a window of at most 32 KiB, and no preset dictionary.
bool HasZlibHeader(absl::string_view prefix) {
  constexpr uint8_t kNeedsDictionary = 0x20;
  if (prefix.size() < 2) return false;
  const uint8_t method = prefix[0];
  const uint8_t flags = prefix[1];
  return (method & 0x8f) == 0x08 && (flags & kNeedsDictionary) == 0 &&
         (method * 256 + flags) % 31 == 0;
}

}  // namespace

Compression FindCompressionByMagicNumber(absl::string_view prefix) {
  if (StartsWithTfRecord(prefix)) return Compression::kNone;
  for (const auto& [magic_number, compression] : kMagicNumbers) {
    if (prefix.starts_with(magic_number)) return compression;
  }
  return HasZlibHeader(prefix) ? Compression::kZlib : Compression::kNone;
}

bool NeedsLongerPrefix(absl::string_view prefix) {
  return prefix.size() < kMagicNumberBytes &&
         absl::c_any_of(
             kMagicNumbers,
             [&](const auto& entry) {
               return prefix.starts_with(entry.first.substr(0, prefix.size()));
             });
}

}  // namespace dynmsg::internal
