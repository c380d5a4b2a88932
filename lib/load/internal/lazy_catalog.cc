#include "dynmsg/load/internal/lazy_catalog.h"

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/synchronization/mutex.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/status.h"
#include "dynmsg/load/internal/encoded_file.h"
#include "dynmsg/load/internal/file_index.h"
#include "dynmsg/load/internal/imports.h"
#include "dynmsg/load/load.h"
#include "dynmsg/schema/internal/catalog.h"
#include "dynmsg/schema/internal/well_known.h"
#include "dynmsg/schema/schema.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/descriptor.pb.h"
#include "google/protobuf/descriptor_database.h"
#include "google/protobuf/message.h"

namespace dynmsg::internal {
namespace {

namespace protobuf = google::protobuf;
using protobuf::DescriptorPool;
using protobuf::FileDescriptorProto;

// The well-known types that have special handling in JSON or as Any.
constexpr absl::string_view kJsonWellKnownTypeNames[] = {
    "Any",        "BoolValue",   "BytesValue",  "DoubleValue",
    "Duration",   "FieldMask",   "FloatValue",  "Int32Value",
    "Int64Value", "ListValue",   "StringValue", "Struct",
    "Timestamp",  "UInt32Value", "UInt64Value", "Value",
};

// Stores the build error of each file. Thread-safe.
class BuildErrorCollector final : public DescriptorPool::ErrorCollector {
 public:
  explicit BuildErrorCollector(const FileIndex& index) : index_(index) {}

  absl::Status GetError(const EncodedFile& file) const {
    const absl::MutexLock lock(mutex_);
    const auto found = build_errors_.find(&file);
    return found == build_errors_.end() ? absl::OkStatus() : found->second;
  }

  // Only a file's first error is kept.
  void AddError(const EncodedFile& file, const absl::Status& error) {
    const absl::MutexLock lock(mutex_);
    build_errors_.try_emplace(&file, error);
  }

  void RecordError(absl::string_view filename, absl::string_view element,
                   const protobuf::Message* /*descriptor*/,
                   ErrorLocation location, absl::string_view message) override {
    const EncodedFile* file = index_.FindFile(filename);
    if (file == nullptr) return;
    // For a failed import, report the imported file's own error.
    const EncodedFile* import =
        location == IMPORT ? index_.FindFile(element) : nullptr;
    if (import != nullptr && !GetError(*import).ok()) {
      AddError(*file, GetError(*import));
    }
    AddError(*file,
             file->location.Annotate(absl::FailedPreconditionError(absl::StrCat(
                 EscapeForError(element), ": ", EscapeLibraryError(message)))));
  }

 private:
  const FileIndex& index_;
  mutable absl::Mutex mutex_;
  absl::flat_hash_map<const EncodedFile*, absl::Status> build_errors_
      ABSL_GUARDED_BY(mutex_);
};

// The pool's fallback database. The pool holds its lock during every call.
class IndexDatabase final : public protobuf::DescriptorDatabase {
 public:
  IndexDatabase(const FileIndex& index, BuildErrorCollector& build_errors,
                bool keep_comments)
      : index_(index),
        build_errors_(build_errors),
        keep_comments_(keep_comments) {}

  // During a build, only lookups by file name succeed. Symbol lookups would
  // build files that are not imported, with unchecked recursion depth.
  void RunBuild(absl::FunctionRef<void()> build) {
    ++active_build_count_;
    build();
    --active_build_count_;
  }

  bool FindFileByName(absl::string_view name,
                      FileDescriptorProto* output) override {
    return DecodeFile(index_.FindFile(name), *output);
  }

  bool FindFileContainingSymbol(absl::string_view name,
                                FileDescriptorProto* output) override {
    return active_build_count_ == 0 &&
           DecodeFile(index_.FindSymbol(name), *output);
  }

  bool FindFileContainingExtension(absl::string_view extendee, int number,
                                   FileDescriptorProto* output) override {
    const FileIndex::ExtensionFileMap* extension_files =
        index_.FindExtensionFiles(extendee);
    return active_build_count_ == 0 && extension_files != nullptr &&
           extension_files->contains(number) &&
           DecodeFile(extension_files->at(number), *output);
  }

