// What the file functions read from and write to.

#ifndef DYNMSG_FILE_FILE_REF_H_
#define DYNMSG_FILE_FILE_REF_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/io/input.h"

namespace dynmsg {

// A path, an open descriptor or bytes in memory. A path converts implicitly.
class FileSource {
 public:
  // NOLINTBEGIN(google-explicit-constructor): a path is the usual argument.
  FileSource(const std::string& path) : name_(path), path_(path) {}
  FileSource(const char* path) : FileSource(std::string(path)) {}
  // NOLINTEND(google-explicit-constructor)

  // `name` appears in errors. The descriptor stays open, and `bytes` must
  // outlive every use of the result.
  static FileSource FromDescriptor(int descriptor, absl::string_view name);
  static FileSource FromBytes(absl::string_view bytes, absl::string_view name);

  const std::string& name() const { return name_; }
  const std::string& path() const { return path_; }  // Empty if it has none.

  absl::StatusOr<Input> Open(const InputOptions& options = {}) const;

  // A copy of the whole content as it is stored, without decompression.
  absl::StatusOr<std::string> ReadStoredBytes() const;

  // Whether it is a path to a regular file, which can be read twice.
  bool IsRegularFile() const;

  // Whether it is the regular file at `path`, by any name or descriptor.
  bool IsSameFile(const std::string& path) const;

 private:
  FileSource() = default;

  std::string name_;
  std::string path_;
  std::optional<int> descriptor_;
  std::optional<absl::string_view> bytes_;
};

// A path, which is replaced atomically, or an open descriptor such as standard
// output. A path converts implicitly.
class FileTarget {
 public:
  // NOLINTBEGIN(google-explicit-constructor): a path is the usual argument.
  FileTarget(const std::string& path) : name_(path), path_(path) {}
  FileTarget(const char* path) : FileTarget(std::string(path)) {}
  // NOLINTEND(google-explicit-constructor)

  // `name` appears in errors. The descriptor stays open.
  static FileTarget FromDescriptor(int descriptor, absl::string_view name);

  const std::string& name() const { return name_; }
  const std::string& path() const { return path_; }  // Empty for a descriptor.
  std::optional<int> descriptor() const { return descriptor_; }

  // Whether it is a path to a regular file, or to none yet.
  bool IsRegularOrAbsent() const;
  bool IsTerminal() const;

  // Whether writing it would replace one of `sources`.
  bool ReplacesAnyOf(absl::Span<const FileSource> sources) const;

 private:
  FileTarget() = default;

  std::string name_;
  std::string path_;
  std::optional<int> descriptor_;
};

}  // namespace dynmsg

#endif  // DYNMSG_FILE_FILE_REF_H_
