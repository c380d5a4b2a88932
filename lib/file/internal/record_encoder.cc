#include "dynmsg/file/internal/record_encoder.h"

#include <memory>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/base/status.h"
#include "dynmsg/file/internal/typed_input.h"
#include "dynmsg/file/reader.h"
#include "dynmsg/file/writer.h"
#include "dynmsg/format/document.h"
#include "dynmsg/format/loss.h"
#include "dynmsg/format/print.h"
#include "dynmsg/inspect/check.h"
#include "dynmsg/io/records.h"
#include "dynmsg/message/message.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/view.h"

namespace dynmsg::internal {

JsonOptions ApplyJsonStyle(JsonOptions style, const WriterOptions& options,
                           Framing framing, bool is_display) {
  style.proto_names |= options.json.proto_names;
  style.int64_as_numbers |= options.json.int64_as_numbers;
  style.enums_as_numbers |= options.json.enums_as_numbers;
  style.defaults |= options.json.defaults;
  if (options.json.indent) style.indent = *options.json.indent;
  if (framing != Framing::kNone) style.indent = "";
  style.color = options.color && is_display;
  style.lossy = options.lossy;
  return style;
}

absl::Status CheckNoCommentIsLost(const TypedInput& input,
                                  const DecodedRecord& record,
                                  const WriterOptions& options) {
  if (input.format() != Format::kText || options.lossy) return absl::OkStatus();
  const std::optional<std::string> location =
      FindComment(record.stored->payload);
  if (!location) return absl::OkStatus();
  return MakeLossError(absl::StrCat(
      *location, ": regenerating the text would discard this comment"));
}

RecordEncoder::RecordEncoder(const Type& type, const FileEncoding& encoding,
                             const WriterOptions& options, bool is_display)
    : type_(type),
      encoding_(encoding),
      options_(std::make_shared<const WriterOptions>(options)),
      json_(ApplyJsonStyle({.indent = "  "}, *options_, encoding.framing,
                           is_display)),
      text_{.show_unknown = is_display && !options.lossy,
            .color = json_.color,
            .lossy = options.lossy},
      checker_(type) {}

absl::Status RecordEncoder::Validate(absl::string_view bytes) {
  const absl::Status status =
      checker_.Check(bytes, [](const CheckFinding& finding) {
        if (finding.is_warning) return absl::OkStatus();
        return AttachErrorDetail(
            AnnotateStatus(finding.path,
                           absl::FailedPreconditionError(finding.message)),
            {.field_path = finding.path});
      });
  if (status.ok()) return absl::OkStatus();
  // What still parses is a missing required field or a malformed Any payload.
  ABSL_RETURN_IF_ERROR(Message::ParsePartialFrom(type_, bytes).status());
  return options_->partial
             ? absl::OkStatus()
             : AttachErrorReason(status, ErrorReason::kMissingRequiredField);
}

template <typename Out>
absl::Status RecordEncoder::Print(absl::string_view bytes, Out& out) const {
  const MessageView message(type_, bytes);
  return encoding_.format == Format::kJson ? PrintJson(message, json_, out)
                                           : PrintText(message, text_, out);
}

absl::Status RecordEncoder::Write(absl::string_view bytes, Sink sink) {
  if (encoding_.format == Format::kBinary) {
    ABSL_RETURN_IF_ERROR(Validate(bytes));
    return WriteRecord(encoding_.framing, bytes, sink);
  }
  const bool is_framed = encoding_.framing != Framing::kNone;
  buffer_.clear();
  ABSL_RETURN_IF_ERROR(is_framed || bytes.size() < kMaxBufferedMessageBytes
                           ? Print(bytes, buffer_)
                           : Print(bytes, sink));
  if (is_framed) return WriteRecord(encoding_.framing, buffer_, sink);
  if (encoding_.format == Format::kJson) buffer_ += '\n';
  return sink(buffer_);
}

}  // namespace dynmsg::internal
