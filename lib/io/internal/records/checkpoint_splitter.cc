#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/io/framing.h"
#include "dynmsg/io/input.h"
#include "dynmsg/io/internal/records/checksum.h"
#include "dynmsg/io/internal/records/splitter.h"
#include "dynmsg/io/internal/records/table.h"
#include "dynmsg/io/records.h"
#include "dynmsg/wire/internal/record.h"

namespace dynmsg::internal {
namespace {

constexpr absl::string_view kObjectGraphKey = "_CHECKPOINTABLE_OBJECT_GRAPH";
constexpr absl::string_view kIndexExtension = ".index";

// From TensorFlow's BundleHeaderProto and BundleEntryProto.
constexpr uint32_t kShardCountTag = MakeTag(1, WireType::kVarint);
constexpr uint32_t kShardTag = MakeTag(3, WireType::kVarint);
constexpr uint32_t kOffsetTag = MakeTag(4, WireType::kVarint);
constexpr uint32_t kSizeTag = MakeTag(5, WireType::kVarint);
constexpr uint32_t kChecksumTag = MakeTag(6, WireType::kFixed32);

// Returns the value of the numeric field `tag`, or 0. Checksums detect a
// malformed `message`.
uint64_t ReadNumericField(absl::string_view message, uint32_t tag) {
  return FindLastRecord(message, tag).raw;
}

// The one element of the string tensor that `entry` locates in `shard`: a
// varint length, a checksum of that length, and the bytes.
absl::StatusOr<absl::string_view> ReadScalarString(Input& shard,
                                                   absl::string_view entry) {
  const uint64_t offset = ReadNumericField(entry, kOffsetTag);
  const uint64_t size = ReadNumericField(entry, kSizeTag);
  const auto make_error = [&](absl::string_view cause) {
    return absl::DataLossError(absl::StrCat(
        shard.name(), ": the object graph at byte ", offset, " ", cause));
  };
  ABSL_ASSIGN_OR_RETURN(const absl::string_view content, shard.Peek(1));
  if (offset > content.size() || size > content.size() - offset) {
    return make_error("is truncated");
  }
  if (size > kMaxMessageBytes) return MakeMessageTooLargeError(size);
  absl::string_view tensor = content.substr(offset, size);
  const VarintReadResult length =
      ReadVarint32(tensor.data(), tensor.data() + size);
  if (length.next == nullptr) return make_error("is malformed");
  tensor.remove_prefix(length.next - tensor.data());
  if (tensor.size() != length.value + 4) return make_error("is malformed");

  // The checksum covers the length as four bytes, not as it is stored.
  std::string fixed_length;
  AppendRaw(WireType::kFixed32, length.value, fixed_length);
  if (MaskCrc(Crc32c(tensor, Crc32c(fixed_length))) !=
      ReadNumericField(entry, kChecksumTag)) {
    return make_error("has a wrong checksum");
  }
  return tensor.substr(4);
}

// Returns one record at a time, since an entry is valid only until the next.
class CheckpointSplitter final : public RecordSplitter {
 public:
  CheckpointSplitter(Framing framing, std::string path, bool use_mmap)
      : framing_(framing), path_(std::move(path)), use_mmap_(use_mmap) {}

  absl::StatusOr<size_t> Split(const InputWindow& window,
                               std::vector<StreamRecord>& records) override {
    if (!window.at_end) return RequestLargerWindow(window.bytes.size());
    if (table_ == nullptr) {
      ABSL_RETURN_IF_ERROR(OpenTable(window.bytes));
    }
    ABSL_ASSIGN_OR_RETURN(const std::optional<absl::string_view> payload,
                          framing_ == Framing::kTfObjectGraph
                              ? ReadObjectGraph()
                              : ReadNextValue());
    if (!payload) return 0;
    const uint64_t offset = table_->block_offset();
    records.push_back({*payload, {}, table_->key(), window.number, offset, 0});
    return offset - std::exchange(skipped_size_, offset);
  }

 private:
  using PayloadResult = absl::StatusOr<std::optional<absl::string_view>>;

  // A table's index is at its end. A mapped file is fully available in the
  // first window, so only a table that has to be held in memory can exceed the
  // limit.
  absl::StatusOr<size_t> RequestLargerWindow(size_t size) {
    if (std::exchange(has_seen_window_, true) && size > kMaxMessageBytes) {
      return MakeMessageTooLargeError(size);
    }
    return size + 1;
  }

  absl::Status OpenTable(absl::string_view content) {
    ABSL_ASSIGN_OR_RETURN(table_, TableReader::Open(content));
    if (framing_ == Framing::kTfTable) return absl::OkStatus();
    ABSL_ASSIGN_OR_RETURN(const bool has_entry, table_->Advance());
    if (has_entry && table_->key().empty()) {
      shard_count_ = ReadNumericField(table_->value(), kShardCountTag);
    }
    if (shard_count_ > 0) return absl::OkStatus();
    return absl::InvalidArgumentError(
        "the table has no V2 bundle header; a V1 checkpoint takes the tf-table "
        "framing");
  }

  PayloadResult ReadNextValue() {
    ABSL_ASSIGN_OR_RETURN(const bool has_entry, table_->Advance());
    if (!has_entry) return std::nullopt;
    const absl::string_view value = table_->value();
    if (value.size() > kMaxMessageBytes) {
      return MakeMessageTooLargeError(value.size());
    }
    return value;
  }

  PayloadResult ReadObjectGraph() {
    if (shard_) return std::nullopt;
    while (table_->key() != kObjectGraphKey) {
      ABSL_ASSIGN_OR_RETURN(const bool has_entry, table_->Advance());
      if (has_entry) continue;
      return absl::NotFoundError(
          "the checkpoint has no object graph, as those of the graph-mode "
          "Saver never do; the tf-bundle framing reads its entries");
    }
    ABSL_ASSIGN_OR_RETURN(
        Input shard, OpenShard(ReadNumericField(table_->value(), kShardTag)));
    return ReadScalarString(shard_.emplace(std::move(shard)), table_->value());
  }

  absl::StatusOr<Input> OpenShard(uint64_t shard) const {
    if (!absl::EndsWithIgnoreCase(path_, kIndexExtension)) {
      return absl::InvalidArgumentError(
          "the object graph is in a data file next to the index, so the index "
          "must be a file whose name ends in .index");
    }
    InputOptions options = {.use_mmap = use_mmap_};
    options.compression = Compression::kNone;
    return Input::Open(
        absl::StrFormat("%s.data-%05d-of-%05d",
                        path_.substr(0, path_.size() - kIndexExtension.size()),
                        shard, shard_count_),
        options);
  }

  Framing framing_;
  std::string path_;
  bool use_mmap_;
  bool has_seen_window_ = false;
  std::unique_ptr<TableReader> table_;
  uint64_t skipped_size_ = 0;
  uint64_t shard_count_ = 0;
  std::optional<Input> shard_;  // Holds the object graph.
};

}  // namespace

std::unique_ptr<RecordSplitter> MakeCheckpointSplitter(Framing framing,
                                                       const std::string& path,
                                                       bool use_mmap) {
  return std::make_unique<CheckpointSplitter>(framing, path, use_mmap);
}

}  // namespace dynmsg::internal
