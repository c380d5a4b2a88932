#include "dynmsg/base/escape.h"

#include <algorithm>
#include <cstddef>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "utf8_validity.h"

namespace dynmsg {
namespace {

// The size of the first character of `text`, or 0 if it is a control character
// or invalid UTF-8.
size_t GetPrintableSize(absl::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0xC2) return absl::ascii_isprint(lead) ? 1 : 0;
  const size_t size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  if (!utf8_range::IsStructurallyValid(text.substr(0, size))) return 0;
  const bool is_c1 = lead == 0xC2 && static_cast<unsigned char>(text[1]) < 0xA0;
  return is_c1 ? 0 : size;
}

// `get_kept_size(rest)` is how many bytes at the start of `rest` to copy, or 0
// to escape one byte.
template <typename GetKeptSize>
std::string EscapeText(absl::string_view text, size_t max_bytes,
                       GetKeptSize get_kept_size) {
  std::string escaped;
  size_t offset = 0;
  while (offset < std::min(text.size(), max_bytes)) {
    if (const size_t size = get_kept_size(text.substr(offset)); size > 0) {
      escaped.append(text.substr(offset, size));
      offset += size;
    } else {
      escaped.append(absl::CEscape(text.substr(offset++, 1)));
    }
  }
  if (offset < text.size()) escaped.append("...");
  return escaped;
}

}  // namespace

std::string EscapeControlCharacters(absl::string_view text) {
  return EscapeText(text, text.size(), [](absl::string_view rest) -> size_t {
    if (rest[0] == '\n' || rest[0] == '\t') return 1;
    return absl::StartsWith(rest, "\r\n") ? 2 : GetPrintableSize(rest);
  });
}

std::string EscapeForError(absl::string_view text, size_t max_bytes) {
  return EscapeText(text, max_bytes, [](absl::string_view rest) {
    return rest[0] == '"' || rest[0] == '\\' ? 0 : GetPrintableSize(rest);
  });
}

std::string QuoteForError(absl::string_view text) {
  return absl::StrCat("\"", EscapeForError(text), "\"");
}

namespace internal {

std::string EscapeLibraryError(absl::string_view text, size_t max_bytes) {
  return EscapeText(text, max_bytes, GetPrintableSize);
}

bool HasControlBytes(absl::string_view content) {
  return std::ranges::any_of(content, [](char c) {
    return absl::ascii_iscntrl(c) && !absl::ascii_isspace(c);
  });
}

}  // namespace internal
}  // namespace dynmsg
