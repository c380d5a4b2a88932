// Buffered, compressed output to a descriptor or an atomically replaced file.

#ifndef DYNMSG_IO_OUTPUT_H_
#define DYNMSG_IO_OUTPUT_H_

#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/io/framing.h"

namespace dynmsg {

// An Output is a Sink. Errors name the file; after one, every call returns it
// again. A program that ignores SIGPIPE gets ErrorReason::kClosedPipe when the
// reader of a pipe has exited. Not thread-safe.
//
//   Output output = *Output::ToFile("graph.pb");
//   ABSL_RETURN_IF_ERROR(output.Write(bytes));
//   return output.Finish();
class Output {
 public:
  // Writes to `descriptor`, and leaves it open. `name` is for messages.
  static Output ToDescriptor(int descriptor, absl::string_view name,
                             Compression compression = Compression::kNone);

  // Creates or replaces `path` when Finish succeeds. Until then, and after a
  // full disk or a kill, the old file is intact, and it can be read meanwhile.
  // Follows symbolic links and keeps permissions and, where allowed, the owner.
  // If another process changes the file before Finish, or has it open for
  // writing while it is not empty, the error is kConcurrentModification. What
  // is not a regular file, like a FIFO, and the process's own descriptors, like
  // /dev/stdout, are written directly.
  static absl::StatusOr<Output> ToFile(
      const std::string& path, Compression compression = Compression::kNone);

  // Whether ToFile would create or replace a file, and not write directly.
  static bool WouldReplaceFile(const std::string& path);

  // As ToFile, for a regular file that is being edited, so that it may not be
  // open for writing even if it is empty. Call it before reading that file.
  static absl::StatusOr<Output> ReplaceFile(const std::string& path);

  Output(Output&&) noexcept;
  Output& operator=(Output&&) noexcept;
  // Without Finish, drops what is buffered and leaves a file as it was.
  ~Output();

  // Call it before the first Write.
  void SetCompression(Compression compression);

  // Small chunks are buffered; large ones are written without a copy.
  absl::Status Write(absl::string_view chunk);
  absl::Status operator()(absl::string_view chunk) { return Write(chunk); }

  // Makes all written bytes available to the reader, flushing the compressor
  // too. Does nothing to a file that is being replaced.
  absl::Status Flush();

  // Ends the output and makes it durable, but does not replace the file yet. It
  // frees the buffers and, with `close_descriptor`, gives the new file a
  // temporary name so that it holds no descriptor. Nothing can be written
  // after.
  absl::Status Stage(bool close_descriptor = false);

  // Ends the output, and replaces the file.
  absl::Status Finish();

  // Finishes `outputs`, replacing no file until all are staged and verified.
  static absl::Status FinishAll(absl::Span<Output> outputs);

  bool is_terminal() const;
  // False for a descriptor, a FIFO and a device.
  bool replaces_file() const;

 private:
  class Impl;
  explicit Output(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

}  // namespace dynmsg

#endif  // DYNMSG_IO_OUTPUT_H_
