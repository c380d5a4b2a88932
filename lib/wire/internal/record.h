// The wire format's grammar: varints, tags and records. No schema is involved.
//
// Readers take `cursor` and `end`, never read past `end`, and return the
// position after what they read, or null if it is malformed.

#ifndef DYNMSG_WIRE_INTERNAL_RECORD_H_
#define DYNMSG_WIRE_INTERNAL_RECORD_H_

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>

#include "absl/base/attributes.h"
#include "absl/base/optimization.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace dynmsg::internal {

enum class WireType : uint8_t {
  kVarint = 0,
  kFixed64 = 1,
  kLength = 2,
  kStartGroup = 3,
  kEndGroup = 4,
  kFixed32 = 5,
};

inline constexpr uint32_t kMaxFieldNumber = (1U << 29) - 1;

constexpr uint32_t MakeTag(uint32_t number, WireType type) {
  return number << 3 | static_cast<uint32_t>(type);
}
constexpr uint32_t GetTagFieldNumber(uint32_t tag) { return tag >> 3; }
constexpr WireType GetTagWireType(uint32_t tag) {
  return static_cast<WireType>(tag & 7);
}

// One occurrence of a field. All pointers and views are into the input.
struct Record {
  uint32_t number() const { return GetTagFieldNumber(tag); }
  WireType wire_type() const { return GetTagWireType(tag); }
  absl::string_view bytes() const {
    return {begin, static_cast<size_t>(end - begin)};
  }

  uint32_t tag = 0;
  const char* begin = nullptr;  // At the tag.
  const char* body = nullptr;   // After the tag: at the value or its length.
  const char* end = nullptr;
  uint64_t raw = 0;           // The value of a varint or fixed-size record.
  absl::string_view payload;  // The content of any other record.
};

// The result of a varint reader. Returned by value, so that it stays in
// registers.
struct VarintReadResult {
  const char* next;
  uint64_t value;
};

inline constexpr size_t kMaxVarintBytes = 10;

// Reads a varint only if it has one or two bytes, as most do.
ABSL_ATTRIBUTE_ALWAYS_INLINE inline VarintReadResult ReadShortVarint(
    const char* cursor, const char* end) {
  if (ABSL_PREDICT_FALSE(cursor >= end)) return {nullptr, 0};
  const uint64_t first = static_cast<uint8_t>(cursor[0]);
  if (ABSL_PREDICT_TRUE(first < 0x80)) return {cursor + 1, first};
  if (ABSL_PREDICT_FALSE(cursor + 1 >= end)) return {nullptr, 0};
  const uint64_t second = static_cast<uint8_t>(cursor[1]);
  if (ABSL_PREDICT_FALSE(second >= 0x80)) return {nullptr, 0};
  return {cursor + 2, first - 0x80 + (second << 7)};
}

// Reads a varint of up to ten bytes, ignoring bits past the 64th.
ABSL_ATTRIBUTE_ALWAYS_INLINE inline VarintReadResult ReadVarint(
    const char* cursor, const char* end) {
  const VarintReadResult read = ReadShortVarint(cursor, end);
  if (ABSL_PREDICT_TRUE(read.next != nullptr)) return read;
  // Inline too: a call would make every scanning loop spill its registers.
  uint64_t value = 0;
  for (size_t shift = 0; shift < 7 * kMaxVarintBytes && cursor < end;
       shift += 7) {
    const auto byte = static_cast<uint8_t>(*cursor++);
    value |= uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return {cursor, value};
  }
  return {nullptr, 0};
}

// Reads a tag or a length: at most five bytes and 32 bits.
ABSL_ATTRIBUTE_COLD VarintReadResult ReadLongVarint32(const char* cursor,
                                                      const char* end);
ABSL_ATTRIBUTE_ALWAYS_INLINE inline VarintReadResult ReadVarint32(
    const char* cursor, const char* end) {
  const VarintReadResult read = ReadShortVarint(cursor, end);
  return ABSL_PREDICT_TRUE(read.next != nullptr)
             ? read
             : ReadLongVarint32(cursor, end);
}

// Reads a little-endian value. The caller has checked the bounds.
template <typename Unsigned>
Unsigned LoadFixed(const char* cursor) {
  Unsigned value;
  std::memcpy(&value, cursor, sizeof(value));
  return value;
}

// The result of ReadGroup, which finds the end of the group whose start tag,
// `tag`, ends at `cursor`.
struct GroupReadResult {
  const char* next;
  const char* end_tag;
};
ABSL_ATTRIBUTE_COLD GroupReadResult ReadGroup(const char* cursor,
                                              const char* end, uint32_t tag);

