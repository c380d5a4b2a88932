#include "dynmsg/load/internal/schema_reader.h"

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/io/input.h"
#include "dynmsg/load/internal/location.h"

namespace dynmsg::internal {
namespace {

namespace fs = std::filesystem;

// A directory may also contain data files, so generic extensions such as ".pb"
// are excluded.
constexpr absl::string_view kDescriptorSetExtensions[] = {".desc", ".protoset",
                                                          ".fds"};

absl::StatusOr<std::string> AttachFileName(
    absl::string_view name, absl::StatusOr<std::string> content) {
  if (content.ok()) return content;
  return AttachErrorDetail(content.status(), {.file = std::string(name)});
}

bool HasDescriptorSetExtension(const fs::path& path) {
  return absl::c_linear_search(kDescriptorSetExtensions,
                               ParseFileName(path.native()).extension);
}

}  // namespace

bool HasProtoExtension(absl::string_view name) {
  return name.ends_with(".proto");
}

absl::StatusOr<std::vector<fs::path>> ListSchemaFiles(
    const fs::path& directory) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(directory, error), end;
       !error && entry != end; entry.increment(error)) {
    const fs::path& path = entry->path();
    std::error_code ignored_error;
    if (path.filename().native().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if ((HasProtoExtension(path.native()) ||
                HasDescriptorSetExtension(path)) &&
               entry->is_regular_file(ignored_error)) {
      paths.push_back(path.lexically_normal());
    }
  }
  const SchemaLocation location = {.file = directory};
  if (error) {
    return location.Annotate(
        absl::ErrnoToStatus(error.value(), "cannot list the directory"),
        ErrorReason::kUnspecified);
  }
  if (paths.empty()) {
    return location.Annotate(absl::NotFoundError(
        "the directory contains no .proto, .desc, .protoset or .fds file"));
  }
  std::ranges::sort(paths);
  return paths;
}

absl::StatusOr<std::string> SchemaReader::ReadFile(const fs::path& path) {
  std::error_code ignored;
  paths_.push_back(fs::absolute(path, ignored));
  return AttachFileName(path.native(),
                        ReadAll(Input::Open(path, {.detect_by_content = true,
                                                   .use_mmap = false})));
}

absl::StatusOr<std::string> SchemaReader::ReadBytes(absl::string_view bytes,
                                                    absl::string_view name) {
  return AttachFileName(name, ReadAll(Input::FromBytes(
                                  bytes, name, {.detect_by_content = true})));
}

// Copies the content, since the file may change during the schema's lifetime.
absl::StatusOr<std::string> SchemaReader::ReadAll(
    absl::StatusOr<Input> opened_input) {
  ABSL_ASSIGN_OR_RETURN(Input input, std::move(opened_input));
  std::string content;
  while (true) {
    ABSL_ASSIGN_OR_RETURN(const absl::string_view chunk, input.Peek(1));
    if (chunk.empty()) break;
    if (chunk.size() > remaining_bytes_) {
      return absl::ResourceExhaustedError(absl::StrCat(
          input.name(), ": the schema exceeds the schema size limit of ",
          kMaxSchemaBytes >> 20, " MiB"));
    }
    remaining_bytes_ -= chunk.size();
    content.append(chunk);
    input.Skip(chunk.size());
  }
  ABSL_RETURN_IF_ERROR(input.CheckNotTruncated());
  return content;
}

}  // namespace dynmsg::internal
