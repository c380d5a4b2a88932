// Reads batches of unverified records, for RecordReader and ProcessRecords.

#ifndef DYNMSG_IO_INTERNAL_RECORDS_RECORD_SOURCE_H_
#define DYNMSG_IO_INTERNAL_RECORDS_RECORD_SOURCE_H_

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/io/framing.h"
#include "dynmsg/io/input.h"
#include "dynmsg/io/internal/records/splitter.h"
#include "dynmsg/io/records.h"

namespace dynmsg::internal {

// Verifies records and decompresses their payloads. Each thread has its own.
class RecordVerifier {
 public:
  explicit RecordVerifier(Framing framing) : framing_(framing) {}

  // May point the payload at bytes that are valid until the next call.
  absl::Status Verify(StreamRecord& record) {
    if (framing_ == Framing::kTfRecord) return VerifyTfRecord(record);
    if (framing_ == Framing::kGrpc) return VerifyGrpc(record);
    return absl::OkStatus();
  }

 private:
  static absl::Status VerifyTfRecord(const StreamRecord& record);
  absl::Status VerifyGrpc(StreamRecord& record);

  Framing framing_;
  std::optional<Input> decompressed_;
};

class RecordSource {
 public:
  RecordSource(Input input, Framing framing);
  static RecordSource& FromReader(RecordReader& reader) {
    return *reader.source_;
  }

  // The rest of the current batch, or the next one; empty at the end and after
  // an error. Its frames are contiguous, and valid until the next call of
  // TakeBatch or IsReady.
  absl::Span<StreamRecord> TakeBatch();

  // As in RecordReader.
  const StreamRecord* Next();
  bool SkipCorruptRecord();
  absl::Status AnnotateError(const StreamRecord& record,
                             const absl::Status& status) const;
  bool IsReady() { return RefillBatch(/*may_block=*/false); }
  std::string FormatRecordLocation(const StreamRecord& record) const;
  const absl::Status& status() const { return status_; }
  absl::string_view trailer() const { return trailer_; }
  Framing framing() const { return framing_; }
  const Input& input() const { return input_; }

 private:
  // Reads until a record, the end or an error. Returns false if that would
  // block and `may_block` is false.
  bool RefillBatch(bool may_block);
  absl::Status SplitWindow();
  void FinishReading(const StreamRecord& position, const absl::Status& status);

  Input input_;
  Framing framing_;
  std::unique_ptr<RecordSplitter> splitter_;
  RecordVerifier verifier_;

  InputWindow window_;
  size_t required_size_ = 1;  // The size of window that the splitter requires.
  std::vector<StreamRecord> batch_;
  size_t consumed_count_ = 0;  // Records of `batch_`.

  bool has_ended_ = false;
  bool is_at_corrupt_record_ = false;
  absl::Status status_;
  absl::string_view trailer_;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_IO_INTERNAL_RECORDS_RECORD_SOURCE_H_
