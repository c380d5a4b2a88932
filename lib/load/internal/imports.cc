#include "dynmsg/load/internal/imports.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/load/internal/location.h"

namespace dynmsg::internal {
namespace {

constexpr size_t kMaxListedFiles = 8;

// The length of the longest import chain from a file, in files and in message
// types. The latter bounds the length of a type chain.
struct ImportChainLength {
  int file_count = 0;
  int64_t message_count = 0;
};

absl::Status CheckImportChainLength(const FileHeader& file,
                                    const ImportChainLength& length) {
  if (length.file_count > kMaxImportDepth) {
    return file.location.Annotate(absl::ResourceExhaustedError(
        absl::StrCat("its import chain exceeds the import depth limit of ",
                     kMaxImportDepth, " files")));
  }
  if (file.has_aggregate_options && length.message_count > kMaxTypeChain) {
    return file.location.Annotate(absl::ResourceExhaustedError(absl::StrCat(
        "its option values may reference more nested message types than the "
        "type chain limit of ",
        kMaxTypeChain, "; compile it to a descriptor set with protoc")));
  }
  return absl::OkStatus();
}

// Sorts files topologically by iterative depth-first search.
class ImportSorter {
 public:
  explicit ImportSorter(FileLookup find_file) : find_file_(find_file) {}

  absl::Status AddRoot(const FileHeader& root) {
    ABSL_RETURN_IF_ERROR(PushFile(root));
    while (!stack_.empty()) ABSL_RETURN_IF_ERROR(VisitNextImport());
    return absl::OkStatus();
  }

  std::vector<const FileHeader*> TakeOrder() { return std::move(order_); }

 private:
  struct StackFrame {
    const FileHeader* file;
    size_t next_import_index = 0;
    ImportChainLength longest_import_chain = {};
  };

  absl::Status VisitNextImport() {
    StackFrame& frame = stack_.back();
    if (frame.next_import_index == frame.file->imports.size()) return PopFile();
    const FileImport& import = frame.file->imports[frame.next_import_index++];
    if (const FileHeader* file = find_file_(import.name)) {
      return PushFile(*file);
    }
    if (import.is_optional) return absl::OkStatus();
    return MakeMissingImportError(frame.file->location, import.name);
  }

  absl::Status PushFile(const FileHeader& file) {
    const auto [entry, is_new] = chain_lengths_.try_emplace(&file);
    if (is_new) {
      stack_.push_back({&file});
    } else if (entry->second.file_count == 0) {
      return MakeCycleError(file);
    } else {
      PropagateToImporter(entry->second);
    }
    return absl::OkStatus();
  }

  absl::Status PopFile() {
    const StackFrame frame = stack_.back();
    stack_.pop_back();
    const ImportChainLength length = {
        frame.longest_import_chain.file_count + 1,
        frame.longest_import_chain.message_count + frame.file->message_count};
    chain_lengths_[frame.file] = length;
    order_.push_back(frame.file);
    PropagateToImporter(length);
    return CheckImportChainLength(*frame.file, length);
  }

  void PropagateToImporter(const ImportChainLength& length) {
    if (stack_.empty()) return;
    ImportChainLength& longest_import_chain =
        stack_.back().longest_import_chain;
    longest_import_chain.file_count =
        std::max(longest_import_chain.file_count, length.file_count);
    longest_import_chain.message_count =
        std::max(longest_import_chain.message_count, length.message_count);
  }

  absl::Status MakeCycleError(const FileHeader& file) const {
    std::string text = "imports form a cycle: ";
    auto frame = std::ranges::find(stack_, &file, &StackFrame::file);
    for (size_t i = 0; i < kMaxListedFiles && frame != stack_.end();
         ++i, ++frame) {
      absl::StrAppend(&text, EscapeForError(frame->file->name), " -> ");
    }
    return file.location.Annotate(absl::InvalidArgumentError(
        absl::StrCat(text, frame == stack_.end() ? "" : "... -> ",
                     EscapeForError(file.name))));
  }

  FileLookup find_file_;
  std::vector<StackFrame> stack_;
  // A `file_count` of 0 marks a file that is on `stack_`.
  absl::flat_hash_map<const FileHeader*, ImportChainLength> chain_lengths_;
  std::vector<const FileHeader*> order_;
};

}  // namespace

absl::StatusOr<std::vector<const FileHeader*>> SortByImports(
    absl::Span<const FileHeader* const> roots, FileLookup find_file) {
  ImportSorter sorter(find_file);
  for (const FileHeader* root : roots) {
    ABSL_RETURN_IF_ERROR(sorter.AddRoot(*root));
  }
  return sorter.TakeOrder();
}

absl::Status MakeMissingImportError(const SchemaLocation& location,
                                    absl::string_view import) {
  return location.Annotate(AttachErrorReason(
      absl::NotFoundError(absl::StrCat(
          "the import ", QuoteForError(import),
          " was not found; load it too, add its root directory to the import "
          "paths, or "
          "make the descriptor set with protoc --include_imports")),
      ErrorReason::kImportPathRequired));
}

}  // namespace dynmsg::internal
