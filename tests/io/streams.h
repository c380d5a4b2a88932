// Creates and reads test data for lib/io.

#ifndef DYNMSG_TESTS_IO_STREAMS_H_
#define DYNMSG_TESTS_IO_STREAMS_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/io/framing.h"
#include "dynmsg/io/input.h"
#include "dynmsg/io/internal/files/posix.h"
#include "dynmsg/io/records.h"

namespace dynmsg::test {

// A Sink that appends to `bytes`.
struct StringSink {
  absl::Status operator()(absl::string_view chunk) {
    bytes.append(chunk);
    return absl::OkStatus();
  }

  std::string bytes;
};

std::string Compress(Compression compression, absl::string_view bytes);
std::string FrameRecords(Framing framing,
                         const std::vector<std::string>& payloads);
std::string MakeRandomBytes(size_t size, uint32_t seed);

// Everything that a RecordReader returns.
struct ReadResult {
  // At the end, stores the trailer and the status and returns false.
  bool ReadNextRecord(RecordReader& reader);

  std::vector<std::string> payloads;
  std::vector<std::string> keys;
  std::vector<std::string> locations;
  std::string frame_bytes;  // The frames and the trailer.
  absl::Status status;
};
ReadResult ReadRecords(Input input, Framing framing);
// From an input named "in".
ReadResult ReadRecords(absl::string_view bytes, Framing framing);

// A pipe with a 1 MiB buffer, so that one thread can use both ends.
struct Pipe {
  Pipe();
  void Send(absl::string_view bytes) const;
  void Close() { write_end = internal::OwnedFd(); }
  Input OpenInput(const InputOptions& options = {}) const;

  internal::OwnedFd read_end;
  internal::OwnedFd write_end;
};

}  // namespace dynmsg::test

#endif  // DYNMSG_TESTS_IO_STREAMS_H_
