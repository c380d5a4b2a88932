#include "dynmsg/io/internal/files/byte_queue.h"

#include <cstddef>
#include <cstdlib>
#include <cstring>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"

namespace dynmsg::internal {
namespace {

constexpr size_t kChunkBytes = size_t{128} << 10;

}  // namespace

absl::StatusOr<absl::Span<char>> ByteQueue::GetAppendBuffer() {
  if (begin_ > 0) {
    std::memmove(data_, data_ + begin_, end_ - begin_);
    end_ -= begin_;
    begin_ = 0;
  }
  if (capacity_ - end_ < kChunkBytes) {
    const size_t capacity = end_ + end_ / 4 + kChunkBytes;
    void* data = std::realloc(data_, capacity);
    if (data == nullptr) {
      return absl::ResourceExhaustedError(
          absl::StrCat("out of memory after ", end_, " bytes of one message"));
    }
    data_ = static_cast<char*>(data);
    capacity_ = capacity;
  }
  return absl::MakeSpan(data_ + end_, kChunkBytes);
}

}  // namespace dynmsg::internal
