#include "dynmsg/edit/internal/wire/splices.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/base/attributes.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/base/status.h"
#include "dynmsg/wire/internal/record.h"

namespace dynmsg::internal {
namespace {

// Most chunks are a length prefix or a short value, for which a memcpy call
// costs more than the copy.
ABSL_ATTRIBUTE_ALWAYS_INLINE inline char* CopyChunk(absl::string_view chunk,
                                                    char* destination) {
  const size_t size = chunk.size();
  if (size == 1) {
    *destination = chunk[0];
  } else if (size >= 8 && size <= 16) {
    std::memcpy(destination, chunk.data(), 8);
    std::memcpy(destination + size - 8, chunk.data() + size - 8, 8);
  } else {
    chunk.copy(destination, size);
  }
  return destination + size;
}

}  // namespace

void Splices::Remove(absl::string_view old_bytes) {
  // Coalesce adjacent removals, so that clearing a list needs one splice.
  if (!splices_.empty()) {
    Splice& last = splices_.back();
    if (last.depth == depth_ && last.removed_size > 0 &&
        last.position + last.removed_size == old_bytes.data()) {
      last.removed_size += static_cast<uint32_t>(old_bytes.size());
      size_delta_ -= static_cast<int64_t>(old_bytes.size());
      return;
    }
  }
  Replace(old_bytes, Replacement());
}

void Splices::UpdateLengthPrefix(const Record& record, int64_t size_delta,
                                 Splice& splice) {
  if (record.wire_type() == WireType::kStartGroup) return;
  InitializeSplice(splice, {record.body, record.payload.data()},
                   Store([&](std::string& out) {
                     AppendVarint(record.payload.size() + size_delta, out);
                   }));
}

bool Splices::EditMergedRecords(absl::Span<const Record> records,
                                absl::FunctionRef<bool()> edit) {
  // An empty splice prevents coalescing with an earlier removal.
  splices_.push_back({.position = records.front().body, .depth = depth_++});
  const size_t first_index = splices_.size();
  const bool ok = edit();
  --depth_;

  std::vector<int64_t> size_delta(records.size());
  for (size_t i = first_index; i < splices_.size(); ++i) {
    const Splice& splice = splices_[i];
    const auto* next_record = std::partition_point(
        records.begin(), records.end(), [&](const Record& record) {
          return record.payload.data() <= splice.position;
        });
    size_delta[next_record - records.begin() - 1] +=
        int64_t{splice.replacement.size} - int64_t{splice.removed_size};
  }
  for (size_t i = 0; i < records.size(); ++i) {
    if (size_delta[i] == 0) continue;
    splices_.push_back({.position = records[i].body, .depth = depth_});
    UpdateLengthPrefix(records[i], size_delta[i], splices_.back());
  }
  return ok;
}

bool Splices::EditPackedRecord(const Record& record,
                               absl::FunctionRef<bool()> edit) {
  const size_t initial_splice_count = splices_.size();
  const int64_t initial_size_delta = size_delta_;
  bool is_emptied = false;
  const bool ok = EditRecord(record, [&] {
    const bool edited = edit();
    is_emptied = size_delta_ < initial_size_delta &&
                 static_cast<size_t>(initial_size_delta - size_delta_) ==
                     record.payload.size();
    return edited;
  });
  if (is_emptied) {
    splices_.resize(initial_splice_count);
    size_delta_ = initial_size_delta;
    Remove(record.bytes());
  }
  return ok;
}

absl::Status Splices::ValidateAndSort() {
  if (replacement_bytes_.size() > kMaxMessageBytes ||
      result_size() > kMaxMessageBytes) {
    return MakeMessageTooLargeError(
        std::max(replacement_bytes_.size(), result_size()));
  }
  // At equal positions, an insertion at the end of a nested message precedes
  // splices in the enclosing message.
  const auto precedes = [](const Splice& a, const Splice& b) {
    if (a.position != b.position) return a.position < b.position;
    return std::tuple(a.removed_size > 0, b.depth) <
           std::tuple(b.removed_size > 0, a.depth);
  };
  if (!std::is_sorted(splices_.begin(), splices_.end(), precedes)) {
    std::stable_sort(splices_.begin(), splices_.end(), precedes);
  }
  return absl::OkStatus();
}

template <typename OnChunk>
bool Splices::ForEachChunk(OnChunk on_chunk) const {
  const char* input_position = input_.data();
  for (const Splice& splice : splices_) {
    if (splice.removed_size == 0 && splice.replacement.size == 0) continue;
    // An insertion may be located between two records that one splice removes.
    if (input_position < splice.position &&
        !on_chunk({input_position, splice.position})) {
      return false;
    }
    if (splice.replacement.size > 0 &&
        !on_chunk({replacement_bytes_.data() + splice.replacement.start,
                   splice.replacement.size})) {
      return false;
    }
    input_position =
        std::max(input_position, splice.position + splice.removed_size);
  }
  return on_chunk({input_position, input_.data() + input_.size()});
}

bool Splices::ResultEquals(absl::string_view bytes) {
  return result_size() == bytes.size() && ValidateAndSort().ok() &&
         ForEachChunk([&](absl::string_view chunk) {
           const absl::string_view expected = bytes.substr(0, chunk.size());
           bytes.remove_prefix(expected.size());
           return chunk.data() == expected.data() || chunk == expected;
         });
}

absl::Status Splices::WriteTo(Sink sink) {
  ABSL_RETURN_IF_ERROR(ValidateAndSort());
  return WriteChunks(sink);
}

absl::Status Splices::CopyTo(std::string& out) {
  ABSL_RETURN_IF_ERROR(ValidateAndSort());
  out.clear();
  out.reserve(result_size());
  return WriteChunks([&](absl::string_view chunk) {
    out.append(chunk);
    return absl::OkStatus();
  });
}

// Buffers short chunks and passes long ones to `sink` without copying.
absl::Status Splices::WriteChunks(Sink sink) const {
  constexpr size_t kMinUnbufferedSize = 512;
  std::array<char, 16 * kMinUnbufferedSize> buffer;
  char* position = buffer.data();
  absl::Status status;
  const auto write = [&](absl::string_view chunk) {
    if (!chunk.empty()) status = sink(chunk);
    return status.ok();
  };
  const auto flush = [&] {
    return write({buffer.data(), std::exchange(position, buffer.data())});
  };
  const bool ok =
      ForEachChunk([&](absl::string_view chunk) ABSL_ATTRIBUTE_ALWAYS_INLINE {
        if (chunk.size() >= kMinUnbufferedSize) return flush() && write(chunk);
        position = CopyChunk(chunk, position);
        return position < buffer.data() + buffer.size() - kMinUnbufferedSize ||
               flush();
      });
  if (ok) flush();
  return status;
}

}  // namespace dynmsg::internal
