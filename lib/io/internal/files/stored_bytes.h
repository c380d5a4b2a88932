// An input's bytes as they are stored, before decompression.

#ifndef DYNMSG_IO_INTERNAL_FILES_STORED_BYTES_H_
#define DYNMSG_IO_INTERNAL_FILES_STORED_BYTES_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/io/internal/files/byte_queue.h"
#include "dynmsg/io/internal/files/signal_registry.h"

namespace dynmsg::internal {

// Bytes in memory and mapped files are fully available from the start. Anything
// else is read in chunks.
class StoredBytes {
 public:
  explicit StoredBytes(absl::string_view bytes);
  // Does not own `descriptor`. `name` is what FindMappedFileName reports.
  StoredBytes(int descriptor, absl::string_view name, bool use_mmap);
  StoredBytes(const StoredBytes&) = delete;
  StoredBytes& operator=(const StoredBytes&) = delete;
  ~StoredBytes();

  // The buffered bytes, and whether the input ends after them.
  absl::string_view view() const {
    return full_content_ ? full_content_->substr(position_) : queue_.view();
  }
  bool at_end() const { return at_end_; }

  // Adds to view() or reaches the end; invalidates views. Requires !at_end().
  absl::Status ReadMore(const std::function<bool()>& should_cancel);
  bool CanReadWithoutBlocking() const;

  void Skip(size_t size);

  // Releases the skipped pages of a mapped file. Views stay valid.
  void ReleaseSkippedPages();

  uint64_t position() const { return position_; }
  bool has_full_content() const { return full_content_.has_value(); }
  // Known for bytes in memory and for a regular file that is not empty.
  std::optional<uint64_t> size() const { return size_; }
  // The first bytes, as far as they have been read, for their magic number.
  absl::string_view prefix() const {
    return full_content_ ? *full_content_ : prefix_;
  }

  absl::Status CheckNotTruncated() const;

 private:
  void TryToMap(absl::string_view name, uint64_t start);

  int descriptor_ = -1;
  std::optional<absl::string_view> full_content_;
  std::optional<uint64_t> size_;
  uint64_t file_size_ = 0;  // When it was opened.
  std::string prefix_;
  ByteQueue queue_;
  bool at_end_ = false;
  uint64_t position_ = 0;

  absl::string_view mapping_;  // The whole file; `full_content_` is its suffix.
  SignalRegistration mapping_registration_;
  size_t released_size_ = 0;  // Bytes of `mapping_`.
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_IO_INTERNAL_FILES_STORED_BYTES_H_
