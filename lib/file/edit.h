// Applies an edit script to every message of any number of files.
//
//   EditScript script = *EditScript::Parse("del customer");
//   absl::StatusOr<EditReport> report =
//       EditFilesInPlace(script, {"orders.tfrecord.gz"}, order_type);
//
// The output is always the result of all steps. Each step must match in some
// record, and a `keep` in every file; otherwise the error is kNoMatch, unless
// the step has `allow_empty`. Unless the result is OK, no file is created or
// replaced, though a descriptor has received the output.
//
// An input that the output replaces is validated in full. If another process
// changes a target or has it open for writing, the error is
// kConcurrentModification. In a stream, a record whose message is deleted
// (`del .`) is dropped.

#ifndef DYNMSG_FILE_EDIT_H_
#define DYNMSG_FILE_EDIT_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "dynmsg/edit/edit.h"
#include "dynmsg/file/edit_script.h"
#include "dynmsg/file/file_ref.h"
#include "dynmsg/file/reader.h"
#include "dynmsg/file/type_resolver.h"
#include "dynmsg/file/writer.h"

namespace dynmsg {

// What happens to the records that ReaderOptions::filter rejects.
enum class UnselectedRecords : uint8_t { kKeep, kDrop };

struct FileEditOptions {
  // `max_records` is not allowed. `force` is also EditOptions::force.
  ReaderOptions reader = {};
  // In place, only `json`, `lossy`, `partial` and `file` are allowed.
  WriterOptions writer = {};
  // For every step, in addition to its own.
  StepOptions steps = {};
  // By default they are kept, but a script with a `keep` requires a choice.
  std::optional<UnselectedRecords> unselected = std::nullopt;
  // If set, nothing else is written: this gets a line for each change, in the
  // form of WriteDifference.
  std::optional<FileTarget> dry_run_target = std::nullopt;
};

// Writes the edited messages of all `sources` to `target`, which may be one of
// them. The report sums all records.
absl::StatusOr<EditReport> EditFiles(const EditScript& script,
                                     absl::Span<const FileSource> sources,
                                     const TypeResolver& types,
                                     const FileTarget& target,
                                     const FileEditOptions& options = {});

// Replaces each file that changes, in its own encoding. All new files are
// written before the first is renamed.
absl::StatusOr<EditReport> EditFilesInPlace(
    const EditScript& script, absl::Span<const std::string> paths,
    const TypeResolver& types, const FileEditOptions& options = {});

// Writes the message that `script` makes from an empty one. Unless an option or
// an extension says otherwise, it is binary, or text on a terminal.
absl::StatusOr<EditReport> CreateMessageFile(
    const EditScript& script, const TypeResolver& types,
    const FileTarget& target, const FileEditOptions& options = {});

}  // namespace dynmsg

#endif  // DYNMSG_FILE_EDIT_H_
