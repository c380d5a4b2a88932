// Resolves the imports of a schema's files, and assigns each .proto file a
// name.
//
// protoc needs import paths under which every file has exactly one name. Here a
// file is identified by its content instead: it gets one name, and every import
// that resolves to it is rewritten to that name.

#ifndef DYNMSG_LOAD_INTERNAL_SOURCE_TREE_H_
#define DYNMSG_LOAD_INTERNAL_SOURCE_TREE_H_

#include <deque>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/load/internal/encoded_file.h"
#include "dynmsg/load/internal/schema_reader.h"
#include "dynmsg/load/internal/source_file.h"
#include "dynmsg/load/load.h"

namespace dynmsg::internal {

class SourceTree {
 public:
  // `reader` must outlive the tree.
  SourceTree(const LoadOptions& options, SchemaReader& reader);

  // Adds `directory` to the import search path.
  void AddDirectory(const std::filesystem::path& directory);

  absl::Status AddFile(const std::filesystem::path& path,
                       absl::string_view text);
  absl::Status AddMemoryFile(const std::string& name, absl::string_view text);

  // Reads the imports of the added files and of `sets` that are not in `sets`,
  // and compiles all sources. Returns `sets` and the compiled files. Call once.
  absl::StatusOr<std::vector<EncodedFile>> Compile(
      std::vector<EncodedFile> sets);

 private:
  struct SourceEntry {
    std::unique_ptr<SourceFile> file;
    std::filesystem::path path;  // Empty for a file in memory.
    std::filesystem::path root;  // The root of its resolved imports.
    bool is_builtin = false;  // A copy of a built-in file, which replaces it.
  };

  absl::StatusOr<SourceEntry*> ParseSource(const std::filesystem::path& path,
                                           absl::string_view text);

  // These return null if there is no such file.
  absl::StatusOr<SourceEntry*> OpenSource(const std::filesystem::path& path);
  absl::StatusOr<SourceEntry*> FindImportedSource(const std::string& import,
                                                  SourceEntry* importer);

  void RegisterSetFiles(absl::Span<const EncodedFile> sets);
  absl::Status ResolveImports(SourceEntry& source);
  absl::Status ResolveSetImports(std::vector<EncodedFile>& sets);
  void AssignName(SourceEntry& source, const std::string& preferred_name);
  std::string ChooseNameForUnimportedFile(const SourceEntry& source) const;

  SchemaReader& reader_;
  bool keep_comments_;
  std::vector<std::filesystem::path> import_paths_;
  std::vector<std::filesystem::path> directories_;

  std::deque<SourceEntry> sources_;
  absl::flat_hash_map<std::string, SourceEntry*> sources_by_content_;
  absl::flat_hash_map<std::string, SourceEntry*> sources_by_path_;
  absl::flat_hash_map<std::string, SourceEntry*> in_memory_sources_;
  // Added files by each suffix of their paths; null for an ambiguous suffix.
  absl::flat_hash_map<std::string, SourceEntry*> sources_by_path_suffix_;
  absl::flat_hash_set<std::string> used_names_;
  absl::flat_hash_map<std::string, absl::string_view> packages_in_sets_;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_LOAD_INTERNAL_SOURCE_TREE_H_
