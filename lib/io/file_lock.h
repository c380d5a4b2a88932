// Serializes the programs that edit one file, so that no update is lost.

#ifndef DYNMSG_IO_FILE_LOCK_H_
#define DYNMSG_IO_FILE_LOCK_H_

#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"

namespace dynmsg {
namespace internal {
class OwnedFd;
}  // namespace internal

// An advisory lock (flock), held until it is destroyed or the process ends.
// Acquire it before Input::Open and keep it until after Output::Finish.
class FileLock {
 public:
  // Blocks until it has locked the file that `path` names at that time, since
  // the previous holder may have replaced it. A path that is missing or not a
  // regular file needs no lock, and succeeds. `should_cancel` is as in
  // InputOptions.
  static absl::StatusOr<FileLock> Acquire(
      const std::string& path,
      const std::function<bool()>& should_cancel = nullptr);

  FileLock(FileLock&&) noexcept;
  FileLock& operator=(FileLock&&) noexcept;
  ~FileLock();

 private:
  explicit FileLock(internal::OwnedFd file);

  std::unique_ptr<internal::OwnedFd> file_;
};

}  // namespace dynmsg

#endif  // DYNMSG_IO_FILE_LOCK_H_
