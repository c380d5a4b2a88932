#include "dynmsg/file/internal/change_lister.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/base/status.h"
#include "dynmsg/file/internal/edit_totals.h"
#include "dynmsg/file/internal/record_editor.h"
#include "dynmsg/file/internal/scan.h"
#include "dynmsg/file/internal/typed_input.h"
#include "dynmsg/file/reader.h"
#include "dynmsg/format/parse.h"
#include "dynmsg/inspect/diff.h"
#include "dynmsg/io/input.h"
#include "dynmsg/io/records.h"

namespace dynmsg::internal {

ChangeLister::ChangeLister(const EditPass& pass, ThreadEditCounts& counts,
                           Differ differ, bool names_file)
    : pass_(pass),
      editor_(pass, counts),
      differ_(std::move(differ)),
      line_prefix_(names_file ? absl::StrCat(pass.input.name(), ": ") : "") {}

absl::Status ChangeLister::operator()(const DecodedRecord& record, Sink sink) {
  output_.clear();
  ABSL_RETURN_IF_ERROR(editor_(record, [&](absl::string_view piece) {
    output_.append(piece);
    return absl::OkStatus();
  }));
  const RecordEditor::Outcome outcome = editor_.outcome();
  if (outcome == RecordEditor::Outcome::kCopied) return absl::OkStatus();

  const TypedInput& input = pass_.input;
  std::string parsed;
  std::vector<absl::Status> losses;
  if (input.format() != Format::kBinary) {
    ABSL_ASSIGN_OR_RETURN(
        parsed,
        ParseToBinary(input.type(), input.format(), record.stored->payload,
                      {.partial = true, .lossy = true, .losses = &losses}));
  }
  const DiffRecord before = {
      input.format() == Format::kBinary ? record.stored->payload : parsed,
      input.is_stream() ? record.stored->number : 0};
  const auto write_difference =
      [&](const Difference& difference) -> absl::Status {
    ABSL_RETURN_IF_ERROR(sink(line_prefix_));
    return WriteDifference(difference, {.color = pass_.options.writer.color},
                           sink);
  };
  if (outcome == RecordEditor::Outcome::kDropped) {
    std::optional<DiffRecord> remaining = before;
    return differ_
        .CompareStreams([&] { return std::exchange(remaining, std::nullopt); },
                        [] { return std::optional<DiffRecord>(); },
                        write_difference)
        .status();
  }

  // A splice leaves in the text what the message cannot represent.
  if (outcome == RecordEditor::Outcome::kSpliced) losses.clear();
  absl::StatusOr<absl::string_view> after = ReadOutputMessage();
  if (!after.ok() && outcome == RecordEditor::Outcome::kRegenerated) {
    losses.push_back(
        AnnotateStatus("the output would not read back", after.status()));
    after = editor_.message_bytes();
  }
  ABSL_RETURN_IF_ERROR(after.status());
  const absl::StatusOr<bool> differs =
      differ_.CompareRecords(before, {*after, before.number}, write_difference);
  if (!differs.ok()) {
    return AppendHint(differs.status(),
                      absl::IsDataLoss(differs.status())
                          ? "the second input is the edited message"
                          : "");
  }
  for (const absl::Status& loss : losses) {
    ABSL_RETURN_IF_ERROR(WriteNote(record, "-", loss.message(), sink));
  }
  if (*differs || outcome != RecordEditor::Outcome::kSpliced) {
    return absl::OkStatus();
  }
  return WriteNote(record, "~", ".: the stored data changes, but no value does",
                   sink);
}

absl::StatusOr<absl::string_view> ChangeLister::ReadOutputMessage() {
  const FileEncoding& encoding = pass_.encoding;
  // A display of unknown fields is not for reading back, and loses nothing.
  if (editor_.outcome() == RecordEditor::Outcome::kRegenerated &&
      pass_.is_display && encoding.format == Format::kText &&
      !pass_.options.writer.lossy) {
    return editor_.message_bytes();
  }
  absl::string_view payload = output_;
  if (encoding.framing != Framing::kNone) {
    ABSL_ASSIGN_OR_RETURN(
        Input input,
        Input::FromBytes(output_, "", {.compression = Compression::kNone}));
    RecordReader reader(std::move(input), encoding.framing);
    const StreamRecord* record = reader.Next();
    if (record == nullptr) {
      return AnnotateStatus("the edited record", reader.status());
    }
    payload = output_message_ = record->payload;
  }
  if (encoding.format == Format::kBinary) return payload;
  ABSL_ASSIGN_OR_RETURN(
      output_message_,
      ParseToBinary(pass_.input.type(), encoding.format, payload,
                    {.partial = true, .lossy = true}));
  return output_message_;
}

absl::Status ChangeLister::WriteNote(const DecodedRecord& record,
                                     absl::string_view marker,
                                     absl::string_view text, Sink sink) const {
  std::string line = absl::StrCat(line_prefix_, marker, " ");
  AppendRecordLabel(pass_.input, /*names_file=*/false, *record.stored, line);
  absl::StrAppend(&line, EscapeControlCharacters(text), "\n");
  return sink(line);
}

}  // namespace dynmsg::internal
