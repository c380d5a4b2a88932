// A buffer that is appended to at the back and consumed at the front.

#ifndef DYNMSG_IO_INTERNAL_FILES_BYTE_QUEUE_H_
#define DYNMSG_IO_INTERNAL_FILES_BYTE_QUEUE_H_

#include <cstddef>
#include <cstdlib>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"

namespace dynmsg::internal {

// Grows only with the bytes that are added, and through realloc, which moves
// the pages of a large block instead of copying them.
class ByteQueue {
 public:
  ByteQueue() = default;
  ByteQueue(const ByteQueue&) = delete;
  ByteQueue& operator=(const ByteQueue&) = delete;
  ~ByteQueue() { std::free(data_); }

  absl::string_view view() const { return {data_ + begin_, end_ - begin_}; }

  // Returns writable space for one chunk at the back. Only this call
  // invalidates views.
  absl::StatusOr<absl::Span<char>> GetAppendBuffer();
  // Appends the first `size` bytes of that space.
  void CommitAppend(size_t size) { end_ += size; }
  void Skip(size_t size) { begin_ += size; }

 private:
  char* data_ = nullptr;
  size_t begin_ = 0;
  size_t end_ = 0;
  size_t capacity_ = 0;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_IO_INTERNAL_FILES_BYTE_QUEUE_H_
