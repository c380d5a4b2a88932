#include "dynmsg/format/internal/scalar/escape.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "absl/base/attributes.h"
#include "absl/base/optimization.h"
#include "absl/strings/escaping.h"
#include "absl/strings/string_view.h"
#include "dynmsg/format/internal/print_buffer.h"
#include "dynmsg/wire/internal/record.h"
#include "utf8_validity.h"

namespace dynmsg::internal {
namespace {

// Input is processed in chunks whose worst-case escaped size fits a
// PrintBuffer. A multiple of 3, so that base64 needs no padding between chunks.
constexpr size_t kChunkSize = 1536;
constexpr size_t kMaxEscapeSize = 8;
static_assert((kChunkSize + 4) * kMaxEscapeSize <= PrintBuffer::kCapacity);

// How one byte is printed.
struct EscapeSequence {
  char text[kMaxEscapeSize - 1];
  uint8_t size;
};
using EscapeTable = std::array<EscapeSequence, 256>;

constexpr char GetHexDigit(size_t value) { return "0123456789abcdef"[value]; }

constexpr EscapeTable MakeEscapeTable(bool is_json,
                                      absl::string_view escaped_characters) {
  EscapeTable table{};
  for (size_t byte = 0; byte < table.size(); ++byte) {
    const char c = static_cast<char>(byte);
    if (escaped_characters.find(c) != absl::string_view::npos) {
      table[byte] = {{'\\', c}, 2};
    } else if (byte >= ' ' && byte <= '~') {
      table[byte] = {{c}, 1};
    } else if (is_json) {
      table[byte] = {
          {'\\', 'u', '0', '0', GetHexDigit(byte / 16), GetHexDigit(byte % 16)},
          6};
    } else {
      table[byte] = {{'\\', GetHexDigit(byte / 64), GetHexDigit(byte / 8 % 8),
                      GetHexDigit(byte % 8)},
                     4};
    }
  }
  table['\n'] = {"\\n", 2};
  table['\r'] = {"\\r", 2};
  table['\t'] = {"\\t", 2};
  if (is_json) {
    table['\b'] = {"\\b", 2};
    table['\f'] = {"\\f", 2};
  }
  return table;
}

constexpr EscapeTable kJsonEscapes = MakeEscapeTable(true, "\"\\");
constexpr EscapeTable kCEscapes = MakeEscapeTable(false, "\"'\\");
constexpr EscapeTable kControlEscapes = MakeEscapeTable(false, "");

char* WriteEscapedByte(const EscapeTable& table, char c, char* cursor) {
  const EscapeSequence& sequence = table[static_cast<uint8_t>(c)];
  std::memcpy(cursor, &sequence, sizeof(sequence));
  return cursor + sequence.size;
}

using ByteVector = int8_t __attribute__((vector_size(16)));
using Uint64Vector = uint64_t __attribute__((vector_size(16)));

// Whether no escape table escapes any byte of `block`.
bool NeedsNoEscape(ByteVector block) {
  const auto mask = std::bit_cast<Uint64Vector>(
      (block < ' ') | (block == 0x7F) | (block == '"') | (block == '\'') |
      (block == '\\'));
  return (mask[0] | mask[1]) == 0;
}

template <typename Unit>
Unit CopyAndLoad(const char* source, char* destination) {
  const auto unit = LoadFixed<Unit>(source);
  std::memcpy(destination, &unit, sizeof(unit));
  return unit;
}

// Copies `text`, and returns true only if it needs no escape. Loads overlap
// to avoid reading out of bounds.
ABSL_ATTRIBUTE_ALWAYS_INLINE inline bool CopyIfUnescaped(absl::string_view text,
                                                         char* destination) {
  const char* const source = text.data();
  const size_t size = text.size();
  if (size >= sizeof(ByteVector)) {
    const size_t last_offset = size - sizeof(ByteVector);
    for (size_t i = 0; i < last_offset; i += sizeof(ByteVector)) {
      if (!NeedsNoEscape(
              CopyAndLoad<ByteVector>(source + i, destination + i))) {
        return false;
      }
    }
    return NeedsNoEscape(CopyAndLoad<ByteVector>(source + last_offset,
                                                 destination + last_offset));
  }
  if (size >= 8) {
    return NeedsNoEscape(std::bit_cast<ByteVector>(Uint64Vector{
        CopyAndLoad<uint64_t>(source, destination),
        CopyAndLoad<uint64_t>(source + size - 8, destination + size - 8)}));
  }
  if (size >= 4) {
    const uint64_t head_and_tail =
        uint64_t{CopyAndLoad<uint32_t>(source, destination)} << 32 |
        CopyAndLoad<uint32_t>(source + size - 4, destination + size - 4);
    return NeedsNoEscape(
        std::bit_cast<ByteVector>(Uint64Vector{head_and_tail, head_and_tail}));
  }
  for (size_t i = 0; i < size; ++i) {
    destination[i] = source[i];
    if (kCEscapes[static_cast<uint8_t>(source[i])].size != 1) return false;
  }
  return true;
}

// Writes and consumes the non-ASCII prefix of `text`: one UTF-8 character, or
// one invalid byte. Returns false for the latter.
bool WriteNonAsciiCharacter(const EscapeTable& table, absl::string_view& text,
                            char*& cursor) {
  const bool is_json = &table == &kJsonEscapes;
  const auto lead_byte = static_cast<uint8_t>(text.front());
  const absl::string_view character =
      text.substr(0, lead_byte < 0xE0 ? 2 : (lead_byte < 0xF0 ? 3 : 4));
  if (!utf8_range::IsStructurallyValid(character)) {
    cursor = is_json ? std::copy_n("\xEF\xBF\xBD", 3, cursor)
                     : WriteEscapedByte(table, text.front(), cursor);
    text.remove_prefix(1);
    return false;
  }
  if (lead_byte == 0xC2 && static_cast<uint8_t>(character[1]) < 0xA0) {
    if (!is_json) cursor = WriteEscapedByte(table, character[0], cursor);
    cursor = WriteEscapedByte(table, character[1], cursor);
  } else {
    cursor = std::copy(character.begin(), character.end(), cursor);
  }
  text.remove_prefix(character.size());
  return true;
}

ABSL_ATTRIBUTE_NOINLINE bool PutEscapedInChunks(const EscapeTable& table,
                                                absl::string_view text,
                                                PrintBuffer& out) {
  bool is_valid = true;
  while (!text.empty() && out.ok()) {
    const size_t chunk_size = std::min(text.size(), kChunkSize);
    const size_t remaining_size = text.size() - chunk_size;
    char* cursor = out.Reserve((chunk_size + 4) * kMaxEscapeSize);
    if (CopyIfUnescaped(text.substr(0, chunk_size), cursor)) {
      cursor += chunk_size;
      text.remove_prefix(chunk_size);
    }
    while (text.size() > remaining_size) {
      if (static_cast<int8_t>(text.front()) < 0) {
        is_valid &= WriteNonAsciiCharacter(table, text, cursor);
      } else {
        cursor = WriteEscapedByte(table, text.front(), cursor);
        text.remove_prefix(1);
      }
    }
    out.Commit(cursor);
  }
  return is_valid;
}

ABSL_ATTRIBUTE_ALWAYS_INLINE inline bool PutEscaped(const EscapeTable& table,
                                                    absl::string_view text,
                                                    PrintBuffer& out) {
  if (ABSL_PREDICT_TRUE(text.size() <= kChunkSize)) {
    char* const cursor = out.Reserve(text.size());
    if (ABSL_PREDICT_TRUE(CopyIfUnescaped(text, cursor))) {
      out.Commit(cursor + text.size());
      return true;
    }
  }
  return PutEscapedInChunks(table, text, out);
}

template <typename OnChunk>
void ForEachChunk(absl::string_view bytes, PrintBuffer& out, OnChunk on_chunk) {
  for (size_t offset = 0; offset < bytes.size() && out.ok();
       offset += kChunkSize) {
    on_chunk(bytes.substr(offset, kChunkSize));
  }
}

}  // namespace

bool PutJsonEscaped(absl::string_view text, PrintBuffer& out) {
  return PutEscaped(kJsonEscapes, text, out);
}

bool PutCEscaped(absl::string_view text, PrintBuffer& out) {
  return PutEscaped(kCEscapes, text, out);
}

bool PutControlsEscaped(absl::string_view text, PrintBuffer& out) {
  return PutEscaped(kControlEscapes, text, out);
}

void PutAsciiEscaped(absl::string_view bytes, PrintBuffer& out) {
  ForEachChunk(bytes, out, [&out](absl::string_view chunk) {
    char* cursor = out.Reserve(chunk.size() * kMaxEscapeSize);
    for (const char c : chunk) cursor = WriteEscapedByte(kCEscapes, c, cursor);
    out.Commit(cursor);
  });
}

void PutBase64(absl::string_view bytes, PrintBuffer& out) {
  ForEachChunk(bytes, out, [&out](absl::string_view chunk) {
    out.Put(absl::Base64Escape(chunk));
  });
}

void PutHex(absl::string_view bytes, PrintBuffer& out) {
  ForEachChunk(bytes, out, [&out](absl::string_view chunk) {
    out.Put(absl::BytesToHexString(chunk));
  });
}

}  // namespace dynmsg::internal
