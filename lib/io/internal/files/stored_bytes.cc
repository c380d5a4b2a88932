#include "dynmsg/io/internal/files/stored_bytes.h"

#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/status.h"
#include "dynmsg/io/internal/compression/magic_number.h"
#include "dynmsg/io/internal/files/posix.h"
#include "dynmsg/io/internal/files/signal_registry.h"

namespace dynmsg::internal {
namespace {

// Pages are released in steps, staying one step behind the reader. Each release
// reaches further back, for pages that other threads have touched since.
constexpr size_t kReleaseStep = size_t{4} << 20;
constexpr size_t kReleaseOverlap = 8 * kReleaseStep;

}  // namespace

StoredBytes::StoredBytes(absl::string_view bytes)
    : full_content_(bytes), size_(bytes.size()), at_end_(true) {}

StoredBytes::StoredBytes(int descriptor, absl::string_view name, bool use_mmap)
    : descriptor_(descriptor) {
  struct stat file = {};
  if (fstat(descriptor_, &file) != 0 || !S_ISREG(file.st_mode)) return;
  const off_t start = lseek(descriptor_, 0, SEEK_CUR);
  if (start < 0 || start >= file.st_size) return;
  file_size_ = file.st_size;
  size_ = file.st_size - start;
  if (use_mmap) TryToMap(name, start);
}

StoredBytes::~StoredBytes() {
  if (mapping_.empty()) return;
  mapping_registration_.reset();
  munmap(const_cast<char*>(mapping_.data()), mapping_.size());
}

// Files that cannot be mapped, like those of /proc, are read like pipes.
void StoredBytes::TryToMap(absl::string_view name, uint64_t start) {
  void* data =
      mmap(nullptr, file_size_, PROT_READ, MAP_PRIVATE, descriptor_, 0);
  if (data == MAP_FAILED) return;
  mapping_ = {static_cast<const char*>(data), file_size_};
  mapping_registration_ = RegisterMappedFile(name, mapping_);
  full_content_ = mapping_.substr(start);
  at_end_ = true;
}

absl::Status StoredBytes::ReadMore(const std::function<bool()>& should_cancel) {
  if (should_cancel) {
    do {
      ABSL_RETURN_IF_ERROR(CheckNotCancelled(should_cancel));
    } while (!PollDescriptor(descriptor_, POLLIN, kCancellationIntervalMs));
  }
  ABSL_ASSIGN_OR_RETURN(const absl::Span<char> buffer,
                        queue_.GetAppendBuffer());
  ssize_t size = 0;
  while ((size = read(descriptor_, buffer.data(), buffer.size())) < 0) {
    if (errno != EAGAIN && errno != EINTR) return MakeSystemError("read");
    PollDescriptor(descriptor_, POLLIN, -1);
  }
  prefix_.append(buffer.data(),
                 std::min<size_t>(size, kMagicNumberBytes - prefix_.size()));
  queue_.CommitAppend(size);
  at_end_ = size == 0;
  return absl::OkStatus();
}

bool StoredBytes::CanReadWithoutBlocking() const {
  return PollDescriptor(descriptor_, POLLIN, 0);
}

void StoredBytes::Skip(size_t size) {
  position_ += size;
  if (!full_content_) queue_.Skip(size);
}

void StoredBytes::ReleaseSkippedPages() {
  if (mapping_.empty()) return;
  const size_t skipped = mapping_.size() - view().size();
  if (skipped < released_size_ + 2 * kReleaseStep) return;
  const size_t begin =
      released_size_ - std::min(released_size_, kReleaseOverlap);
  released_size_ = (skipped / kReleaseStep - 1) * kReleaseStep;
  madvise(const_cast<char*>(mapping_.data()) + begin, released_size_ - begin,
          MADV_DONTNEED);
}

absl::Status StoredBytes::CheckNotTruncated() const {
  if (file_size_ == 0) return absl::OkStatus();
  struct stat file = {};
  if (fstat(descriptor_, &file) != 0) return MakeSystemError("read");
  if (static_cast<size_t>(file.st_size) < file_size_) {
    return AttachErrorReason(
        absl::DataLossError("the file shrank while it was being read"),
        ErrorReason::kConcurrentModification);
  }
  return absl::OkStatus();
}

}  // namespace dynmsg::internal
