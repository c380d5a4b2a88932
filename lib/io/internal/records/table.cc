// LevelDB trusts its files: it allocates whatever size a block's handle claims,
// and an entry whose lengths overflow makes it read out of bounds. Checksums do
// not help, since the file's writer computes them. So handles and blocks are
// validated here before LevelDB reads them.

#include "dynmsg/io/internal/records/table.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "dynmsg/base/status.h"
#include "dynmsg/io/framing.h"
#include "dynmsg/wire/internal/record.h"
#include "leveldb/env.h"
#include "leveldb/iterator.h"
#include "leveldb/options.h"
#include "leveldb/slice.h"
#include "leveldb/status.h"
#include "leveldb/table.h"
#include "snappy.h"

namespace dynmsg::internal {
namespace {

constexpr size_t kFooterBytes = 48;
constexpr size_t kBlockTrailerBytes = 5;  // Compression type and checksum.

absl::Status MakeCorruptTableError(absl::string_view cause) {
  return AttachErrorReason(
      absl::DataLossError(absl::StrCat("the table is corrupt: ", cause)),
      ErrorReason::kMalformed);
}

std::optional<uint64_t> ConsumeVarint(absl::string_view& bytes) {
  const VarintReadResult read =
      ReadVarint(bytes.data(), bytes.data() + bytes.size());
  if (read.next == nullptr) return std::nullopt;
  bytes.remove_prefix(read.next - bytes.data());
  return read.value;
}

// The block, with its trailer, that the handle at the start of `handle` names,
// if it is within `blocks`.
std::optional<absl::string_view> ConsumeHandle(absl::string_view& handle,
                                               absl::string_view blocks) {
  const std::optional<uint64_t> offset = ConsumeVarint(handle);
  const std::optional<uint64_t> size = ConsumeVarint(handle);
  if (!offset || !size || *offset > blocks.size() || *size > blocks.size() ||
      *offset + *size + kBlockTrailerBytes > blocks.size()) {
    return std::nullopt;
  }
  return blocks.substr(*offset, *size + kBlockTrailerBytes);
}

using ValuePredicate = absl::FunctionRef<bool(absl::string_view value)>;

bool AreEntriesValid(absl::string_view entries, ValuePredicate is_valid_value) {
  while (!entries.empty()) {
    const std::optional<uint64_t> shared_key = ConsumeVarint(entries);
    const std::optional<uint64_t> key = ConsumeVarint(entries);
    const std::optional<uint64_t> value = ConsumeVarint(entries);
    if (!shared_key || !key || !value || *key > entries.size() ||
        *value > entries.size() - *key ||
        !is_valid_value(entries.substr(*key, *value))) {
      return false;
    }
    entries.remove_prefix(*key + *value);
  }
  return true;
}

bool IsValidBlock(absl::string_view block, ValuePredicate is_valid_value) {
  const char compression = block[block.size() - kBlockTrailerBytes];
  block.remove_suffix(kBlockTrailerBytes);
  std::string decompressed;
  if (compression == leveldb::kSnappyCompression) {
    // Validating first means that a false length allocates nothing.
    if (!snappy::IsValidCompressedBuffer(block.data(), block.size()) ||
        !snappy::Uncompress(block.data(), block.size(), &decompressed)) {
      return false;
    }
    block = decompressed;
  }
  // The entries are followed by the offsets of restart points and their count.
  // Sequential reading uses only the first, which must be 0.
  if (block.size() < 8 || block.size() > UINT32_MAX) return false;
  const uint64_t restart_count = LoadFixed<uint32_t>(&block[block.size() - 4]);
  if (restart_count == 0 || 4 * restart_count + 4 > block.size()) return false;
  const size_t entry_bytes = block.size() - 4 * restart_count - 4;
  return LoadFixed<uint32_t>(&block[entry_bytes]) == 0 &&
         AreEntriesValid(block.substr(0, entry_bytes), is_valid_value);
}

absl::Status ValidateFooterAndIndex(absl::string_view content) {
  if (content.size() < kFooterBytes || !HasSsTableMagicNumber(content)) {
    return absl::DataLossError(
        "not a checkpoint table, or truncated; expected a V1 checkpoint or the "
        ".index file of a V2 one");
  }
  const absl::string_view blocks =
      content.substr(0, content.size() - kFooterBytes);
  absl::string_view footer = content.substr(blocks.size());
  const bool has_metaindex = ConsumeHandle(footer, blocks).has_value();
  const std::optional<absl::string_view> index = ConsumeHandle(footer, blocks);
  if (!has_metaindex || !index) {
    return MakeCorruptTableError("its footer is malformed");
  }

  // Blocks that overlap could make a small file take quadratic time.
  const char* previous_end = blocks.data();
  const auto is_next_block = [&](absl::string_view handle) {
    const auto block = ConsumeHandle(handle, blocks);
    if (!block || block->data() < previous_end) return false;
    previous_end = block->data() + block->size();
    return true;
  };
  return IsValidBlock(*index, is_next_block)
             ? absl::OkStatus()
             : MakeCorruptTableError("its index is malformed");
}

// Serves the footer and the blocks of handles that ValidateFooterAndIndex
// accepted.
class ValidatingFile final : public leveldb::RandomAccessFile {
 public:
  ValidatingFile(absl::string_view content, uint64_t& block_offset)
      : content_(content), block_offset_(block_offset) {}

