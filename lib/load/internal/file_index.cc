#include "dynmsg/load/internal/file_index.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/load/internal/builtin.h"
#include "dynmsg/load/internal/compare.h"
#include "dynmsg/load/internal/encoded_file.h"
#include "dynmsg/load/internal/imports.h"
#include "dynmsg/schema/schema.h"

namespace dynmsg::internal {
namespace {

// The package of each language's features, whose files are added only if
// imported.
constexpr absl::string_view kFeaturesPackage = "pb";

absl::string_view GetParentScope(absl::string_view full_name) {
  const size_t dot = full_name.rfind('.');
  return full_name.substr(0, dot == absl::string_view::npos ? 0 : dot);
}

bool IsOlderThan(const EncodedFile& file, const EncodedFile& builtin) {
  return !std::ranges::all_of(builtin.top_level_names, [&](const auto& name) {
    return absl::c_linear_search(file.top_level_names, name);
  });
}

absl::Status MakeConflictError(const EncodedFile& a, const EncodedFile& b,
                               absl::string_view cause) {
  return AttachErrorDetail(
      absl::InvalidArgumentError(
          absl::StrCat(a.location.ToString(), " and ", b.location.ToString(),
                       " conflict: ", cause, "; load only one")),
      {.file = b.location.file});
}

// Descriptor sets may contain different versions of the built-in files. The
// first version of each is used, unless it is older than the built-in one.
absl::StatusOr<std::vector<EncodedFile>> DeduplicateByName(
    std::vector<EncodedFile> files) {
  std::vector<EncodedFile> unique_files;
  absl::flat_hash_map<std::string, size_t> indexes_by_name;
  for (EncodedFile& file : files) {
    const EncodedFile* builtin = FindBuiltinFile(file.name);
    if (builtin != nullptr && IsOlderThan(file, *builtin)) file = *builtin;
    const auto [entry, is_new] =
        indexes_by_name.emplace(file.name, unique_files.size());
    if (is_new) {
      unique_files.push_back(std::move(file));
    } else if (builtin == nullptr) {
      EncodedFile& first = unique_files[entry->second];
      ABSL_ASSIGN_OR_RETURN(const auto difference,
                            FindFileDifference(first, file));
      if (difference.has_value()) {
        return MakeConflictError(first, file, "they differ in " + *difference);
      }
      if (first.source_info_record.empty() &&
          !file.source_info_record.empty()) {
        first = std::move(file);
      }
    }
  }
  return unique_files;
}

void AddBuiltinFiles(std::vector<EncodedFile>& files) {
  absl::flat_hash_set<const EncodedFile*> present;
  absl::flat_hash_set<const EncodedFile*> imported;
  for (const EncodedFile& file : files) {
    present.insert(FindBuiltinFile(file.name));
    for (const FileImport& import : file.imports) {
      imported.insert(FindBuiltinFile(import.name));
    }
  }
  for (const EncodedFile& builtin : GetBuiltinFiles()) {
    if (!present.contains(&builtin) &&
        (builtin.package != kFeaturesPackage || imported.contains(&builtin))) {
      files.push_back(builtin);
    }
  }
}

// Resolves an extendee name as protoc does, from the innermost scope outward.
// Compilers emit full names, so `type_names_` is filled lazily.
class ExtendeeResolver {
 public:
  explicit ExtendeeResolver(absl::Span<const EncodedFile> files)
      : files_(files) {}

  std::string Resolve(const ExtensionKey& extension) {
    if (extension.extendee.starts_with('.')) {
      return std::string(extension.extendee.substr(1));
    }
    if (type_names_.empty()) CollectTypeNames();
    for (absl::string_view scope = GetParentScope(extension.full_name);
         !scope.empty(); scope = GetParentScope(scope)) {
      std::string name = absl::StrCat(scope, ".", extension.extendee);
      if (type_names_.contains(name)) return name;
    }
    return std::string(extension.extendee);
  }

 private:
  void CollectTypeNames() {
    for (const EncodedFile& file : files_) {
      file.ForEachDeclaration([&](const ScannedDeclaration& found) {
        if (found.kind == NameKind::kMessage) {
          type_names_.emplace(found.full_name);
        }
      });
    }
  }

  absl::Span<const EncodedFile> files_;
  absl::flat_hash_set<std::string> type_names_;
};

}  // namespace

absl::StatusOr<FileIndex> FileIndex::Merge(std::vector<EncodedFile> files) {
  FileIndex index;
  ABSL_ASSIGN_OR_RETURN(index.files_, DeduplicateByName(std::move(files)));
  AddBuiltinFiles(index.files_);
  std::vector<const FileHeader*> headers;
  for (EncodedFile& file : index.files_) {
    ABSL_RETURN_IF_ERROR(index.IndexSymbols(file));
    index.files_by_name_[file.name] = &file;
    headers.push_back(&file);
  }
  ABSL_RETURN_IF_ERROR(SortByImports(headers, [&](absl::string_view name) {
                         return index.FindFile(name);
                       }).status());
  ABSL_RETURN_IF_ERROR(index.IndexExtensions());
  return index;
}

// Replaces a renamed copy of an earlier file with a forwarding file.
absl::Status FileIndex::IndexSymbols(EncodedFile& file) {
  for (const std::string& name : file.top_level_names) {
    const auto other = files_by_symbol_.find(name);
    if (other == files_by_symbol_.end()) continue;
    const EncodedFile& first = *other->second;
    if (FindBuiltinFile(file.name) == nullptr) {
      ABSL_ASSIGN_OR_RETURN(const auto difference,
                            FindFileDifference(first, file));
      if (difference.has_value()) {
        return MakeConflictError(first, file,
                                 "both declare " + QuoteForError(name));
      }
    }
    ABSL_ASSIGN_OR_RETURN(file, MakeForwardingFile(file, first.name));
    return absl::OkStatus();
  }
  for (const std::string& name : file.top_level_names) {
    files_by_symbol_[name] = &file;
  }
  return absl::OkStatus();
}

absl::Status FileIndex::IndexExtensions() {
  ExtendeeResolver resolver(files_);
  for (const EncodedFile& file : files_) {
    for (const ExtensionKey& extension : file.extensions) {
      const std::string extendee = resolver.Resolve(extension);
      const EncodedFile*& owner =
          files_by_extendee_[extendee][extension.number];
      if (owner != nullptr && owner != &file) {
        return MakeConflictError(
            *owner, file,
            absl::StrCat("both extend ", EscapeForError(extendee),
                         " with field ", extension.number));
      }
      owner = &file;
    }
  }
  return absl::OkStatus();
}

const EncodedFile* FileIndex::FindFile(absl::string_view name) const {
  const auto found = files_by_name_.find(name);
  return found == files_by_name_.end() ? nullptr : found->second;
}

const EncodedFile* FileIndex::FindSymbol(absl::string_view full_name) const {
  if (full_name.size() > kMaxFullNameBytes) return nullptr;
  for (; !full_name.empty(); full_name = GetParentScope(full_name)) {
    const auto found = files_by_symbol_.find(full_name);
    if (found != files_by_symbol_.end()) return found->second;
  }
  return nullptr;
}

const FileIndex::ExtensionFileMap* FileIndex::FindExtensionFiles(
    absl::string_view full_name) const {
  const auto found = files_by_extendee_.find(full_name);
  return found == files_by_extendee_.end() ? nullptr : &found->second;
}

}  // namespace dynmsg::internal
