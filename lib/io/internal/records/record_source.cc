#include "dynmsg/io/internal/records/record_source.h"

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/cord.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/status.h"
#include "dynmsg/io/framing.h"
#include "dynmsg/io/input.h"
#include "dynmsg/io/internal/compression/magic_number.h"
#include "dynmsg/io/internal/records/checksum.h"
#include "dynmsg/io/internal/records/frame_header.h"
#include "dynmsg/io/internal/records/splitter.h"
#include "dynmsg/io/records.h"
#include "dynmsg/wire/internal/record.h"

namespace dynmsg::internal {

absl::Status RecordVerifier::VerifyTfRecord(const StreamRecord& record) {
  ABSL_RETURN_IF_ERROR(CheckFrameHeader(Framing::kTfRecord, record.frame));
  const absl::string_view payload = record.payload;
  if (MaskCrc(Crc32c(payload)) !=
      LoadFixed<uint32_t>(payload.data() + payload.size())) {
    return AttachErrorReason(
        absl::DataLossError(
            "the checksum of its data is wrong: the file is corrupt"),
        ErrorReason::kChecksumMismatch);
  }
  return absl::OkStatus();
}

// The compression's name is in an HTTP header, so the magic number decides.
absl::Status RecordVerifier::VerifyGrpc(StreamRecord& record) {
  ABSL_RETURN_IF_ERROR(CheckFrameHeader(Framing::kGrpc, record.frame));
  if (record.frame[0] == 0 || record.payload.empty()) return absl::OkStatus();
  InputOptions options;
  options.compression = FindCompressionByMagicNumber(record.payload);
  if (options.compression == Compression::kNone) {
    return absl::DataLossError(
        "it is flagged as compressed, but not with gzip, deflate or zstd");
  }
  ABSL_ASSIGN_OR_RETURN(Input input,
                        Input::FromBytes(record.payload, "", options));
  ABSL_ASSIGN_OR_RETURN(record.payload,
                        decompressed_.emplace(std::move(input)).ReadAll());
  return absl::OkStatus();
}

RecordSource::RecordSource(Input input, Framing framing)
    : input_(std::move(input)),
      framing_(framing),
      splitter_(IsCheckpoint(framing)
                    ? MakeCheckpointSplitter(framing, input_.path(),
                                             input_.options().use_mmap)
                    : MakeStreamSplitter(framing)),
      verifier_(framing) {
  window_.offset = input_.offset();
}

absl::Span<StreamRecord> RecordSource::TakeBatch() {
  if (is_at_corrupt_record_) return {};
  RefillBatch(/*may_block=*/true);
  return absl::MakeSpan(batch_).subspan(
      std::exchange(consumed_count_, batch_.size()));
}

const StreamRecord* RecordSource::Next() {
  if (is_at_corrupt_record_) return nullptr;
  if (consumed_count_ == batch_.size()) {
    RefillBatch(/*may_block=*/true);
    if (batch_.empty()) return nullptr;
  }
  StreamRecord& record = batch_[consumed_count_++];
  const absl::Status status = verifier_.Verify(record);
  if (status.ok()) return &record;
  status_ = input_.CheckNotTruncated();
  is_at_corrupt_record_ = true;
  status_.Update(AnnotateError(record, status));
  return nullptr;
}

bool RecordSource::SkipCorruptRecord() {
  if (!is_at_corrupt_record_ ||
      GetErrorReason(status_) != ErrorReason::kChecksumMismatch) {
    return false;
  }
  is_at_corrupt_record_ = false;
  status_ = absl::OkStatus();
  return true;
}

bool RecordSource::RefillBatch(bool may_block) {
  if (consumed_count_ < batch_.size() || is_at_corrupt_record_) return true;
  batch_.clear();
  consumed_count_ = 0;
  while (batch_.empty() && !has_ended_) {
    if (!may_block && !window_.at_end && !input_.IsReady(required_size_)) {
      return false;
    }
    const absl::Status status = SplitWindow();
    if (!status.ok() || (batch_.empty() && window_.at_end)) {
      FinishReading(
          {{}, {}, {}, window_.number, window_.offset, splitter_->line()},
          status);
    }
  }
  return true;
}

absl::Status RecordSource::SplitWindow() {
  // After the end, this moves no bytes, and only releases pages.
  ABSL_ASSIGN_OR_RETURN(window_.bytes,
                        input_.PeekWithoutAnnotation(required_size_));
  window_.at_end |= window_.bytes.size() < required_size_;
  ABSL_ASSIGN_OR_RETURN(const size_t size, splitter_->Split(window_, batch_));
  if (batch_.empty()) {
    required_size_ = size;
    return absl::OkStatus();
  }
  required_size_ = 1;
  input_.Skip(size);
  window_.offset += size;
  window_.number += batch_.size();
  return absl::OkStatus();
}

void RecordSource::FinishReading(const StreamRecord& position,
                                 const absl::Status& status) {
  has_ended_ = true;
  status_ = input_.CheckNotTruncated();
  status_.Update(AnnotateError(position, status));
  if (status_.ok() && framing_ == Framing::kJsonl) trailer_ = window_.bytes;
}

absl::Status RecordSource::AnnotateError(const StreamRecord& record,
                                         const absl::Status& status) const {
  if (status.ok() || framing_ == Framing::kNone) {
    return input_.AnnotateError(status);
  }
  ErrorDetail detail = GetErrorDetail(input_.AnnotateError(status));
  detail.record_index = record.number - 1;
  if (!detail.offset) detail.offset = record.offset;
  // A JSON parser counts the lines of one record.
  if (framing_ == Framing::kJsonl) detail.line = record.line;
  absl::Status annotated =
      AttachErrorDetail(absl::Status(status.code(), status.message()), detail);
  status.ForEachPayload([&](absl::string_view key, const absl::Cord& payload) {
    if (!annotated.GetPayload(key)) annotated.SetPayload(key, payload);
  });
  return AnnotateStatus(FormatRecordLocation(record), annotated);
}

std::string RecordSource::FormatRecordLocation(
    const StreamRecord& record) const {
  constexpr size_t kMaxKeyBytesShown = 200;
  std::string location = input_.name();
  if (framing_ == Framing::kNone) return location;
  absl::StrAppend(&location, location.empty() ? "" : ": ", "record ",
                  record.number);
  if (framing_ == Framing::kJsonl) {
    absl::StrAppend(&location, " at line ", record.line);
  } else if (record.key.empty()) {
    absl::StrAppend(&location, " at byte ", record.offset);
  } else {
    absl::StrAppend(&location, " with key \"",
                    absl::CHexEscape(record.key.substr(0, kMaxKeyBytesShown)),
                    "\"");
  }
  return location;
}

}  // namespace dynmsg::internal
