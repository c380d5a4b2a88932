#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "absl/base/optimization.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/io/framing.h"
#include "dynmsg/io/internal/records/frame_header.h"
#include "dynmsg/io/internal/records/splitter.h"
#include "dynmsg/io/records.h"

namespace dynmsg::internal {
namespace {

// A batch amortizes the dispatch to a thread, and fits in a core's cache.
bool IsBatchFull(const std::vector<StreamRecord>& records, size_t bytes) {
  return bytes >= size_t{128} << 10 || records.size() >= 2048;
}

absl::Status MakeTruncationError(absl::string_view position) {
  return AttachErrorReason(
      absl::DataLossError(absl::StrCat("truncated: the data ends ", position)),
      ErrorReason::kTruncated);
}

class UnframedSplitter final : public RecordSplitter {
 public:
  absl::StatusOr<size_t> Split(const InputWindow& window,
                               std::vector<StreamRecord>& records) override {
    const size_t size = window.bytes.size();
    if (size > kMaxMessageBytes) return MakeMessageTooLargeError(size);
    if (!window.at_end) return size + 1;
    if (window.number == 1) {
      records.push_back({window.bytes, window.bytes, {}, 1, window.offset, 0});
    }
    return size;
  }
};

template <Framing kFraming>
class LengthPrefixSplitter final : public RecordSplitter {
 public:
  absl::StatusOr<size_t> Split(const InputWindow& window,
                               std::vector<StreamRecord>& records) override {
    absl::string_view rest = window.bytes;
    size_t consumed_size = 0;
    size_t prefetched = 0;
    for (uint64_t number = window.number; !IsBatchFull(records, consumed_size);
         ++number) {
      const FrameHeader header = ReadFrameHeader(kFraming, rest);
      const size_t size = header.size + header.payload_size + kFooterBytes;
      if (header.size == 0 || header.payload_size > kMaxMessageBytes ||
          size > rest.size()) {
        break;
      }
      StreamRecord& record = records.emplace_back();
      record.payload = {rest.data() + header.size, header.payload_size};
      record.frame = {rest.data(), size};
      record.number = number;
      record.offset = window.offset + consumed_size;
      consumed_size += size;
      rest.remove_prefix(size);
      // Each length locates the next, so loads overlap only with a prefetch.
      for (const size_t prefetch_end =
               std::min(window.bytes.size(), consumed_size + kPrefetchBytes);
           prefetched < prefetch_end; prefetched += ABSL_CACHELINE_SIZE) {
        prefetched = std::max(prefetched, consumed_size);
        __builtin_prefetch(window.bytes.data() + prefetched);
      }
    }
    if (records.empty()) return GetFirstFrameSize(window);
    return consumed_size;
  }

 private:
  static constexpr size_t kFooterBytes = kFraming == Framing::kTfRecord ? 4 : 0;
  static constexpr size_t kPrefetchBytes = 2048;

  // Validates the header before the caller blocks on the payload.
  static absl::StatusOr<size_t> GetFirstFrameSize(const InputWindow& window) {
    const size_t available_size = window.bytes.size();
    if (available_size == 0) return 1;
    const FrameHeader header = ReadFrameHeader(kFraming, window.bytes);
    if (header.size == 0) {
      if (kFraming == Framing::kDelimited &&
          available_size >= kMaxVarintBytes) {
        return AttachErrorReason(
            absl::DataLossError("its length is not a valid varint"),
            ErrorReason::kMalformed);
      }
      if (!window.at_end) return available_size + 1;
      return MakeTruncationError("inside its header");
    }
    ABSL_RETURN_IF_ERROR(CheckFrameHeader(kFraming, window.bytes));
    if (header.payload_size > kMaxMessageBytes) {
      return MakeMessageTooLargeError(header.payload_size);
    }
    const size_t size = header.size + header.payload_size + kFooterBytes;
    if (!window.at_end) return size;
    return MakeTruncationError(
        absl::StrCat("after ", available_size, " of its ", size, " bytes"));
  }
};

class LineSplitter final : public RecordSplitter {
 public:
  absl::StatusOr<size_t> Split(const InputWindow& window,
                               std::vector<StreamRecord>& records) override {
    size_t consumed_size = 0;
    while (!IsBatchFull(records, consumed_size)) {
      const absl::string_view rest = window.bytes.substr(consumed_size);
      const size_t line_end = FindLineEnd(rest, window.at_end);
      if (line_end == 0) break;
      const absl::string_view text =
          TrimLine(rest.substr(line_begin_, line_end - line_begin_));
      if (text.find_first_not_of(" \t\r") == absl::string_view::npos) {
        line_begin_ = scanned_size_ = line_end;
      } else {
        records.push_back({text,
                           rest.substr(0, line_end),
                           {},
                           window.number + records.size(),
                           window.offset + consumed_size,
                           line_});
        consumed_size += line_end;
        line_begin_ = scanned_size_ = 0;
      }
      ++line_;
    }
    if (!records.empty()) return consumed_size;
    if (window.bytes.size() > kMaxMessageBytes) {
      return MakeMessageTooLargeError(window.bytes.size());
    }
    return window.bytes.size() + 1;
  }

  uint64_t line() const override { return line_; }

 private:
  // The position after the current line of `rest`, or 0 if it is incomplete.
  size_t FindLineEnd(absl::string_view rest, bool at_end) {
    const size_t newline =
        rest.substr(0, kMaxMessageBytes).find('\n', scanned_size_);
    if (newline != absl::string_view::npos) return newline + 1;
    scanned_size_ = rest.size();
    const bool is_last_line =
        at_end && line_begin_ < rest.size() && rest.size() <= kMaxMessageBytes;
    return is_last_line ? rest.size() : 0;
  }

  // Any line may have a BOM, since files are concatenated with `cat`.
  static absl::string_view TrimLine(absl::string_view line) {
    absl::ConsumePrefix(&line, "\xef\xbb\xbf");
    absl::ConsumeSuffix(&line, "\n");
    absl::ConsumeSuffix(&line, "\r");
    return line;
  }

  uint64_t line_ = 1;
  // Positions in the next frame, kept so that no byte is scanned twice.
  size_t line_begin_ = 0;  // After its blank lines.
  size_t scanned_size_ = 0;
};

}  // namespace

std::unique_ptr<RecordSplitter> MakeStreamSplitter(Framing framing) {
  switch (framing) {
    case Framing::kDelimited:
      return std::make_unique<LengthPrefixSplitter<Framing::kDelimited>>();
    case Framing::kTfRecord:
      return std::make_unique<LengthPrefixSplitter<Framing::kTfRecord>>();
    case Framing::kGrpc:
      return std::make_unique<LengthPrefixSplitter<Framing::kGrpc>>();
    case Framing::kBe32:
      return std::make_unique<LengthPrefixSplitter<Framing::kBe32>>();
    case Framing::kJsonl:
      return std::make_unique<LineSplitter>();
    default:
      return std::make_unique<UnframedSplitter>();
  }
}

}  // namespace dynmsg::internal