// Reads the record at `cursor`, which is before `end`. A group is one record.
ABSL_ATTRIBUTE_ALWAYS_INLINE inline const char* ReadRecord(const char* cursor,
                                                           const char* end,
                                                           Record& record) {
  record.begin = cursor;
  const VarintReadResult tag = ReadVarint32(cursor, end);
  if (ABSL_PREDICT_FALSE(tag.value < 8)) return nullptr;
  record.tag = static_cast<uint32_t>(tag.value);
  record.body = cursor = tag.next;
  const WireType type = record.wire_type();
  if (ABSL_PREDICT_TRUE(type == WireType::kLength)) {
    const VarintReadResult size = ReadVarint32(cursor, end);
    if (ABSL_PREDICT_FALSE(size.next == nullptr ||
                           size.value > static_cast<size_t>(end - size.next))) {
      return nullptr;
    }
    record.payload = {size.next, size.value};
    return record.end = size.next + size.value;
  }
  if (ABSL_PREDICT_TRUE(type == WireType::kVarint)) {
    const VarintReadResult value = ReadVarint(cursor, end);
    record.raw = value.value;
    return record.end = value.next;
  }
  if (type == WireType::kFixed64 && end - cursor >= 8) {
    record.raw = LoadFixed<uint64_t>(cursor);
    return record.end = cursor + 8;
  }
  if (type == WireType::kFixed32 && end - cursor >= 4) {
    record.raw = LoadFixed<uint32_t>(cursor);
    return record.end = cursor + 4;
  }
  if (type != WireType::kStartGroup) return nullptr;
  const GroupReadResult group = ReadGroup(cursor, end, record.tag);
  if (group.next == nullptr) return nullptr;
  record.payload = {cursor, static_cast<size_t>(group.end_tag - cursor)};
  return record.end = group.next;
}

// Calls `on_record(record)` for each record of `bytes`. If that returns a bool,
// false stops the loop and is the result. At a malformed record the result is
// `on_malformed(record)`, where only `begin` and `tag` are meaningful; the tag
// is 0 if it is malformed itself.
template <typename OnRecord, typename OnMalformed>
ABSL_ATTRIBUTE_ALWAYS_INLINE inline bool ForEachRecord(
    absl::string_view bytes, OnRecord&& on_record, OnMalformed&& on_malformed) {
  const char* const end = bytes.data() + bytes.size();
  for (const char* cursor = bytes.data(); cursor < end;) {
    Record record;
    cursor = ReadRecord(cursor, end, record);
    if (ABSL_PREDICT_FALSE(cursor == nullptr)) return on_malformed(record);
    if constexpr (std::is_void_v<decltype(on_record(record))>) {
      on_record(record);
    } else if (!on_record(record)) {
      return false;
    }
  }
  return true;
}

// As above, but returns false at a malformed record.
template <typename OnRecord>
ABSL_ATTRIBUTE_ALWAYS_INLINE inline bool ForEachRecord(absl::string_view bytes,
                                                       OnRecord&& on_record) {
  return ForEachRecord(bytes, on_record, [](const Record&) { return false; });
}

// Returns the part of `bytes` before its first malformed record.
inline absl::string_view GetParsablePrefix(absl::string_view bytes) {
  size_t size = 0;
  ForEachRecord(bytes,
                [&](const Record& record) { size += record.bytes().size(); });
  return bytes.substr(0, size);
}

// Returns the last readable record with `tag`, or `fallback`.
inline Record FindLastRecord(absl::string_view bytes, uint32_t tag,
                             Record fallback = {}) {
  ForEachRecord(bytes, [&](const Record& record) {
    if (record.tag == tag) fallback = record;
  });
  return fallback;
}

// Reads one element of a packed list of `type`, at `cursor`, which is before
// `end`.
ABSL_ATTRIBUTE_ALWAYS_INLINE inline VarintReadResult ReadPackedElement(
    const char* cursor, const char* end, WireType type) {
  if (type == WireType::kVarint) return ReadVarint(cursor, end);
  if (type == WireType::kFixed32 && end - cursor >= 4) {
    return {cursor + 4, LoadFixed<uint32_t>(cursor)};
  }
  if (type == WireType::kFixed64 && end - cursor >= 8) {
    return {cursor + 8, LoadFixed<uint64_t>(cursor)};
  }
  return {nullptr, 0};
}

// The cause of a ReadRecord failure, and its position, which may be inside a
// group.
struct WireParseError {
  const char* position;
  absl::Status cause;  // DataLoss, or ResourceExhausted for nested groups.
};
WireParseError DiagnoseRecord(const char* cursor, const char* end);

// Returns the size in bytes of the shortest encoding of `value`.
inline size_t GetVarintSize(uint64_t value) {
  return (static_cast<size_t>(std::bit_width(value | 1)) + 6) / 7;
}
inline void AppendVarint(uint64_t value, std::string& out) {
  for (; value >= 0x80; value >>= 7) {
    out.push_back(static_cast<char>(value | 0x80));
  }
  out.push_back(static_cast<char>(value));
}

// Appends `raw` as a varint or a fixed-size value, without a tag.
void AppendRaw(WireType type, uint64_t raw, std::string& out);

// Appends a length-delimited record or a group around `payload`.
void AppendPayloadRecord(uint32_t tag, absl::string_view payload,
                         std::string& out);

}  // namespace dynmsg::internal

#endif  // DYNMSG_WIRE_INTERNAL_RECORD_H_
