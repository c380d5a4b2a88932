// Merges the files of a schema's inputs, and indexes them by name, symbol and
// extendee.

#ifndef DYNMSG_LOAD_INTERNAL_FILE_INDEX_H_
#define DYNMSG_LOAD_INTERNAL_FILE_INDEX_H_

#include <string>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/load/internal/encoded_file.h"

namespace dynmsg::internal {

// Immutable. The Find methods return null if there is no such file.
class FileIndex {
 public:
  // Keeps one copy of each file and adds the built-in ones. Fails if files
  // conflict, or as SortByImports does.
  static absl::StatusOr<FileIndex> Merge(std::vector<EncodedFile> files);

  FileIndex(FileIndex&&) = default;
  FileIndex& operator=(FileIndex&&) = default;

  absl::Span<const EncodedFile> files() const { return files_; }

  const EncodedFile* FindFile(absl::string_view name) const;

  // The file that declares `full_name`, or an enclosing scope.
  const EncodedFile* FindSymbol(absl::string_view full_name) const;

  // The files that extend the type `full_name`, by field number.
  using ExtensionFileMap = absl::btree_map<int, const EncodedFile*>;
  const ExtensionFileMap* FindExtensionFiles(absl::string_view full_name) const;

 private:
  FileIndex() = default;

  absl::Status IndexSymbols(EncodedFile& file);
  absl::Status IndexExtensions();

  std::vector<EncodedFile> files_;  // The maps point into it.
  absl::flat_hash_map<absl::string_view, const EncodedFile*> files_by_name_;
  absl::flat_hash_map<absl::string_view, const EncodedFile*> files_by_symbol_;
  absl::flat_hash_map<std::string, ExtensionFileMap> files_by_extendee_;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_LOAD_INTERNAL_FILE_INDEX_H_
