// Validates and sorts the import graph of a schema's source and compiled files.

#ifndef DYNMSG_LOAD_INTERNAL_IMPORTS_H_
#define DYNMSG_LOAD_INTERNAL_IMPORTS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/load/internal/location.h"

namespace dynmsg::internal {

struct FileImport {
  std::string name;
  bool is_optional = false;  // The file can be built without it.
};

// The metadata of a file that is available before it is built.
struct FileHeader {
  std::string name;
  SchemaLocation location;
  std::vector<FileImport> imports;
  int64_t message_count = 0;
  // Building it parses text-format option values, which may use imported types.
  bool has_aggregate_options = false;
};

// Returns the file with `name`, or null.
using FileLookup = absl::FunctionRef<const FileHeader*(absl::string_view name)>;

// Returns `roots` and their transitive imports in dependency order. Fails on a
// missing import, a cycle, or a chain that exceeds the recursion limits.
absl::StatusOr<std::vector<const FileHeader*>> SortByImports(
    absl::Span<const FileHeader* const> roots, FileLookup find_file);

absl::Status MakeMissingImportError(const SchemaLocation& location,
                                    absl::string_view import);

}  // namespace dynmsg::internal

#endif  // DYNMSG_LOAD_INTERNAL_IMPORTS_H_
