#include "dynmsg/file/internal/record_decoder.h"

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/base/status.h"
#include "dynmsg/file/internal/explanation.h"
#include "dynmsg/file/internal/typed_input.h"
#include "dynmsg/file/internal/validation.h"
#include "dynmsg/file/reader.h"
#include "dynmsg/format/parse.h"
#include "dynmsg/io/records.h"
#include "dynmsg/path/path.h"
#include "dynmsg/schema/schema.h"

namespace dynmsg::internal {
namespace {

constexpr uint64_t kRecordsPerProgress = 1024;

}  // namespace

RecordDecoder::RecordDecoder(TypedInput& input, DecodeMode mode)
    : input_(input),
      mode_(mode == DecodeMode::kValidated && input.options().force
                ? DecodeMode::kTopLevel
                : mode),
      has_keys_(IsCheckpoint(input.encoding().framing)),
      is_plain_binary_(input.format() == Format::kBinary && !input.filter() &&
                       mode_ != DecodeMode::kValidated) {}

absl::Status RecordDecoder::DecodeAndFilter(DecodedRecord& decoded) {
  const StreamRecord& stored = *decoded.stored;
  if (input_.format() == Format::kBinary) {
    ABSL_RETURN_IF_ERROR(CheckBinary(stored));
  } else if (mode_ != DecodeMode::kStored || input_.filter()) {
    if (!input_.has_type()) {
      return AttachErrorReason(
          absl::InvalidArgumentError("only binary is read without a type"),
          ErrorReason::kSchemaRequired);
    }
    const auto parse = [&](bool lossy) {
      return ParseToBinary(input_.type(), input_.format(), stored.payload,
                           {.partial = true, .lossy = lossy});
    };
    absl::StatusOr<std::string> bytes = parse(/*lossy=*/false);
    decoded.has_losses = input_.options().lossy && !bytes.ok();
    if (decoded.has_losses) bytes = parse(/*lossy=*/true);
    ABSL_ASSIGN_OR_RETURN(bytes_, std::move(bytes));
    decoded.bytes = bytes_;
  }
  const std::optional<Filter>& filter = input_.filter();
  if (!filter) return absl::OkStatus();
  const bool has_warned = filter_report_.first_unsearched_path.has_value();
  ABSL_ASSIGN_OR_RETURN(decoded.is_selected,
                        filter->Matches(decoded.message(), &filter_report_));
  if (!has_warned && filter_report_.first_unsearched_path) {
    input_.AddWarning(stored, MakeUnknownFieldsWarning(
                                  *filter_report_.first_unsearched_path));
  }
  return absl::OkStatus();
}

absl::Status RecordDecoder::CheckBinary(const StreamRecord& stored) {
  const Type& type = input_.type();
  if (mode_ == DecodeMode::kValidated) {
    if (absl::Status status = ValidateMessage(type, stored.payload);
        !status.ok()) {
      // No option accepts a truncated message.
      ABSL_RETURN_IF_ERROR(WalkTopLevel(type, stored.payload).status());
      if (!absl::IsDataLoss(status)) return status;
      return ReclassifyError(
          AppendHint(status, "an input is validated before it is replaced"),
          status.code(), ErrorReason::kValidationFailed);
    }
    if (stored.number > 1 || !input_.has_type()) return absl::OkStatus();
    return CheckNoOtherTypeFits(type, stored.payload);
  }
  // In a stream, the framing detects truncation.
  if (mode_ != DecodeMode::kTopLevel || stored.number > 1) {
    return absl::OkStatus();
  }
  ABSL_ASSIGN_OR_RETURN(const TopLevelSummary summary,
                        WalkTopLevel(type, stored.payload));
  if (!input_.has_type() || input_.options().force) return absl::OkStatus();
  if (!summary.wire_type_conflict.ok()) {
    input_.AddWarning(
        stored, ExplainReadError(input_, stored, summary.wire_type_conflict));
  } else if (summary.has_unknown_fields) {
    input_.SetSample(stored.payload);
  }
  return absl::OkStatus();
}

absl::StatusOr<const DecodedRecord*> RecordCursor::Next() {
  const ReaderOptions& options = input_.options();
  RecordReader& records = input_.records();
  while (input_.selected_count() != options.max_records) {
    const StreamRecord* stored = records.Next();
    if (stored == nullptr) break;
    if (const absl::Status status = decoder_.Decode(*stored, record_);
        !status.ok()) {
      ABSL_RETURN_IF_ERROR(input_.input().CheckNotTruncated());
      return ExplainStreamError(
          input_, records.AnnotateError(
                      *stored, ExplainReadError(input_, *stored, status)));
    }
    if (stored->number == 1) input_.DeliverWarnings();
    if (options.on_progress && stored->number % kRecordsPerProgress == 0) {
      options.on_progress(input_.input(), stored->number);
    }
    if (!record_.is_selected) continue;
    input_.AddSelectedCount(1);
    return &record_;
  }
  input_.DeliverWarnings();
  ABSL_RETURN_IF_ERROR(input_.input().CheckNotTruncated());
  ABSL_RETURN_IF_ERROR(ExplainStreamError(input_, records.status()));
  return nullptr;
}

}  // namespace dynmsg::internal
