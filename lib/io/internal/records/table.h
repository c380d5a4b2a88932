// Reads a table in LevelDB's format, as TensorFlow's checkpoints are.

#ifndef DYNMSG_IO_INTERNAL_RECORDS_TABLE_H_
#define DYNMSG_IO_INTERNAL_RECORDS_TABLE_H_

#include <cstdint>
#include <memory>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace leveldb {
class Iterator;
class RandomAccessFile;
class Table;
}  // namespace leveldb

namespace dynmsg::internal {

// Visits the entries in order, with checksums verified. Safe on any bytes.
class TableReader {
 public:
  // `content` must outlive the result.
  static absl::StatusOr<std::unique_ptr<TableReader>> Open(
      absl::string_view content);
  ~TableReader();

  // Moves to the first entry, then to the next. Returns false after the last.
  absl::StatusOr<bool> Advance();

  // Valid until the next Advance.
  absl::string_view key() const;
  absl::string_view value() const;

  // Where the entry's block starts in the content.
  uint64_t block_offset() const { return block_offset_; }

 private:
  TableReader();

  uint64_t block_offset_ = 0;
  std::unique_ptr<leveldb::RandomAccessFile> file_;
  std::unique_ptr<leveldb::Table> table_;
  std::unique_ptr<leveldb::Iterator> entries_;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_IO_INTERNAL_RECORDS_TABLE_H_
