// Reads and decompresses a schema's files, with a limit on their total size.

#ifndef DYNMSG_LOAD_INTERNAL_SCHEMA_READER_H_
#define DYNMSG_LOAD_INTERNAL_SCHEMA_READER_H_

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/io/input.h"

namespace dynmsg::internal {

bool HasProtoExtension(absl::string_view name);

// Returns the .proto files and descriptor sets below `directory`, sorted. Skips
// hidden entries and symbolic links to directories.
absl::StatusOr<std::vector<std::filesystem::path>> ListSchemaFiles(
    const std::filesystem::path& directory);

class SchemaReader {
 public:
  absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path);
  absl::StatusOr<std::string> ReadBytes(absl::string_view bytes,
                                        absl::string_view name);

  // The absolute path of each file that has been read.
  const std::vector<std::string>& paths() const { return paths_; }

 private:
  absl::StatusOr<std::string> ReadAll(absl::StatusOr<Input> opened_input);

  std::vector<std::string> paths_;
  size_t remaining_bytes_ = kMaxSchemaBytes;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_LOAD_INTERNAL_SCHEMA_READER_H_
