// Replaces a file atomically.

#ifndef DYNMSG_IO_INTERNAL_FILES_ATOMIC_FILE_WRITER_H_
#define DYNMSG_IO_INTERNAL_FILES_ATOMIC_FILE_WRITER_H_

#include <filesystem>
#include <memory>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "dynmsg/io/internal/files/overwrite_guard.h"
#include "dynmsg/io/internal/files/posix.h"
#include "dynmsg/io/internal/files/signal_registry.h"

namespace dynmsg::internal {

// A temporary file in the directory of `target`. With O_TMPFILE it is anonymous
// until it is complete, so that even SIGKILL leaks no file.
class AtomicFileWriter {
 public:
  // `target` is an absolute path, of a regular file or a nonexistent one.
  // `allows_writer_of_empty_file` is that of OverwriteGuard.
  static absl::StatusOr<std::unique_ptr<AtomicFileWriter>> Create(
      const std::filesystem::path& target, bool allows_writer_of_empty_file);

  // Removes the new file unless it was committed.
  ~AtomicFileWriter();

  int descriptor() const { return file_.get(); }

  // The steps of a replacement, in order. Only the last changes the target.
  // Gives the new file the target's attributes, and makes it durable.
  absl::Status Sync();
  // Gives it a temporary name and closes it. A second call does nothing.
  absl::Status Close();
  absl::Status VerifyTarget() const { return guard_.CheckUnmodified(); }
  // Verifies the target again, and renames the new file to it.
  absl::Status Commit();

 private:
  AtomicFileWriter(const std::filesystem::path& target,
                   bool allows_writer_of_empty_file)
      : target_(target), guard_(target, allows_writer_of_empty_file) {}

  // Calls `create` with unused names until it succeeds, or fails without
  // EEXIST.
  bool AssignTemporaryName(
      absl::FunctionRef<bool(const std::string& name)> create);
  std::string GetDescriptorPath() const;
  absl::Status CopyAttributes() const;

  std::filesystem::path target_;
  OverwriteGuard guard_;
  OwnedFd file_;
  std::string name_;  // Empty while the file is anonymous.
  SignalRegistration name_registration_;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_IO_INTERNAL_FILES_ATOMIC_FILE_WRITER_H_
