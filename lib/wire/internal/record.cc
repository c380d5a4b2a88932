#include "dynmsg/wire/internal/record.h"

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"

namespace dynmsg::internal {
namespace {

static_assert(std::endian::native == std::endian::little,
              "fixed-size values are copied in host byte order");

// Where the scan of a group stopped: at its end tag if `open_groups` is empty.
struct GroupScan {
  const char* last_tag = nullptr;
  const char* next = nullptr;
  absl::InlinedVector<uint32_t, 8>
      open_groups;  // Numbers of the unclosed groups.
};

GroupScan ScanGroup(const char* cursor, const char* end, uint32_t start_tag) {
  GroupScan scan{.last_tag = cursor,
                 .next = cursor,
                 .open_groups = {GetTagFieldNumber(start_tag)}};
  while (!scan.open_groups.empty() &&
         scan.open_groups.size() <= kHighestMaxDepth) {
    scan.last_tag = scan.next;
    const VarintReadResult read = ReadVarint32(scan.last_tag, end);
    const auto tag = static_cast<uint32_t>(read.value);
    if (GetTagFieldNumber(tag) == 0) break;
    scan.next = read.next;
    if (GetTagWireType(tag) == WireType::kStartGroup) {
      scan.open_groups.push_back(GetTagFieldNumber(tag));
    } else if (GetTagWireType(tag) == WireType::kEndGroup) {
      if (GetTagFieldNumber(tag) != scan.open_groups.back()) break;
      scan.open_groups.pop_back();
    } else {
      Record record;
      scan.next = ReadRecord(scan.last_tag, end, record);
      if (scan.next == nullptr) break;
    }
  }
  return scan;
}

absl::Status MakeTruncatedError(absl::string_view message) {
  return AttachErrorReason(absl::DataLossError(message),
                           ErrorReason::kTruncated);
}

absl::Status MakeMalformedError(absl::string_view message) {
  return AttachErrorReason(absl::DataLossError(message),
                           ErrorReason::kMalformed);
}

// Returns the parse error of the varint at `cursor`.
absl::Status DiagnoseVarint(absl::string_view description, const char* cursor,
                            const char* end) {
  const bool is_truncated =
      static_cast<size_t>(end - cursor) < kMaxVarintBytes &&
      ReadVarint(cursor, end).next == nullptr;
  return is_truncated
             ? MakeTruncatedError(absl::StrCat(description, " is truncated"))
             : MakeMalformedError(absl::StrCat(description, " is too long"));
}

// Returns the parse error of the record at `cursor`, which is not a group.
absl::Status DiagnoseNonGroupRecord(const char* cursor, const char* end) {
  const VarintReadResult tag = ReadVarint32(cursor, end);
  if (tag.next == nullptr) return DiagnoseVarint("a field tag", cursor, end);
  const uint32_t number = GetTagFieldNumber(static_cast<uint32_t>(tag.value));
  if (number == 0) return MakeMalformedError("a tag has field number 0");
  const std::string field = absl::StrCat("field ", number);
  switch (GetTagWireType(static_cast<uint32_t>(tag.value))) {
    case WireType::kVarint:
      return DiagnoseVarint("the value of " + field, tag.next, end);
    case WireType::kFixed32:
    case WireType::kFixed64:
      return MakeTruncatedError(
          absl::StrCat("the value of ", field, " is truncated"));
    case WireType::kLength: {
      const VarintReadResult size = ReadVarint(tag.next, end);
      if (size.next == nullptr ||
          size.value <= static_cast<size_t>(end - size.next)) {
        return DiagnoseVarint("the length of " + field, tag.next, end);
      }
      return MakeTruncatedError(
          absl::StrCat(field, " is truncated: it declares ", size.value,
                       " bytes, but only ", end - size.next, " follow"));
    }
    case WireType::kEndGroup:
      return MakeMalformedError(
          absl::StrCat(field, " ends a group that is not open"));
    default:
      return MakeMalformedError(
          absl::StrCat(field, " has the invalid wire type ", tag.value & 7));
  }
}

}  // namespace

VarintReadResult ReadLongVarint32(const char* cursor, const char* end) {
  const VarintReadResult read = ReadVarint(cursor, end);
  if (read.next == nullptr || read.next - cursor > 5 || read.value >> 32 != 0) {
    return {nullptr, 0};
  }
  return read;
}

GroupReadResult ReadGroup(const char* cursor, const char* end, uint32_t tag) {
  const GroupScan scan = ScanGroup(cursor, end, tag);
  return {scan.open_groups.empty() ? scan.next : nullptr, scan.last_tag};
}

WireParseError DiagnoseRecord(const char* cursor, const char* end) {
  const VarintReadResult read = ReadVarint32(cursor, end);
  const auto tag = static_cast<uint32_t>(read.value);
  if (GetTagFieldNumber(tag) != 0 &&
      GetTagWireType(tag) == WireType::kStartGroup) {
    const GroupScan scan = ScanGroup(read.next, end, tag);
    if (scan.open_groups.size() > kHighestMaxDepth) {
      return {cursor, absl::ResourceExhaustedError(absl::StrCat(
                          "groups nest deeper than the highest depth limit, ",
                          kHighestMaxDepth, " levels"))};
    }
    if (scan.last_tag == end) {
      return {cursor,
              MakeTruncatedError(absl::StrCat("group ", GetTagFieldNumber(tag),
                                              " is never closed"))};
    }
    cursor = scan.last_tag;
  }
  return {cursor, DiagnoseNonGroupRecord(cursor, end)};
}

void AppendRaw(WireType type, uint64_t raw, std::string& out) {
  if (type == WireType::kVarint) {
    AppendVarint(raw, out);
  } else {
    out.append(reinterpret_cast<const char*>(&raw),
               type == WireType::kFixed32 ? 4 : 8);
  }
}

void AppendPayloadRecord(uint32_t tag, absl::string_view payload,
                         std::string& out) {
  const bool is_group = GetTagWireType(tag) == WireType::kStartGroup;
  AppendVarint(tag, out);
  if (!is_group) AppendVarint(payload.size(), out);
  out.append(payload);
  if (is_group) {
    AppendVarint(MakeTag(GetTagFieldNumber(tag), WireType::kEndGroup), out);
  }
}

}  // namespace dynmsg::internal
