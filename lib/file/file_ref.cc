#include "dynmsg/file/file_ref.h"

#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <string>
#include <system_error>

#include "absl/algorithm/container.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/base/status.h"
#include "dynmsg/io/input.h"
#include "dynmsg/io/output.h"

namespace dynmsg {

FileSource FileSource::FromDescriptor(int descriptor, absl::string_view name) {
  FileSource source;
  source.name_ = name;
  source.descriptor_ = descriptor;
  return source;
}

FileSource FileSource::FromBytes(absl::string_view bytes,
                                 absl::string_view name) {
  FileSource source;
  source.name_ = name;
  source.bytes_ = bytes;
  return source;
}

absl::StatusOr<Input> FileSource::Open(const InputOptions& options) const {
  if (descriptor_) return Input::FromDescriptor(*descriptor_, name_, options);
  if (bytes_) return Input::FromBytes(*bytes_, name_, options);
  return Input::Open(path_, options);
}

absl::StatusOr<std::string> FileSource::ReadStoredBytes() const {
  ABSL_ASSIGN_OR_RETURN(Input input, Open({.compression = Compression::kNone,
                                           .use_mmap = false}));
  ABSL_ASSIGN_OR_RETURN(const absl::string_view content, input.ReadAll());
  ABSL_RETURN_IF_ERROR(input.CheckNotTruncated());
  return std::string(content);
}

bool FileSource::IsRegularFile() const {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path_, ignored);
}

bool FileSource::IsSameFile(const std::string& path) const {
  struct stat own = {};
  struct stat other = {};
  const int result =
      descriptor_ ? fstat(*descriptor_, &own) : stat(path_.c_str(), &own);
  return result == 0 && S_ISREG(own.st_mode) &&
         stat(path.c_str(), &other) == 0 && own.st_dev == other.st_dev &&
         own.st_ino == other.st_ino;
}

FileTarget FileTarget::FromDescriptor(int descriptor, absl::string_view name) {
  FileTarget target;
  target.name_ = name;
  target.descriptor_ = descriptor;
  return target;
}

bool FileTarget::IsRegularOrAbsent() const {
  return !descriptor_ && Output::WouldReplaceFile(path_);
}

bool FileTarget::IsTerminal() const {
  return descriptor_ && isatty(*descriptor_) == 1;
}

bool FileTarget::ReplacesAnyOf(absl::Span<const FileSource> sources) const {
  return IsRegularOrAbsent() &&
         absl::c_any_of(sources, [&](const FileSource& source) {
           return source.IsSameFile(path_);
         });
}

}  // namespace dynmsg
