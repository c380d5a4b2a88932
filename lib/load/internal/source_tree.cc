#include "dynmsg/load/internal/source_tree.h"

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <iterator>
#include <memory>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/status.h"
#include "dynmsg/load/internal/builtin.h"
#include "dynmsg/load/internal/encoded_file.h"
#include "dynmsg/load/internal/imports.h"
#include "dynmsg/load/internal/location.h"
#include "dynmsg/load/internal/schema_reader.h"
#include "dynmsg/load/internal/source_file.h"
#include "dynmsg/load/load.h"

namespace dynmsg::internal {
namespace {

namespace fs = std::filesystem;

fs::path MakeAbsolutePath(const fs::path& path) {
  std::error_code error;
  return fs::absolute(path, error).lexically_normal();
}

fs::path MakeRelativePath(const fs::path& directory, const fs::path& file) {
  return MakeAbsolutePath(file).lexically_relative(MakeAbsolutePath(directory));
}

// As in protoc, an import path must not escape its root directory.
bool IsContainedPath(const fs::path& path) {
  return !path.empty() && path.is_relative() &&
         std::find(path.begin(), path.end(), "..") == path.end() &&
         !absl::StrContains(path.native(), '\0');
}

// Returns the ancestor directories of `file`, nearest first.
std::vector<fs::path> ListAncestorDirectories(const fs::path& file) {
  std::vector<fs::path> directories;
  if (file.empty()) return directories;
  fs::path directory = file.parent_path();
  for (fs::path ancestor = MakeAbsolutePath(file); ancestor.has_relative_path();
       ancestor = ancestor.parent_path()) {
    directories.push_back(directory.empty() ? "." : directory);
    directory = (directories.back() / "..").lexically_normal();
  }
  return directories;
}

const EncodedFile* FindMatchingBuiltinFile(const fs::path& path,
                                           absl::string_view package) {
  for (const EncodedFile& builtin : GetBuiltinFiles()) {
    if (builtin.package == package &&
        fs::path(builtin.name).filename() == path.filename()) {
      return &builtin;
    }
  }
  return nullptr;
}

}  // namespace

SourceTree::SourceTree(const LoadOptions& options, SchemaReader& reader)
    : reader_(reader),
      keep_comments_(options.keep_comments),
      import_paths_(options.import_paths.begin(), options.import_paths.end()) {}

void SourceTree::AddDirectory(const fs::path& directory) {
  directories_.push_back(directory);
}

absl::Status SourceTree::AddFile(const fs::path& path, absl::string_view text) {
  ABSL_ASSIGN_OR_RETURN(SourceEntry * source, ParseSource(path, text));
  const std::string absolute = MakeAbsolutePath(path);
  sources_by_path_[absolute] = source;
  for (size_t slash = absolute.find('/'); slash != std::string::npos;
       slash = absolute.find('/', slash + 1)) {
    const auto entry =
        sources_by_path_suffix_.emplace(absolute.substr(slash + 1), source)
            .first;
    if (entry->second != source) entry->second = nullptr;
  }
  return absl::OkStatus();
}

absl::Status SourceTree::AddMemoryFile(const std::string& name,
                                       absl::string_view text) {
  ABSL_ASSIGN_OR_RETURN(SourceEntry * source, ParseSource(name, text));
  source->path.clear();
  if (in_memory_sources_.emplace(name, source).first->second != source) {
    return SchemaLocation{.file = name}.Annotate(
        absl::InvalidArgumentError("two different files have this name"),
        ErrorReason::kUnspecified);
  }
  AssignName(*source, name);
  return absl::OkStatus();
}

absl::StatusOr<SourceTree::SourceEntry*> SourceTree::ParseSource(
    const fs::path& path,

    absl::string_view text) {
  if (const auto copy = sources_by_content_.find(text);
      copy != sources_by_content_.end()) {
    return copy->second;
  }
  ABSL_ASSIGN_OR_RETURN(
      auto file, SourceFile::Parse(text, {.file = path}, keep_comments_));
  SourceEntry& source = sources_.emplace_back(std::move(file), path);
  if (const auto* builtin =
          FindMatchingBuiltinFile(path, source.file->package())) {
    source.file->name = builtin->name;
    source.is_builtin = true;
  }
  return sources_by_content_[text] = &source;
}

absl::StatusOr<SourceTree::SourceEntry*> SourceTree::OpenSource(
    const fs::path& path) {
  const auto [entry, is_new] =
      sources_by_path_.emplace(MakeAbsolutePath(path), nullptr);
  if (std::error_code error; is_new && fs::is_regular_file(path, error)) {
    ABSL_ASSIGN_OR_RETURN(const std::string text, reader_.ReadFile(path));
    const fs::path display_path = path.lexically_normal();
    ABSL_ASSIGN_OR_RETURN(entry->second, ParseSource(display_path, text));
  }
  return entry->second;
}

// Precedence: explicitly named directories, then files of descriptor sets, then
// inferred directories.
absl::StatusOr<SourceTree::SourceEntry*> SourceTree::FindImportedSource(
    const std::string& import, SourceEntry* importer) {
  if (const auto found = in_memory_sources_.find(import);
      found != in_memory_sources_.end()) {
    return found->second;
  }
  if (!IsContainedPath(import)) return nullptr;
  const bool in_set = packages_in_sets_.contains(import);
  const std::vector<fs::path> inferred_roots =
      importer == nullptr || in_set ? std::vector<fs::path>()
                                    : ListAncestorDirectories(importer->path);
  // Several roots may contain this name; prefer those that contain the
  // importer.
  std::vector<fs::path> directories = directories_;
  if (importer != nullptr && directories.size() > 1) {
    std::ranges::stable_partition(directories, [&](const fs::path& directory) {
      return IsContainedPath(MakeRelativePath(directory, importer->path));
    });
  }
  for (const auto* roots : {&std::as_const(import_paths_),
                            &std::as_const(directories), &inferred_roots}) {
    for (const fs::path& root : *roots) {
      ABSL_ASSIGN_OR_RETURN(SourceEntry * source, OpenSource(root / import));
      if (source == nullptr) continue;
      if (importer != nullptr && importer->root.empty()) importer->root = root;
      return source;
    }
  }
  const auto added = sources_by_path_suffix_.find(import);
  return in_set || added == sources_by_path_suffix_.end() ? nullptr
                                                          : added->second;
}

absl::Status SourceTree::ResolveImports(SourceEntry& source) {
  for (FileImport& import : source.file->imports) {
    if (FindBuiltinFile(import.name) != nullptr) continue;
    ABSL_ASSIGN_OR_RETURN(SourceEntry * found,
                          FindImportedSource(import.name, &source));
    if (found != nullptr) {
      AssignName(*found, import.name);
      import.name = found->file->name;
    } else if (!packages_in_sets_.contains(import.name)) {
      return MakeMissingImportError(source.file->LocateImport(import.name),
                                    import.name);
    }
  }
  return absl::OkStatus();
}

// An added file takes the name of a descriptor set's file if its path suffix
// and package match.
void SourceTree::RegisterSetFiles(absl::Span<const EncodedFile> sets) {
  for (const EncodedFile& file : sets) {
    packages_in_sets_.emplace(file.name, file.package);
    const auto added = sources_by_path_suffix_.find(file.name);
    if (added != sources_by_path_suffix_.end() && added->second != nullptr &&
        added->second->file->package() == file.package) {
      AssignName(*added->second, file.name);
    }
  }
}

// FileIndex::Merge reports the imports that remain unresolved.
absl::Status SourceTree::ResolveSetImports(std::vector<EncodedFile>& sets) {
  std::vector<EncodedFile> forwarders;
  for (const EncodedFile& file : sets) {
    for (const FileImport& import : file.imports) {
      if (packages_in_sets_.contains(import.name) ||
          FindBuiltinFile(import.name) != nullptr) {
        continue;
      }
      ABSL_ASSIGN_OR_RETURN(SourceEntry * found,
                            FindImportedSource(import.name, nullptr));
      if (found == nullptr) continue;
      AssignName(*found, import.name);
      if (found->file->name == import.name) continue;
      used_names_.insert(import.name);
      ABSL_ASSIGN_OR_RETURN(
          forwarders.emplace_back(),
          MakeForwardingFile({import.name, found->file->location, {}},
                             found->file->name));
    }
  }
  std::ranges::move(forwarders, std::back_inserter(sets));
  return absl::OkStatus();
}

// A file keeps the first name that it gets. It may share that name with a file
// of a descriptor set only if their packages are equal.
void SourceTree::AssignName(SourceEntry& source,
                            const std::string& preferred_name) {
  const auto is_available = [&](const std::string& name) {
    const auto in_set = packages_in_sets_.find(name);
    return !used_names_.contains(name) && FindBuiltinFile(name) == nullptr &&
           (in_set == packages_in_sets_.end() ||
            in_set->second == source.file->package());
  };
  if (!source.file->name.empty()) return;
  std::string name = preferred_name;
  if (!is_available(name) && !source.path.empty()) name = source.path;
  while (!is_available(name)) name.insert(0, "./");
  used_names_.insert(name);
  source.file->name = std::move(name);
}

std::string SourceTree::ChooseNameForUnimportedFile(
    const SourceEntry& source) const {
  std::vector<fs::path> roots = import_paths_;
  if (!source.root.empty()) roots.push_back(source.root);
  roots.insert(roots.end(), directories_.begin(), directories_.end());
  for (const fs::path& root : roots) {
    const fs::path name = MakeRelativePath(root, source.path);
    if (IsContainedPath(name)) return name;
  }
  return source.path.filename();
}

absl::StatusOr<std::vector<EncodedFile>> SourceTree::Compile(
    std::vector<EncodedFile> sets) {
  RegisterSetFiles(sets);
  ABSL_RETURN_IF_ERROR(ResolveSetImports(sets));
  // Resolving imports appends to `sources_`.
  for (size_t i = 0; i < sources_.size(); ++i) {
    if (!sources_[i].is_builtin) {
      ABSL_RETURN_IF_ERROR(ResolveImports(sources_[i]));
    }
  }
  std::vector<std::unique_ptr<SourceFile>> source_files;
  for (SourceEntry& source : sources_) {
    if (source.file->name.empty()) {
      AssignName(source, ChooseNameForUnimportedFile(source));
    }
    if (!source.is_builtin) source_files.push_back(std::move(source.file));
  }
  ABSL_ASSIGN_OR_RETURN(std::vector<EncodedFile> compiled,
                        CompileSources(source_files, sets));
  std::ranges::move(compiled, std::back_inserter(sets));
  return sets;
}

}  // namespace dynmsg::internal