  bool FindAllExtensionNumbers(absl::string_view extendee,
                               std::vector<int>* output) override {
    if (const auto* extension_files = index_.FindExtensionFiles(extendee)) {
      for (const auto& [number, file] : *extension_files) {
        output->push_back(number);
      }
    }
    return true;
  }

 private:
  bool DecodeFile(const EncodedFile* file, FileDescriptorProto& output) {
    if (file == nullptr || !build_errors_.GetError(*file).ok()) return false;
    const absl::Status status = file->Decode(keep_comments_, output);
    if (!status.ok()) build_errors_.AddError(*file, status);
    return status.ok();
  }

  const FileIndex& index_;
  BuildErrorCollector& build_errors_;
  bool keep_comments_;
  int active_build_count_ = 0;
};

class LazyCatalog final : public DescriptorCatalog {
 public:
  LazyCatalog(FileIndex index, bool keep_comments)
      : index_(std::move(index)),
        build_errors_(index_),
        database_(index_, build_errors_, keep_comments),
        pool_(&database_, &build_errors_) {
    pool_.SetRecursiveBuildDispatcher(
        [this](absl::FunctionRef<void()> build) { database_.RunBuild(build); });
  }

  const DescriptorPool& pool() const override { return pool_; }

  std::vector<std::string> ListNames(NameKind kind) const override {
    std::vector<std::string> names;
    for (const EncodedFile& file : index_.files()) {
      if (kind == NameKind::kFile) {
        names.push_back(file.name);
        continue;
      }
      file.ForEachDeclaration([&](const ScannedDeclaration& found) {
        if (found.kind == kind) names.emplace_back(found.full_name);
      });
    }
    return names;
  }

  absl::Status GetBuildError(NameKind kind,
                             absl::string_view name) const override {
    const EncodedFile* file = kind == NameKind::kFile ? index_.FindFile(name)
                                                      : index_.FindSymbol(name);
    if (file != nullptr) {
      ABSL_RETURN_IF_ERROR(build_errors_.GetError(*file));
    }
    return absl::FailedPreconditionError(absl::StrCat(
        QuoteForError(name),
        " is declared as two different kinds of symbol in the schema"));
  }

  absl::Status BuildAllFiles() const {
    for (const EncodedFile& file : index_.files()) {
      if (pool_.FindFileByName(file.name) == nullptr) {
        return GetBuildError(NameKind::kFile, file.name);
      }
    }
    return absl::OkStatus();
  }

  absl::Status CheckWellKnownTypes() const {
    for (const absl::string_view short_name : kJsonWellKnownTypeNames) {
      const std::string name = absl::StrCat("google.protobuf.", short_name);
      const EncodedFile* file = index_.FindSymbol(name);
      const bool is_builtin = file == nullptr || file->storage == nullptr;
      const auto* type =
          is_builtin ? nullptr : pool_.FindMessageTypeByName(name);
      if (type != nullptr &&
          GetVerifiedWellKnownType(*type) != type->well_known_type()) {
        return file->location.Annotate(
            absl::FailedPreconditionError(absl::StrCat(
                name,
                " does not have the fields of the well-known type of that "
                "name; "
                "move it to another package, or import the well-known type")));
      }
    }
    return absl::OkStatus();
  }

 private:
  FileIndex index_;
  BuildErrorCollector build_errors_;
  IndexDatabase database_;
  DescriptorPool pool_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<const DescriptorCatalog>> MakeLazyCatalog(
    FileIndex index, const LoadOptions& options) {
  auto catalog =
      std::make_unique<LazyCatalog>(std::move(index), options.keep_comments);
  ABSL_RETURN_IF_ERROR(catalog->CheckWellKnownTypes());
  if (options.check_all) {
    ABSL_RETURN_IF_ERROR(catalog->BuildAllFiles());
  }
  return catalog;
}

}  // namespace dynmsg::internal
