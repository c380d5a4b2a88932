#include "dynmsg/io/internal/files/posix.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/status.h"

namespace dynmsg::internal {

OwnedFd::~OwnedFd() {
  if (!is_open()) return;
  const int pending_error = errno;
  close(descriptor_);
  errno = pending_error;
}

OwnedFd OpenFd(const std::string& path, int flags, int permissions) {
  return OwnedFd(RetryInterruptedCall([&] {
    return open(path.c_str(), flags | O_CLOEXEC | O_NOCTTY, permissions);
  }));
}

bool PollDescriptor(int descriptor, int events, int timeout_ms) {
  pollfd request = {descriptor, static_cast<int16_t>(events), 0};
  return RetryInterruptedCall([&] { return poll(&request, 1, timeout_ms); }) !=
         0;
}

absl::Status WriteAll(int descriptor, absl::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno == EAGAIN) {
      PollDescriptor(descriptor, POLLOUT, -1);
    } else if (errno == EPIPE) {
      return AttachErrorReason(MakeSystemError("write"),
                               ErrorReason::kClosedPipe);
    } else if (errno == EFAULT) {
      // The kernel reports this instead of raising SIGBUS.
      return AttachErrorReason(
          absl::DataLossError(
              "cannot write: an input file shrank while it was being read"),
          ErrorReason::kConcurrentModification);
    } else if (errno != EINTR) {
      return MakeSystemError("write");
    }
  }
  return absl::OkStatus();
}

absl::Status AnnotateFileError(absl::string_view file,
                               const absl::Status& status) {
  if (status.ok()) return status;
  return AttachErrorDetail(AnnotateStatus(EscapeFileName(file), status),
                           {.file = std::string(file)});
}

absl::Status CheckNotCancelled(const std::function<bool()>& should_cancel) {
  if (!should_cancel || !should_cancel()) return absl::OkStatus();
  return AttachErrorReason(absl::CancelledError("the operation was cancelled"),
                           ErrorReason::kCancelled);
}

absl::Status MakeSystemError(absl::string_view action) {
  const int error = errno;
  return absl::ErrnoToStatus(error, absl::StrCat("cannot ", action));
}

std::string EscapeFileName(absl::string_view name) {
  return EscapeLibraryError(name, name.size());
}

}  // namespace dynmsg::internal
