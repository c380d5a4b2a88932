#include "dynmsg/io/internal/files/atomic_file_writer.h"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/status.h"
#include "dynmsg/io/internal/files/posix.h"
#include "dynmsg/io/internal/files/signal_registry.h"

namespace dynmsg::internal {
namespace {

// These hold access control lists and security labels. Attributes that the user
// may not set are skipped.
void CopyExtendedAttributes(const char* from, int to) {
  // An ACL inherited from the directory could grant access that the target
  // lacks.
  fremovexattr(to, "system.posix_acl_access");
  std::string names(XATTR_LIST_MAX, '\0');
  const ssize_t names_size = listxattr(from, names.data(), names.size());
  if (names_size <= 0) return;
  names.resize(names_size);
  std::string value(XATTR_SIZE_MAX, '\0');
  for (const absl::string_view name :
       absl::StrSplit(names, '\0', absl::SkipEmpty())) {
    const ssize_t size =
        getxattr(from, name.data(), value.data(), value.size());
    if (size >= 0) fsetxattr(to, name.data(), value.data(), size, 0);
  }
}

}  // namespace

absl::StatusOr<std::unique_ptr<AtomicFileWriter>> AtomicFileWriter::Create(
    const std::filesystem::path& target, bool allows_writer_of_empty_file) {
  // Content that replaces a file is private until it has that file's mode.
  const int permissions = access(target.c_str(), F_OK) == 0 ? 0600 : 0666;
  std::unique_ptr<AtomicFileWriter> writer(
      new AtomicFileWriter(target, allows_writer_of_empty_file));
  ABSL_RETURN_IF_ERROR(writer->VerifyTarget());
  writer->file_ =
      OpenFd(target.parent_path(), O_TMPFILE | O_WRONLY, permissions);
  if (writer->file_.is_open() &&
      access(writer->GetDescriptorPath().c_str(), F_OK) == 0) {
    return writer;
  }
  const auto create = [&](const std::string& name) {
    writer->file_ = OpenFd(name, O_CREAT | O_EXCL | O_WRONLY, permissions);
    return writer->file_.is_open();
  };
  if (!writer->AssignTemporaryName(create)) {
    return MakeSystemError("create a temporary file in its directory");
  }
  return writer;
}

AtomicFileWriter::~AtomicFileWriter() {
  if (!name_.empty()) unlink(name_.c_str());
}

absl::Status AtomicFileWriter::Sync() {
  ABSL_RETURN_IF_ERROR(CopyAttributes());
  return fsync(descriptor()) == 0 ? absl::OkStatus() : MakeSystemError("write");
}

absl::Status AtomicFileWriter::Close() {
  const auto link = [&](const std::string& name) {
    return linkat(AT_FDCWD, GetDescriptorPath().c_str(), AT_FDCWD, name.c_str(),
                  AT_SYMLINK_FOLLOW) == 0;
  };
  if (name_.empty() && !AssignTemporaryName(link)) {
    return MakeSystemError("create a temporary file in its directory");
  }
  file_ = OwnedFd();
  return absl::OkStatus();
}

absl::Status AtomicFileWriter::Commit() {
  ABSL_RETURN_IF_ERROR(VerifyTarget());
  if (std::rename(name_.c_str(), target_.c_str()) != 0) {
    return MakeSystemError("rename the temporary file");
  }
  name_.clear();
  name_registration_.reset();
  // The file is replaced by now, so a failure here is ignored.
  const OwnedFd directory =
      OpenFd(target_.parent_path(), O_RDONLY | O_DIRECTORY);
  if (directory.is_open()) fsync(directory.get());
  return absl::OkStatus();
}

bool AtomicFileWriter::AssignTemporaryName(
    absl::FunctionRef<bool(const std::string& name)> create) {
  static std::atomic<uint64_t> counter = 0;
  do {
    std::string name = target_.parent_path() /
                       absl::StrCat(".dynmsg-", getpid(), "-", ++counter);
    name_registration_ = RegisterTemporaryFile(name);
    if (create(name)) {
      name_ = std::move(name);
      return true;
    }
    name_registration_.reset();
  } while (errno == EEXIST);
  return false;
}

std::string AtomicFileWriter::GetDescriptorPath() const {
  return absl::StrCat("/proc/self/fd/", descriptor());
}

absl::Status AtomicFileWriter::CopyAttributes() const {
  struct stat target_state = {};
  if (stat(target_.c_str(), &target_state) != 0) return absl::OkStatus();
  mode_t mode = target_state.st_mode & ALLPERMS;
  // Permissions of the old owner or group are not granted to a different one.
  if (fchown(descriptor(), target_state.st_uid, -1) != 0) mode &= ~S_ISUID;
  if (fchown(descriptor(), -1, target_state.st_gid) != 0) {
    mode &= ~(S_ISGID | S_IRWXG) | (mode & S_IRWXO) << 3;
  }
  CopyExtendedAttributes(target_.c_str(), descriptor());
  // EPERM and ENOTSUP come from file systems that have no permissions.
  if (fchmod(descriptor(), mode) != 0 && errno != EPERM && errno != ENOTSUP) {
    return MakeSystemError("keep the permissions");
  }
  return absl::OkStatus();
}

}  // namespace dynmsg::internal
