#include "dynmsg/file/internal/record_editor.h"

#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/base/status.h"
#include "dynmsg/edit/edit.h"
#include "dynmsg/file/edit.h"
#include "dynmsg/file/internal/detection.h"
#include "dynmsg/file/internal/record_encoder.h"
#include "dynmsg/file/internal/scan.h"
#include "dynmsg/file/reader.h"
#include "dynmsg/file/writer.h"
#include "dynmsg/format/document.h"
#include "dynmsg/format/loss.h"
#include "dynmsg/format/print.h"
#include "dynmsg/io/records.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/view.h"

namespace dynmsg::internal {

bool EditPass::KeepsFormat() const {
  const FileEncoding stored = input.encoding();
  if (stored.format != encoding.format || is_new_message) return false;
  return encoding.format != Format::kJson ||
         (stored.framing == encoding.framing &&
          options.writer.json == JsonStyleOptions());
}

bool EditPass::EditsText() const {
  return KeepsFormat() && encoding.format == Format::kText;
}

bool EditPass::ShowsRecords() const {
  const WriterOptions& writer = options.writer;
  return is_display && encoding.format != Format::kBinary &&
         encoding.framing == Framing::kNone &&
         (writer.encoding.format || writer.json.indent) &&
         !writer.encoding.framing;
}

bool EditPass::HoldsOneMessage() const {
  return encoding.framing == Framing::kNone && !ShowsRecords();
}

bool KeepsFrames(const EditPass& pass) {
  return pass.KeepsFormat() &&
         pass.input.encoding().framing == pass.encoding.framing &&
         !pass.has_several_inputs;
}

absl::Status MakeNoMessageLeftError() {
  return absl::FailedPreconditionError(
      "no message is left, and an empty file would read back as one empty "
      "message");
}

RecordEditor::RecordEditor(const EditPass& pass, ThreadEditCounts& counts)
    : pass_(pass),
      counts_(counts),
      keeps_format_(pass.KeepsFormat()),
      keeps_frames_(KeepsFrames(pass)),
      edits_text_(pass.EditsText()),
      holds_one_message_(pass.HoldsOneMessage()),
      can_drop_records_(pass.input.is_stream() ||
                        IsStream(pass.encoding.framing) ||
                        pass.has_several_inputs || pass.input.filter()),
      encoder_(pass.input.type(), pass.encoding, pass.options.writer,
               pass.is_display) {}

absl::Status RecordEditor::operator()(const DecodedRecord& record, Sink sink) {
  if (keeps_format_ && !can_drop_records_ &&
      pass_.encoding.format == Format::kBinary) {
    return EditLargeMessage(record, sink);
  }
  ThreadEditCounts::RecordResult result;
  if (record.is_selected) {
    ABSL_ASSIGN_OR_RETURN(result, ApplyEdit(record));
    // Copying the stored JSON would publish keys that the edit never saw.
    if (record.has_losses && !edits_text_ &&
        !std::exchange(result.is_changed, true)) {
      counts_.SetChanged();
    }
  } else if (pass_.options.unselected == UnselectedRecords::kDrop) {
    result.is_deleted = true;
  }
  if (result.is_deleted && can_drop_records_) {
    outcome_ = Outcome::kDropped;
    counts_.SetChanged();
    return pass_.is_in_place && holds_one_message_ ? MakeNoMessageLeftError()
                                                   : absl::OkStatus();
  }
  if (pass_.is_new_message) {
    ABSL_RETURN_IF_ERROR(encoder_.Validate(edited_));
  }
  ABSL_RETURN_IF_ERROR(StartRecord(record, sink));
  if (keeps_format_ && !result.is_changed) {
    outcome_ = Outcome::kCopied;
    return WritePayload(record, record.stored->payload, sink);
  }
  if (keeps_format_ && pass_.encoding.format != Format::kJson) {
    outcome_ = Outcome::kSpliced;
    return WritePayload(record, edited_, sink);
  }
  outcome_ = Outcome::kRegenerated;
  message_bytes_ = result.is_changed ? edited_ : record.bytes;
  return WriteRegenerated(record, sink);
}

// Writes a message of any size without a copy of it.
absl::Status RecordEditor::EditLargeMessage(const DecodedRecord& record,
                                            Sink sink) {
  ABSL_RETURN_IF_ERROR(StartRecord(record, sink));
  EditReport& report = counts_.report();
  ABSL_RETURN_IF_ERROR(pass_.edit.Apply(
      record.bytes,
      [&](absl::string_view piece) {
        return report.changed || !pass_.is_in_place ? sink(piece)
                                                    : absl::OkStatus();
      },
      &report));
  outcome_ = counts_.FinishRecord(record.stored->number).is_changed
                 ? Outcome::kSpliced
                 : Outcome::kCopied;
  return absl::OkStatus();
}

absl::StatusOr<ThreadEditCounts::RecordResult> RecordEditor::ApplyEdit(
    const DecodedRecord& record) {
  if (edits_text_) {
    absl::StatusOr<std::string> text =
        pass_.edit.ApplyToText(record.stored->payload, &counts_.report());
    if (IsLossError(text.status())) {
      // No option allows this loss, so the error does not have that reason.
      return ReclassifyError(
          AppendHint(text.status(),
                     "keep cannot edit text that holds more than its message"),
          absl::StatusCode::kFailedPrecondition, ErrorReason::kUnspecified);
    }
    ABSL_ASSIGN_OR_RETURN(edited_, std::move(text));
  } else {
    edited_.clear();
    const auto append = [&](absl::string_view piece) {
      edited_.append(piece);
      return absl::OkStatus();
    };
    ABSL_RETURN_IF_ERROR(
        pass_.edit.Apply(record.bytes, append, &counts_.report()));
  }
  return counts_.FinishRecord(record.stored->number);
}

absl::Status RecordEditor::StartRecord(const DecodedRecord& record, Sink sink) {
  if (pass_.output == nullptr || pass_.is_in_place ||
      pass_.encoding.framing != Framing::kNone) {
    return absl::OkStatus();
  }
  if (holds_one_message_) return pass_.output->CountUnframedMessage();
  return pass_.encoding.format == Format::kText
             ? WriteRecordHeading(pass_.input, pass_.has_several_inputs,
                                  *record.stored, sink)
             : absl::OkStatus();
}

absl::Status RecordEditor::WriteRegenerated(const DecodedRecord& record,
                                            Sink sink) {
  if (pass_.input.format() != Format::kJson ||
      pass_.encoding.format != Format::kJson) {
    return encoder_.Write(message_bytes_, sink);
  }
  // From JSON to JSON, the style, the byte order mark and the line ends stay.
  const Type& type = pass_.input.type();
  const absl::string_view original = record.stored->payload;
  const JsonOptions style =
      ApplyJsonStyle(DetectJsonStyle(type, original), pass_.options.writer,
                     pass_.encoding.framing, /*is_display=*/false);
  const bool is_unframed = pass_.encoding.framing == Framing::kNone;
  json_ = is_unframed && original.starts_with(kUtf8ByteOrderMark)
              ? kUtf8ByteOrderMark
              : "";
  ABSL_RETURN_IF_ERROR(
      PrintJson(MessageView(type, message_bytes_), style, json_));
  if (is_unframed) {
    if (absl::StrContains(original, "\r\n")) {
      absl::StrReplaceAll({{"\n", "\r\n"}}, &json_);
    }
    json_.append(
        pass_.input.is_stream()
            ? "\n"
            : original.substr(
                  absl::StripTrailingAsciiWhitespace(original).size()));
  }
  return WritePayload(record, json_, sink);
}

absl::Status RecordEditor::WritePayload(const DecodedRecord& record,
                                        absl::string_view payload,
                                        Sink sink) const {
  const Framing framing = pass_.encoding.framing;
  if (pass_.output != nullptr && pass_.output->is_terminal() &&
      !pass_.options.dry_run_target) {
    return WriteRecord(framing, EscapeControlCharacters(payload), sink);
  }
  return keeps_frames_ ? RewriteRecord(framing, *record.stored, payload, sink)
                       : WriteRecord(framing, payload, sink);
}

}  // namespace dynmsg::internal