  leveldb::Status Read(uint64_t offset, size_t size, leveldb::Slice* result,
                       char* /*scratch*/) const override {
    const absl::string_view bytes = content_.substr(offset, size);
    const bool is_footer = offset + size == content_.size();
    if (!is_footer && !IsValidBlock(bytes, [](auto) { return true; })) {
      return leveldb::Status::Corruption(
          absl::StrCat("malformed block at byte ", offset));
    }
    block_offset_ = offset;
    *result = {bytes.data(), bytes.size()};
    return leveldb::Status::OK();
  }

 private:
  absl::string_view content_;
  uint64_t& block_offset_;
};

absl::Status ConvertLevelDbStatus(const leveldb::Status& status) {
  if (status.ok()) return absl::OkStatus();
  return MakeCorruptTableError(
      absl::StripPrefix(status.ToString(), "Corruption: "));
}

}  // namespace

TableReader::TableReader() = default;
TableReader::~TableReader() = default;

absl::StatusOr<std::unique_ptr<TableReader>> TableReader::Open(
    absl::string_view content) {
  ABSL_RETURN_IF_ERROR(ValidateFooterAndIndex(content));
  std::unique_ptr<TableReader> reader(new TableReader);
  reader->file_ =
      std::make_unique<ValidatingFile>(content, reader->block_offset_);
  leveldb::Options options;
  options.paranoid_checks = true;
  leveldb::Table* table = nullptr;
  ABSL_RETURN_IF_ERROR(ConvertLevelDbStatus(leveldb::Table::Open(
      options, reader->file_.get(), content.size(), &table)));
  reader->table_.reset(table);
  return reader;
}

absl::StatusOr<bool> TableReader::Advance() {
  if (entries_ == nullptr) {
    leveldb::ReadOptions options;
    options.verify_checksums = true;
    entries_.reset(table_->NewIterator(options));
    entries_->SeekToFirst();
  } else if (entries_->Valid()) {
    entries_->Next();
  }
  // The iterator skips a corrupt block, and only its status reports that.
  ABSL_RETURN_IF_ERROR(ConvertLevelDbStatus(entries_->status()));
  return entries_->Valid();
}

absl::string_view TableReader::key() const {
  return {entries_->key().data(), entries_->key().size()};
}

absl::string_view TableReader::value() const {
  return {entries_->value().data(), entries_->value().size()};
}

}  // namespace dynmsg::internal
