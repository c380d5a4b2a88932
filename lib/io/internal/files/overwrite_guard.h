// Prevents the replacement of a file from discarding another writer's data.

#ifndef DYNMSG_IO_INTERNAL_FILES_OVERWRITE_GUARD_H_
#define DYNMSG_IO_INTERNAL_FILES_OVERWRITE_GUARD_H_

#include <sys/stat.h>

#include <optional>
#include <string>

#include "absl/status/status.h"

namespace dynmsg::internal {

class OverwriteGuard {
 public:
  // Records the state of `path`, which may be absent. With
  // `allows_writer_of_empty_file`, an empty file may be open for writing, as
  // the result of mkstemp is.
  OverwriteGuard(std::string path, bool allows_writer_of_empty_file);

  // Fails with kConcurrentModification if the file has been created, changed,
  // replaced or removed since, or if it is open for writing and Linux reports
  // that.
  absl::Status CheckUnmodified() const;

 private:
  std::string path_;
  bool allows_open_empty_;
  std::optional<struct stat> initial_state_;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_IO_INTERNAL_FILES_OVERWRITE_GUARD_H_
