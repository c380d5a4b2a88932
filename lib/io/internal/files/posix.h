// Descriptors and system errors.

#ifndef DYNMSG_IO_INTERNAL_FILES_POSIX_H_
#define DYNMSG_IO_INTERNAL_FILES_POSIX_H_

#include <cerrno>
#include <functional>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace dynmsg::internal {

// Owns a descriptor, or nothing if it is negative.
class OwnedFd {
 public:
  explicit OwnedFd(int descriptor = -1) : descriptor_(descriptor) {}
  OwnedFd(OwnedFd&& other) noexcept : descriptor_(other.Release()) {}
  OwnedFd& operator=(OwnedFd&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~OwnedFd();

  int get() const { return descriptor_; }
  bool is_open() const { return descriptor_ >= 0; }
  int Release() { return std::exchange(descriptor_, -1); }

 private:
  int descriptor_;
};

// Repeats a system call that a signal interrupted.
template <typename Call>
auto RetryInterruptedCall(Call call) {
  auto result = call();
  while (result == -1 && errno == EINTR) result = call();
  return result;
}

// Opens `path` with `flags`, and so that child processes do not inherit it.
OwnedFd OpenFd(const std::string& path, int flags, int permissions = 0);

// Whether poll() reports `events` within `timeout_ms`; -1 means no timeout.
bool PollDescriptor(int descriptor, int events, int timeout_ms);

// Writes all of `bytes`, waiting if the descriptor is non-blocking.
absl::Status WriteAll(int descriptor, absl::string_view bytes);

// "cannot ACTION: " and the description of errno.
absl::Status MakeSystemError(absl::string_view action);

// Escapes the file name `name` for error messages.
std::string EscapeFileName(absl::string_view name);

// Returns `status` with the name `file` before its message and in its detail.
absl::Status AnnotateFileError(absl::string_view file,
                               const absl::Status& status);

// How often a blocked call polls its `should_cancel`.
inline constexpr int kCancellationIntervalMs = 50;

// Fails with kCancelled if `should_cancel` is set and returns true.
absl::Status CheckNotCancelled(const std::function<bool()>& should_cancel);

}  // namespace dynmsg::internal

#endif  // DYNMSG_IO_INTERNAL_FILES_POSIX_H_
