// The content of a file, a pipe or bytes in memory, decompressed.

#ifndef DYNMSG_IO_INPUT_H_
#define DYNMSG_IO_INPUT_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/io/framing.h"

namespace dynmsg {

namespace internal {
class RecordSource;
}  // namespace internal

struct InputOptions {
  // If unset, the extension of the path decides, and then the magic number of
  // gzip or zstd. That of zlib is too short to distinguish it from a message.
  std::optional<Compression> compression = std::nullopt;
  // Ignores the extension, and accepts zlib's magic number. For content that
  // cannot start like it, such as a descriptor set.
  bool detect_by_content = false;
  // If false, files are read into the heap and never raise SIGBUS.
  bool use_mmap = true;
  // Called on the reading thread, also while it waits for a pipe. If it returns
  // true, reading fails with ErrorReason::kCancelled.
  std::function<bool()> should_cancel = nullptr;
};

// Reads sequentially. Regular files are mapped, not copied; anything else is
// read as it arrives. Skipped bytes are released, so memory use is bounded for
// a stream of any length. Errors start with name(). Not thread-safe.
//
//   Input input = *Input::Open("graph.pb.gz");
//   absl::string_view message = *input.ReadAll();
//
// Accessing the removed part of a truncated mapped file raises SIGBUS;
// signals.h has what a program needs to report that.
class Input {
 public:
  // Each waits for the first bytes, if they determine the compression.
  static absl::StatusOr<Input> Open(const std::string& path,
                                    const InputOptions& options = {});
  // Reads from the descriptor's position on, and leaves it open.
  static absl::StatusOr<Input> FromDescriptor(int descriptor,
                                              absl::string_view name,
                                              const InputOptions& options = {});
  // `bytes` must outlive the result.
  static absl::StatusOr<Input> FromBytes(absl::string_view bytes,
                                         absl::string_view name = "",
                                         const InputOptions& options = {});

  // Moving keeps views valid.
  Input(Input&&) noexcept;
  Input& operator=(Input&&) noexcept;
  ~Input();

  // The path or name, with control characters escaped, for messages.
  const std::string& name() const;
  // The path given to Open; otherwise empty.
  const std::string& path() const;
  Compression compression() const;
  // The compression that the magic number indicates, zlib's included.
  Compression GetApparentCompression() const;
  const InputOptions& options() const;

  // Returns `status` with name() before its message, and the file in its
  // detail.
  absl::Status AnnotateError(const absl::Status& status) const;

  // Returns all remaining content, without skipping it. Past kMaxMessageBytes
  // or the decompression limit it is ResourceExhausted.
  absl::StatusOr<absl::string_view> ReadAll();

  // Returns the next bytes without skipping them: all that are buffered, which
  // is at least `size` unless the content ends first. Waits only for those.
  //
  // A view from Peek or ReadAll is valid until the next call of Peek, ReadAll
  // or IsReady; if is_stable(), for as long as the Input lives.
  absl::StatusOr<absl::string_view> Peek(size_t size);
  bool is_stable() const;

  // Whether Peek(size) would return without blocking on a pipe.
  bool IsReady(size_t size);

  // Consumes `size` bytes of the last view.
  void Skip(size_t size);

  // The bytes of content skipped so far.
  uint64_t offset() const;

  // For progress: the read position in the data as stored, before
  // decompression, and the size of that data if it is known.
  uint64_t stored_position() const;
  std::optional<uint64_t> stored_size() const;

  // Fails with DataLoss if the file has been truncated since it was opened. A
  // small truncation of a mapped file reads as zeros and raises no signal, so
  // call this before trusting a result. RecordReader does so at the end.
  absl::Status CheckNotTruncated() const;

 private:
  friend class internal::RecordSource;
  class Impl;
  explicit Input(std::unique_ptr<Impl> impl);

  absl::StatusOr<absl::string_view> PeekWithoutAnnotation(size_t size);

  std::unique_ptr<Impl> impl_;
};

}  // namespace dynmsg

#endif  // DYNMSG_IO_INPUT_H_
