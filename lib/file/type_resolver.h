// Decides the message type of each file: from options, or from the
// `# proto-file:` and `# proto-message:` header of a text file.

#ifndef DYNMSG_FILE_TYPE_RESOLVER_H_
#define DYNMSG_FILE_TYPE_RESOLVER_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/format/document.h"
#include "dynmsg/load/load.h"
#include "dynmsg/schema/schema.h"

namespace dynmsg {

struct TypeResolverOptions {
  // As LoadSchema takes them. They take precedence over a header's files.
  std::vector<std::string> schema_paths = {};
  // Used without `schema_paths`, unless a header alone names the schema and
  // type.
  std::vector<std::string> default_schema_paths = {};
  // A full name or a unique suffix. It takes precedence over a header's type.
  std::string type_name = {};
  // A header's files are also searched for in `load.import_paths`.
  LoadOptions load = {};
};

// Loads each schema once, when it is first needed. Copies share their schemas.
// Thread-safe.
class TypeResolver {
 public:
  explicit TypeResolver(TypeResolverOptions options = {});

  // Every file has `type`.
  TypeResolver(const Type& type);  // NOLINT(google-explicit-constructor)

  const std::string& type_name() const;

  // Whether the options give a schema.
  bool has_schema() const;

  // That schema, or else the well-known types.
  absl::StatusOr<Schema> GetSchema() const;

  // Finds a type in that schema. Without one, the error is kSchemaRequired.
  absl::StatusOr<Type> FindType(absl::string_view name) const;

  // The type of every file, if no header can change it.
  absl::StatusOr<std::optional<Type>> GetFixedType() const;

  // The type of the file at `path`, if the options or `header` name one. A
  // header's file is searched for beside `path`, in the import paths, in the
  // working directory, and then in the ancestors of `path`.
  absl::StatusOr<std::optional<Type>> ResolveType(
      const std::string& path, const TextHeader& header) const;

  // google.protobuf.Empty, in which every field is unknown.
  absl::StatusOr<Type> GetEmptyType() const;

  // The files that the options name, and all that the loaded schemas have read.
  std::vector<std::string> ListSchemaFiles() const;

 private:
  struct State;

  absl::StatusOr<Schema> LoadCachedSchema(
      const std::vector<std::string>& paths) const;

  std::shared_ptr<State> state_;
};

}  // namespace dynmsg

#endif  // DYNMSG_FILE_TYPE_RESOLVER_H_
