// Loads a Schema from descriptor sets, .proto files and directories.
//
//   absl::StatusOr<Schema> schema = LoadSchema({"shop.desc", "extra.proto"});
//
// A descriptor set may be binary, JSON or text, compressed, concatenated, in
// any order and without the well-known files; a buf image is one too. A
// directory expands to every .proto file and descriptor set below it. Copies of
// a file are accepted if they differ only in comments.
//
// Loading only indexes a descriptor set. Each file is built when a lookup first
// needs it, and an error in that file is reported then.
//
// Errors name the file, and for source the line and column, in their message
// and their ErrorDetail:
//   NotFound: a path or an import (kImportPathRequired) does not exist.
//   InvalidArgument: not a schema, a syntax error, or files that conflict.
//   FailedPrecondition: a file's declarations are not valid.
//   ResourceExhausted: a limit in base/limits.h is exceeded.

#ifndef DYNMSG_LOAD_LOAD_H_
#define DYNMSG_LOAD_LOAD_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/schema/schema.h"

namespace dynmsg {

struct LoadOptions {
  // Directories to search for imports, like protoc's -I. They take precedence
  // over the directories being loaded and the ancestors of the importing file.
  std::vector<std::string> import_paths = {};

  // As in SchemaOptions.
  int max_depth = kDefaultMaxDepth;

  // Builds every file eagerly, so that no later lookup returns a build error.
  bool check_all = false;

  // Whether descriptors include their comments and source locations. Files
  // build several times faster without them.
  bool keep_comments = true;
};

// With no paths, the schema has only the well-known types.
absl::StatusOr<Schema> LoadSchema(const std::vector<std::string>& paths,
                                  const LoadOptions& options = {});

// A descriptor set in memory, in any supported format. The bytes are copied.
absl::StatusOr<Schema> ParseSchema(absl::string_view descriptor_set,
                                   const LoadOptions& options = {});

// A file in memory: source if `name` ends in ".proto", and then imported by
// that name; otherwise a descriptor set.
struct SchemaFile {
  std::string name;
  std::string content;
};

// Only `options.import_paths` is searched for imports that `files` lacks.
absl::StatusOr<Schema> ParseSchemaFiles(const std::vector<SchemaFile>& files,
                                        const LoadOptions& options = {});

}  // namespace dynmsg

#endif  // DYNMSG_LOAD_LOAD_H_
