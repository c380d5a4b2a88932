#include "dynmsg/load/load.h"

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/format/format.h"
#include "dynmsg/load/internal/encoded_file.h"
#include "dynmsg/load/internal/file_index.h"
#include "dynmsg/load/internal/lazy_catalog.h"
#include "dynmsg/load/internal/location.h"
#include "dynmsg/load/internal/schema_reader.h"
#include "dynmsg/load/internal/source_file.h"
#include "dynmsg/load/internal/source_tree.h"
#include "dynmsg/load/internal/text_descriptor_set.h"
#include "dynmsg/schema/internal/state.h"
#include "dynmsg/schema/schema.h"

namespace dynmsg {
namespace {

namespace fs = std::filesystem;
using internal::EncodedFile;
using internal::SchemaLocation;
using internal::TextDescriptorSet;

void AppendFiles(std::vector<EncodedFile> new_files,
                 std::vector<EncodedFile>& files) {
  std::ranges::move(new_files, std::back_inserter(files));
}

bool IsDirectory(const fs::path& path) {
  std::error_code error;
  return fs::is_directory(path, error);
}

absl::Status CheckLoadOptions(const LoadOptions& options) {
  if (options.max_depth < 0 || options.max_depth > kHighestMaxDepth) {
    return absl::InvalidArgumentError(
        absl::StrCat("the depth limit must be from 0 to ", kHighestMaxDepth,
                     ", not ", options.max_depth));
  }
  for (const std::string& path : options.import_paths) {
    if (!IsDirectory(path)) {
      return SchemaLocation{.file = path}.Annotate(
          absl::NotFoundError("the import path is not a directory"));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Schema> MakeSchema(std::vector<EncodedFile> files,
                                  const LoadOptions& options,
                                  std::vector<std::string> source_paths = {}) {
  ABSL_ASSIGN_OR_RETURN(auto index,
                        internal::FileIndex::Merge(std::move(files)));
  ABSL_ASSIGN_OR_RETURN(auto catalog,
                        internal::MakeLazyCatalog(std::move(index), options));
  return internal::SchemaState::MakeSchema(std::move(catalog),
                                           {.max_depth = options.max_depth},
                                           std::move(source_paths));
}

// Collects the inputs of one schema.
class SchemaLoader {
 public:
  explicit SchemaLoader(const LoadOptions& options) : options_(options) {}

  absl::Status AddPath(const fs::path& path) {
    if (!IsDirectory(path)) return AddFile(path);
    directories_.push_back(path);
    ABSL_ASSIGN_OR_RETURN(const auto files, internal::ListSchemaFiles(path));
    for (const fs::path& file : files) ABSL_RETURN_IF_ERROR(AddFile(file));
    return absl::OkStatus();
  }

  absl::Status AddBytes(const std::string& name, absl::string_view bytes) {
    ABSL_ASSIGN_OR_RETURN(std::string content, reader_.ReadBytes(bytes, name));
    return AddInputFile({name, std::move(content), /*is_in_memory=*/true});
  }

  absl::StatusOr<Schema> Finish() {
    ABSL_RETURN_IF_ERROR(CheckLoadOptions(options_));
    if (!text_sets_.empty()) {
      ABSL_RETURN_IF_ERROR(ReadTextSets());
    }
    return BuildSchema(std::move(sets_), options_, reader_);
  }

 private:
  struct InputFile {
    std::string name;
    std::string content;
    bool is_in_memory;
  };

  absl::Status AddFile(const fs::path& path) {
    ABSL_ASSIGN_OR_RETURN(std::string content, reader_.ReadFile(path));
    return AddInputFile({path, std::move(content), /*is_in_memory=*/false});
  }

  absl::Status AddInputFile(InputFile file) {
    const SchemaLocation origin = {.file = file.name};
    if (internal::IsBinaryDescriptorSet(file.content)) {
      const auto bytes =
          std::make_shared<const std::string>(std::move(file.content));
      ABSL_ASSIGN_OR_RETURN(auto files,
                            internal::ScanDescriptorSet(*bytes, origin, bytes));
      AppendFiles(std::move(files), sets_);
    } else if (internal::HasProtoExtension(file.name) ||
               internal::DeclaresSyntax(file.content)) {
      sources_.push_back(std::move(file));
    } else if (const auto format =
                   internal::DetectTextualFormat(file.content)) {
      text_sets_.push_back({origin, *format, std::move(file.content)});
    } else {
      return origin.Annotate(absl::InvalidArgumentError(
          "not a descriptor set, or a malformed one; a schema is a .proto "
          "file, a directory, or what protoc --include_imports -o FILE "
          "writes"));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Schema> BuildSchema(std::vector<EncodedFile> sets,
                                     const LoadOptions& options,
                                     internal::SchemaReader& reader) const {
    internal::SourceTree tree(options, reader);
    for (const fs::path& directory : directories_) tree.AddDirectory(directory);
    for (const InputFile& file : sources_) {
      ABSL_RETURN_IF_ERROR(file.is_in_memory
                               ? tree.AddMemoryFile(file.name, file.content)
                               : tree.AddFile(file.name, file.content));
    }
    ABSL_ASSIGN_OR_RETURN(auto files, tree.Compile(std::move(sets)));
    return MakeSchema(std::move(files), options, reader.paths());
  }

  // Only a set with custom options needs more than descriptor.proto.
  absl::Status ReadTextSets() {
    const LoadOptions options = {.import_paths = options_.import_paths,
                                 .keep_comments = false};
    std::vector<EncodedFile> first_pass_files(1);
    ABSL_ASSIGN_OR_RETURN(first_pass_files[0],
                          internal::MakeDescriptorProtoWithBufFields());
    ABSL_ASSIGN_OR_RETURN(const Schema base_schema,
                          MakeSchema(first_pass_files, options));
    std::vector<const TextDescriptorSet*> deferred_sets;
    for (const TextDescriptorSet& set : text_sets_) {
      if (auto files = set.Read(base_schema); files.ok()) {
        AppendFiles(*std::move(files), sets_);
      } else if (auto partial_files = set.ReadWithoutCustomOptions();
                 !partial_files.empty()) {
        AppendFiles(std::move(partial_files), first_pass_files);
        deferred_sets.push_back(&set);
      } else {
        return files.status();
      }
    }
    if (deferred_sets.empty()) return absl::OkStatus();

    AppendFiles(sets_, first_pass_files);
    internal::SchemaReader reader = reader_;  // Counts imports only once.
    ABSL_ASSIGN_OR_RETURN(
        const Schema schema_with_options,
        BuildSchema(std::move(first_pass_files), options, reader));
    for (const TextDescriptorSet* set : deferred_sets) {
      ABSL_ASSIGN_OR_RETURN(auto files, set->Read(schema_with_options));
      AppendFiles(std::move(files), sets_);
    }
    return absl::OkStatus();
  }

  const LoadOptions& options_;
  internal::SchemaReader reader_;
  std::vector<fs::path> directories_;
  std::vector<InputFile> sources_;
  std::vector<TextDescriptorSet> text_sets_;
  std::vector<EncodedFile> sets_;
};

}  // namespace

absl::StatusOr<Schema> LoadSchema(const std::vector<std::string>& paths,
                                  const LoadOptions& options) {
  SchemaLoader loader(options);
  for (const std::string& path : paths) {
    ABSL_RETURN_IF_ERROR(loader.AddPath(path));
  }
  return loader.Finish();
}

absl::StatusOr<Schema> ParseSchema(absl::string_view descriptor_set,
                                   const LoadOptions& options) {
  SchemaLoader loader(options);
  ABSL_RETURN_IF_ERROR(loader.AddBytes("the schema", descriptor_set));
  return loader.Finish();
}

absl::StatusOr<Schema> ParseSchemaFiles(const std::vector<SchemaFile>& files,
                                        const LoadOptions& options) {
  SchemaLoader loader(options);
  for (const SchemaFile& file : files) {
    ABSL_RETURN_IF_ERROR(loader.AddBytes(file.name, file.content));
  }
  return loader.Finish();
}

}  // namespace dynmsg
