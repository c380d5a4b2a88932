// Reads and writes the records of a stream or a checkpoint.

#ifndef DYNMSG_IO_RECORDS_H_
#define DYNMSG_IO_RECORDS_H_

#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/io/framing.h"
#include "dynmsg/io/input.h"

namespace dynmsg {

namespace internal {
class RecordSource;
}  // namespace internal

struct StreamRecord {
  // The message. For JSON Lines, the line without its terminator.
  absl::string_view payload;
  // The record as stored: write it to pass the record through byte for byte.
  // For JSON Lines, with the BOM or blank lines before it and its line
  // terminator, if it has one. Empty in checkpoints.
  absl::string_view frame;
  absl::string_view key;  // Only in checkpoints.
  uint64_t number = 0;    // From 1.
  uint64_t offset = 0;    // Of `frame` in the decompressed content.
  uint64_t line = 0;      // From 1 in JSON Lines; otherwise 0.
};

// Reads records from an Input, in constant memory. Not thread-safe.
//
//   RecordReader reader(*Input::Open(path), Framing::kTfRecord);
//   while (const StreamRecord* record = reader.Next()) Use(record->payload);
//   return reader.status();
//
// Framing::kNone yields one record, even for empty content. Checksums are
// verified, and compressed gRPC frames decompressed.
class RecordReader {
 public:
  RecordReader(Input input, Framing framing);
  RecordReader(RecordReader&&) noexcept;
  RecordReader& operator=(RecordReader&&) noexcept;
  ~RecordReader();

  // Returns the next record, valid until the next call of Next or IsReady, or
  // null at the end and on an error.
  const StreamRecord* Next();

  // Why Next returned null, with the file, the record's number and its offset:
  //   DataLoss: a truncated or corrupt record.
  //   ResourceExhausted: a record over a limit.
  const absl::Status& status() const;

  // After an ErrorReason::kChecksumMismatch, clears the status so that Next
  // continues with the following record, and returns true.
  bool SkipCorruptRecord();

  // Whether Next would return without blocking on a pipe. If not, flush the
  // output first.
  bool IsReady();

  // After the last record, the bytes that belong to none: blank lines at the
  // end of JSON Lines. All frames and then this are the whole content.
  absl::string_view trailer() const;

  // "FILE: record 3 at byte 120", "FILE: record 3 at line 5", or with its key
  // in a checkpoint; only "FILE" for Framing::kNone. Safe on any thread.
  std::string FormatRecordLocation(const StreamRecord& record) const;

  // Returns `status` with that location before its message and in its detail.
  absl::Status AnnotateError(const StreamRecord& record,
                             const absl::Status& status) const;

  Framing framing() const;
  const Input& input() const;

 private:
  friend class internal::RecordSource;

  std::unique_ptr<internal::RecordSource> source_;
};

// Writes `payload` as one record. These keep no state, so any thread can frame
// its own output. They fail, writing nothing, for a read-only framing, a
// payload over kMaxMessageBytes or a line break inside a JSON line.
absl::Status WriteRecord(Framing framing, absl::string_view payload, Sink sink);

// Writes `payload` in place of `original`, which was read with `framing`. A
// JSON line keeps its line terminator and the blank lines before it. An
// unchanged payload keeps its whole frame.
absl::Status RewriteRecord(Framing framing, const StreamRecord& original,
                           absl::string_view payload, Sink sink);

}  // namespace dynmsg

#endif  // DYNMSG_IO_RECORDS_H_
