// Finds the records in the content of an input.

#ifndef DYNMSG_IO_INTERNAL_RECORDS_SPLITTER_H_
#define DYNMSG_IO_INTERNAL_RECORDS_SPLITTER_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/io/framing.h"
#include "dynmsg/io/records.h"

namespace dynmsg::internal {

// The buffered content, starting at the next record.
struct InputWindow {
  absl::string_view bytes;
  bool at_end = false;
  uint64_t offset = 0;  // Of `bytes` in the content.
  uint64_t number = 1;  // Of the next record.
};

// Splitting is the serial part of reading, so checks that can run on another
// thread are deferred to RecordVerifier.
class RecordSplitter {
 public:
  virtual ~RecordSplitter() = default;

  // Appends a batch of records to `records`, which is empty, and returns the
  // bytes to skip. If it finds none, it returns the size of window that it
  // needs, or anything at the end. Errors concern the window's first record.
  virtual absl::StatusOr<size_t> Split(const InputWindow& window,
                                       std::vector<StreamRecord>& records) = 0;

  // The line that the next record is on, or 0 if lines do not apply.
  virtual uint64_t line() const { return 0; }
};

// For any framing but a checkpoint's.
std::unique_ptr<RecordSplitter> MakeStreamSplitter(Framing framing);

// `path` is that of the table, whose directory has a bundle's data files.
std::unique_ptr<RecordSplitter> MakeCheckpointSplitter(Framing framing,
                                                       const std::string& path,
                                                       bool use_mmap);

}  // namespace dynmsg::internal

#endif  // DYNMSG_IO_INTERNAL_RECORDS_SPLITTER_H_
