// The output of one operation on files, with the protections that they share.

#ifndef DYNMSG_FILE_OUTPUT_FILE_H_
#define DYNMSG_FILE_OUTPUT_FILE_H_

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/file/file_ref.h"
#include "dynmsg/file/type_resolver.h"
#include "dynmsg/io/file_lock.h"
#include "dynmsg/io/output.h"

namespace dynmsg {

struct OutputFileOptions {
  // Files that the output must not replace, in addition to the schema's.
  std::vector<std::string> protected_paths = {};
  // As in ReaderOptions.
  std::function<bool()> should_cancel = nullptr;
  // Called before each write to a terminal, for example to erase a progress
  // line.
  std::function<void()> before_terminal_write = nullptr;
};

// A Sink. A file is locked from Open on, and unchanged unless Close succeeds.
// It is never one that `types` has read a schema from. Output::ToFile has the
// other guarantees. Not thread-safe.
class OutputFile {
 public:
  // Call it before opening `sources`, since the target may be one of them.
  static absl::StatusOr<OutputFile> Open(const FileTarget& target,
                                         absl::Span<const FileSource> sources,
                                         const TypeResolver& types,
                                         OutputFileOptions options = {});

  // Call one of them before the first write.
  // For messages or values. A terminal takes no binary or compressed data.
  absl::Status SetEncoding(const FileEncoding& encoding);
  // For lines of text about the sources, which the output may not replace. The
  // target's extension decides the compression.
  absl::Status StartReport();

  absl::Status operator()(absl::string_view piece);
  absl::Status Flush() { return output_.Flush(); }

  // Call it before each message of an output without a framing. Fails for the
  // second, since the two would read back as one.
  absl::Status CountUnframedMessage();
  int unframed_message_count() const { return unframed_message_count_; }

  // Returns `result` if that is an error, and then replaces no file. A
  // descriptor still gets the output so far, unless that is part of an unframed
  // message; after kNoMatch it gets all.
  absl::Status Close(const absl::Status& result);

  const FileTarget& target() const { return target_; }
  bool is_terminal() const { return is_terminal_; }
  bool replaces_source() const { return replaces_source_; }

 private:
  OutputFile(FileTarget target, TypeResolver types, OutputFileOptions options,
             FileLock lock, Output output);

  absl::Status CheckNotProtected() const;

  FileTarget target_;
  TypeResolver types_;
  OutputFileOptions options_;
  FileLock lock_;
  Output output_;
  bool is_terminal_;
  bool replaces_source_ = false;
  int unframed_message_count_ = 0;
  size_t unpolled_bytes_ = 0;
};

}  // namespace dynmsg

#endif  // DYNMSG_FILE_OUTPUT_FILE_H_
