#include "dynmsg/inspect/internal/payload_classifier.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>

#include "absl/strings/string_view.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/wire/internal/record.h"
#include "utf8_validity.h"

namespace dynmsg::internal {
namespace {

bool IsWhitespaceControl(char byte) {
  return byte == '\n' || byte == '\r' || byte == '\t';
}

bool IsNonWhitespaceControl(char byte) {
  return (static_cast<uint8_t>(byte) < 0x20 && !IsWhitespaceControl(byte)) ||
         byte == 0x7F;
}

// Returns the size of the longest text prefix of `bytes`. Reads at most one
// chunk beyond it.
size_t GetTextPrefixSize(absl::string_view bytes) {
  constexpr size_t kChunkBytes = 256;
  size_t size = 0;
  while (true) {
    const absl::string_view chunk = bytes.substr(size, kChunkBytes);
    const size_t valid_size = utf8_range::SpanStructurallyValid(
        {chunk.begin(),
         std::find_if(chunk.begin(), chunk.end(), IsNonWhitespaceControl)});
    if (valid_size == 0) return size;
    size += valid_size;
  }
}

}  // namespace

std::optional<Record> ReadTruncatedRecord(absl::string_view rest) {
  const char* const end = GetEnd(rest);
  const VarintReadResult tag = ReadVarint32(rest.data(), end);
  Record record{.tag = static_cast<uint32_t>(tag.value),
                .begin = rest.data(),
                .body = tag.next,
                .end = end,
                .payload = {}};
  if (record.number() == 0 || record.wire_type() != WireType::kLength) {
    return std::nullopt;
  }
  const VarintReadResult size = ReadVarint32(tag.next, end);
  if (size.next == nullptr) return std::nullopt;
  record.payload = {size.next, end};
  if (size.value <= record.payload.size()) return std::nullopt;
  return record;
}

PayloadKind PayloadClassifier::Classify(absl::string_view payload) {
  if (payload.empty()) return PayloadKind::kText;
  // The tags of field 1 are whitespace characters, with which text rarely
  // begins.
  const bool may_be_tag = IsWhitespaceControl(payload.front());
  if (!may_be_tag && IsText(payload)) return PayloadKind::kText;
  if (ParsesAsMessage(payload)) return PayloadKind::kMessage;
  return may_be_tag && IsText(payload) ? PayloadKind::kText
                                       : PayloadKind::kBytes;
}

PayloadKind PayloadClassifier::ClassifyTruncated(absl::string_view payload) {
  const PayloadKind kind = Classify(payload);
  if (kind != PayloadKind::kBytes) return kind;
  // A truncated record has a complete tag and length, or is only a few bytes.
  constexpr size_t kMaxNumericRecordBytes = 15;
  const absl::string_view readable_prefix = GetParsablePrefix(payload);
  const absl::string_view rest = payload.substr(readable_prefix.size());
  const bool is_truncated_message =
      ReadTruncatedRecord(rest).has_value() ||
      (!readable_prefix.empty() && rest.size() < kMaxNumericRecordBytes);
  return is_truncated_message ? PayloadKind::kMessage : PayloadKind::kBytes;
}

bool PayloadClassifier::IsText(absl::string_view payload) {
  const std::less_equal<> less_equal;
  if (less_equal(text_begin_, payload.data()) &&
      less_equal(payload.data(), text_end_) &&
      !less_equal(GetEnd(payload), text_end_)) {
    return false;
  }
  const size_t size = GetTextPrefixSize(payload);
  if (size == payload.size()) return true;
  text_begin_ = payload.data();
  text_end_ = payload.data() + size;
  return false;
}

}  // namespace dynmsg::internal
