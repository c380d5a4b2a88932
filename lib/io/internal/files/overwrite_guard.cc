#include "dynmsg/io/internal/files/overwrite_guard.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include <cerrno>
#include <csignal>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/status.h"
#include "dynmsg/io/internal/files/posix.h"

namespace dynmsg::internal {
namespace {

std::optional<struct stat> ReadFileState(const std::string& path) {
  struct stat state = {};
  if (stat(path.c_str(), &state) != 0) return std::nullopt;
  return state;
}

bool AreTimesEqual(const timespec& a, const timespec& b) {
  return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

// Describes the modification, or returns an empty string if there is none.
absl::string_view DescribeChange(const std::optional<struct stat>& before,
                                 const std::optional<struct stat>& after) {
  if (!before) return after ? "created" : "";
  if (!after) return "removed";
  if (before->st_dev != after->st_dev || before->st_ino != after->st_ino) {
    return "replaced";
  }
  if (after->st_size > before->st_size) return "appended to";
  // Replacing one of several hard links changes the ctime of the others.
  const bool is_unchanged =
      before->st_size == after->st_size &&
      AreTimesEqual(before->st_mtim, after->st_mtim) &&
      (before->st_nlink > 1 || AreTimesEqual(before->st_ctim, after->st_ctim));
  return is_unchanged ? "" : "changed";
}

// Network file systems refuse a lease unless the server has delegated the file.
bool IsNetworkFile(int descriptor) {
  constexpr uint32_t kNetworkFileSystems[] = {
      NFS_SUPER_MAGIC, 0xFF534D42 /* CIFS */, 0xFE534D42 /* SMB2 */};
  struct statfs file_system = {};
  return fstatfs(descriptor, &file_system) == 0 &&
         absl::c_linear_search(kNetworkFileSystems,
                               static_cast<uint32_t>(file_system.f_type));
}

// Linux grants a read lease only on a file that nobody has open for writing.
// Only the file's owner and root may ask for one.
bool IsOpenForWriting(const std::string& path) {
  const OwnedFd file = OpenFd(path, O_RDONLY | O_NONBLOCK);
  // A lease that is broken raises SIGIO, which would end the process. SIGURG is
  // ignored by default.
  if (!file.is_open() || IsNetworkFile(file.get()) ||
      fcntl(file.get(), F_SETSIG, SIGURG) != 0) {
    return false;
  }
  if (fcntl(file.get(), F_SETLEASE, F_RDLCK) != 0) return errno == EAGAIN;
  fcntl(file.get(), F_SETLEASE, F_UNLCK);
  return false;
}

absl::Status MakeConflictError(absl::string_view cause) {
  return AttachErrorReason(
      absl::AbortedError(absl::StrCat(
          cause, "; it is not replaced, since that would lose data")),
      ErrorReason::kConcurrentModification);
}

}  // namespace

OverwriteGuard::OverwriteGuard(std::string path,
                               bool allows_writer_of_empty_file)
    : path_(std::move(path)),
      allows_open_empty_(allows_writer_of_empty_file),
      initial_state_(ReadFileState(path_)) {}

absl::Status OverwriteGuard::CheckUnmodified() const {
  // The lease comes first: a writer that has closed the file by then has also
  // changed its state.
  const bool is_open = initial_state_ &&
                       (initial_state_->st_size > 0 || !allows_open_empty_) &&
                       IsOpenForWriting(path_);
  const absl::string_view change =
      DescribeChange(initial_state_, ReadFileState(path_));
  if (!change.empty()) {
    return MakeConflictError(
        absl::StrCat("another process ", change, " the file in the meantime"));
  }
  return is_open ? MakeConflictError(
                       "another process has the file open for writing")
                 : absl::OkStatus();
}

}  // namespace dynmsg::internal
