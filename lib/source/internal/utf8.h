// UTF-8 validation and code point counting for string fields.

#ifndef DYNMSG_SOURCE_INTERNAL_UTF8_H_
#define DYNMSG_SOURCE_INTERNAL_UTF8_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "absl/base/optimization.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/source/internal/wire_source.h"
#include "dynmsg/wire/internal/record.h"
#include "utf8_validity.h"

namespace dynmsg::internal {

// An inline fast path: most strings are short and ASCII.
inline bool IsShortAscii(absl::string_view text) {
  const char* const data = text.data();
  const size_t size = text.size();
  uint64_t bits = 0;
  if (size > 128) return false;
  if (size >= 8) {
    for (size_t i = 0; i < size - 8; i += 8) {
      bits |= LoadFixed<uint64_t>(data + i);
    }
    bits |= LoadFixed<uint64_t>(data + size - 8);
  } else if (size >= 4) {
    bits = LoadFixed<uint32_t>(data) | LoadFixed<uint32_t>(data + size - 4);
  } else if (size > 0) {
    bits = static_cast<uint8_t>(data[0] | data[size / 2] | data[size - 1]);
  }
  return (bits & 0x8080808080808080) == 0;
}

inline bool IsUtf8(absl::string_view text) {
  return ABSL_PREDICT_TRUE(IsShortAscii(text)) ||
         utf8_range::IsStructurallyValid(text);
}

// Whether `text` is UTF-8. If not, `source` fails at the first invalid byte.
inline bool CheckUtf8(absl::string_view text, WireSource& source) {
  if (IsUtf8(text)) return true;
  return source.Fail(text.data() + utf8_range::SpanStructurallyValid(text),
                     absl::DataLossError(kInvalidUtf8Message));
}

// Returns the number of code points in `text`, which should be valid UTF-8.
inline size_t CountCodePoints(absl::string_view text) {
  return static_cast<size_t>(
      std::count_if(text.begin(), text.end(),
                    [](char byte) { return (byte & 0xC0) != 0x80; }));
}

}  // namespace dynmsg::internal

#endif  // DYNMSG_SOURCE_INTERNAL_UTF8_H_
