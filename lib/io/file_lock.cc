#include "dynmsg/io/file_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "dynmsg/base/status.h"
#include "dynmsg/io/internal/files/posix.h"

namespace dynmsg {
namespace {

bool IsSameFile(const std::string& path, int descriptor) {
  struct stat path_state = {};
  struct stat descriptor_state = {};
  return stat(path.c_str(), &path_state) == 0 &&
         fstat(descriptor, &descriptor_state) == 0 &&
         path_state.st_dev == descriptor_state.st_dev &&
         path_state.st_ino == descriptor_state.st_ino;
}

absl::StatusOr<internal::OwnedFd> OpenAndLock(
    const std::string& path, const std::function<bool()>& should_cancel) {
  // OverwriteGuard would take a writable descriptor for another writer's, so
  // O_RDWR is only a fallback for NFS, which requires it for LOCK_EX.
  int access_mode = O_RDONLY;
  struct stat path_state = {};
  while (stat(path.c_str(), &path_state) == 0 && S_ISREG(path_state.st_mode)) {
    internal::OwnedFd file = internal::OpenFd(path, access_mode);
    if (!file.is_open()) return internal::MakeSystemError("open");
    const auto lock = [&] {
      return flock(file.get(), LOCK_EX | (should_cancel ? LOCK_NB : 0));
    };
    if (internal::RetryInterruptedCall(lock) == 0) {
      if (IsSameFile(path, file.get())) return file;
    } else if (errno == EWOULDBLOCK) {
      ABSL_RETURN_IF_ERROR(internal::CheckNotCancelled(should_cancel));
      absl::SleepFor(absl::Milliseconds(internal::kCancellationIntervalMs));
    } else if (errno == EBADF && access_mode == O_RDONLY) {
      access_mode = O_RDWR;
    } else {
      return internal::MakeSystemError("lock");
    }
  }
  return internal::OwnedFd();
}

}  // namespace

absl::StatusOr<FileLock> FileLock::Acquire(
    const std::string& path, const std::function<bool()>& should_cancel) {
  absl::StatusOr<internal::OwnedFd> file = OpenAndLock(path, should_cancel);
  if (!file.ok()) {
    return internal::AnnotateFileError(path, file.status());
  }
  return FileLock(*std::move(file));
}

FileLock::FileLock(internal::OwnedFd file)
    : file_(std::make_unique<internal::OwnedFd>(std::move(file))) {}
FileLock::FileLock(FileLock&&) noexcept = default;
FileLock& FileLock::operator=(FileLock&&) noexcept = default;
FileLock::~FileLock() = default;

}  // namespace dynmsg
