#include "dynmsg/file/type_resolver.h"

#include <filesystem>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/synchronization/mutex.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/status.h"
#include "dynmsg/format/document.h"
#include "dynmsg/load/load.h"
#include "dynmsg/schema/schema.h"

namespace dynmsg {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> ListHeaderDirectories(const std::string& path,
                                            const LoadOptions& options) {
  std::error_code ignored;
  std::vector<fs::path> directories = {fs::path(path).parent_path()};
  directories.insert(directories.end(), options.import_paths.begin(),
                     options.import_paths.end());
  directories.emplace_back();
  // Headers usually give a path from the root of a repository.
  for (fs::path ancestor =
           fs::absolute(path.empty() ? "-" : path, ignored).lexically_normal();
       ancestor.has_relative_path();) {
    ancestor = ancestor.parent_path();
    directories.push_back(ancestor);
  }
  return directories;
}

absl::StatusOr<std::vector<std::string>> FindHeaderFiles(
    const std::string& path, const TextHeader& header,
    const LoadOptions& options) {
  const std::vector<fs::path> directories =
      ListHeaderDirectories(path, options);
  std::vector<std::string> names = header.imports;
  names.insert(names.begin(), header.proto_file);
  for (std::string& name : names) {
    const auto directory =
        absl::c_find_if(directories, [&](const fs::path& candidate) {
          std::error_code ignored;
          return fs::is_regular_file(candidate / name, ignored);
        });
    if (directory == directories.end()) {
      return AttachErrorReason(absl::NotFoundError(absl::StrCat(
                                   "its header names ", QuoteForError(name),
                                   ", which is not found")),
                               ErrorReason::kImportPathRequired);
    }
    name = *directory / name;
  }
  return names;
}

}  // namespace

struct TypeResolver::State {
  const std::vector<std::string>& schema_paths() const {
    return options.schema_paths.empty() ? options.default_schema_paths
                                        : options.schema_paths;
  }

  TypeResolverOptions options;
  std::optional<Type> type;

  absl::Mutex mutex;
  std::map<std::vector<std::string>, Schema> schemas;  // Guarded by `mutex`.
};

TypeResolver::TypeResolver(TypeResolverOptions options)
    : state_(std::make_shared<State>()) {
  state_->options = std::move(options);
}

TypeResolver::TypeResolver(const Type& type)
    : state_(std::make_shared<State>()) {
  state_->options.type_name = type.full_name();
  state_->type = type;
  state_->schemas.emplace(state_->schema_paths(), type.schema());
}

const std::string& TypeResolver::type_name() const {
  return state_->options.type_name;
}

bool TypeResolver::has_schema() const {
  return state_->type || !state_->schema_paths().empty();
}

absl::StatusOr<Schema> TypeResolver::GetSchema() const {
  return LoadCachedSchema(state_->schema_paths());
}

absl::StatusOr<Type> TypeResolver::FindType(absl::string_view name) const {
  ABSL_ASSIGN_OR_RETURN(const Schema schema, GetSchema());
  absl::StatusOr<Type> type = schema.FindType(name);
  if (!absl::IsNotFound(type.status())) return type;
  if (schema.FindEnum(name).ok()) {
    return AppendHint(type.status(), "that is the name of an enum");
  }
  if (has_schema()) return type;
  return AttachErrorReason(absl::NotFoundError(absl::StrCat(
                               "no schema for the type ", QuoteForError(name))),
                           ErrorReason::kSchemaRequired);
}

absl::StatusOr<std::optional<Type>> TypeResolver::GetFixedType() const {
  if (state_->type || type_name().empty() || !has_schema()) return state_->type;
  return FindType(type_name());
}

absl::StatusOr<std::optional<Type>> TypeResolver::ResolveType(
    const std::string& path, const TextHeader& header) const {
  ABSL_ASSIGN_OR_RETURN(std::optional<Type> fixed_type, GetFixedType());
  const std::string& name =
      type_name().empty() ? header.proto_message : type_name();
  if (fixed_type || name.empty()) return fixed_type;
  if (!state_->options.schema_paths.empty() || header.proto_file.empty()) {
    return FindType(name);
  }
  const absl::StatusOr<std::vector<std::string>> paths =
      FindHeaderFiles(path, header, state_->options.load);
  if (!paths.ok()) {
    // The default schema or the well-known types may still declare it.
    const absl::StatusOr<Type> type = FindType(name);
    if (absl::IsNotFound(type.status())) return paths.status();
    return type;
  }
  ABSL_ASSIGN_OR_RETURN(const Schema schema, LoadCachedSchema(*paths));
  return schema.FindType(name);
}

absl::StatusOr<Type> TypeResolver::GetEmptyType() const {
  return Schema::WellKnown({.max_depth = state_->options.load.max_depth})
      .FindType("google.protobuf.Empty");
}

std::vector<std::string> TypeResolver::ListSchemaFiles() const {
  std::vector<std::string> files = state_->schema_paths();
  const absl::MutexLock lock(state_->mutex);
  for (const auto& [paths, schema] : state_->schemas) {
    absl::c_copy(schema.source_paths(), std::back_inserter(files));
  }
  return files;
}

absl::StatusOr<Schema> TypeResolver::LoadCachedSchema(
    const std::vector<std::string>& paths) const {
  const absl::MutexLock lock(state_->mutex);
  auto entry = state_->schemas.find(paths);
  if (entry == state_->schemas.end()) {
    ABSL_ASSIGN_OR_RETURN(Schema schema,
                          LoadSchema(paths, state_->options.load));
    entry = state_->schemas.emplace(paths, std::move(schema)).first;
  }
  return entry->second;
}

}  // namespace dynmsg
