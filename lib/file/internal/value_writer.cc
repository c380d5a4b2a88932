#include "dynmsg/file/internal/value_writer.h"

#include <cstddef>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/color.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/base/status.h"
#include "dynmsg/file/file_ref.h"
#include "dynmsg/file/internal/output_encoding.h"
#include "dynmsg/file/internal/path_traits.h"
#include "dynmsg/file/internal/record_encoder.h"
#include "dynmsg/file/internal/scan.h"
#include "dynmsg/file/query.h"
#include "dynmsg/file/reader.h"
#include "dynmsg/file/writer.h"
#include "dynmsg/format/loss.h"
#include "dynmsg/format/print.h"
#include "dynmsg/format/value_text.h"
#include "dynmsg/io/internal/files/posix.h"
#include "dynmsg/io/records.h"
#include "dynmsg/path/internal/evaluate.h"
#include "dynmsg/path/path.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/source/view.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg::internal {
namespace {

constexpr size_t kLineBufferBytes = size_t{64} << 10;

bool IsStringOrBytes(const ValueView& value) {
  return value.type() == google::protobuf::FieldDescriptor::TYPE_BYTES ||
         value.type() == google::protobuf::FieldDescriptor::TYPE_STRING;
}

// Counts, lengths and indexes are not fields, so JSON does not quote them.
bool SelectsComputedNumbers(const Path& path) {
  const std::vector<ResultType> types = path.GetResultTypes();
  return IsComputedPath(path.text()) && types.size() == 1 &&
         types[0].field == nullptr;
}

bool MayBeLarge(const ValueView& value) {
  return value.is_message() ||
         (IsStringOrBytes(value) &&
          value.As<absl::string_view>().value_or("").size() > kLineBufferBytes);
}

std::string FormatMatchPathForError(const Match& match) {
  return FormatFieldPathForError(MatchState::FromMatch(match).path_node);
}

bool HasNulByte(const ValueView& value) {
  return IsStringOrBytes(value) &&
         absl::StrContains(value.As<absl::string_view>().value_or(""), '\0');
}

}  // namespace

absl::Status ValueWriter::Context::Check() const {
  if (encoding.format == Format::kBinary &&
      (options.with_paths || options.null_terminated)) {
    return absl::InvalidArgumentError(
        "binary output has no paths and no NUL terminators");
  }
  const bool writes_messages =
      has_messages && (encoding.format != Format::kText || IsTextFile());
  if (!writes_messages && output.replaces_source()) {
    return AnnotateFileError(
        output.target().name(),
        absl::InvalidArgumentError("plain values would replace this input"));
  }
  return absl::OkStatus();
}

bool ValueWriter::Context::IsTextFile() const {
  if (!has_messages || encoding.format != Format::kText ||
      encoding.framing != Framing::kNone || IsDisplay(output.target())) {
    return false;
  }
  return !options.writer.encoding.format ||
         ParseFileName(output.target().path()).encoding.format == Format::kText;
}

bool ValueWriter::Context::HoldsOneValue() const {
  return IsTextFile() || (encoding.framing == Framing::kNone &&
                          encoding.format == Format::kBinary);
}

ValueWriter::ValueWriter(const Context& context)
    : context_(context),
      writes_lines_(context.encoding.format != Format::kBinary &&
                    GetDefaultFormat(context.encoding.framing) !=
                        Format::kBinary),
      is_text_file_(context.IsTextFile()),
      text_{.bytes = context.options.bytes,
            .escape_controls = context.output.is_terminal()},
      json_(ApplyJsonStyle(
          {.int64_as_numbers = SelectsComputedNumbers(context.path)},
          context.options.writer, context.encoding.framing,
          IsDisplay(context.output.target()))) {}

absl::Status ValueWriter::operator()(const DecodedRecord& record, Sink sink) {
  const bool has_warned = report_.first_unsearched_path.has_value();
  absl::Status status;
  const auto write_match = [&](const Match& match) {
    // Threads share this flag, so it is written only once.
    if (!context_.has_match.load(std::memory_order_relaxed)) {
      context_.has_match = true;
    }
    status = WriteMatch(record, match, sink);
    return status.ok();
  };
  status.Update(context_.path.Select(record.message(), write_match, &report_));
  if (!has_warned && report_.first_unsearched_path) {
    context_.input.AddWarning(
        *record.stored,
        MakeUnknownFieldsWarning(*report_.first_unsearched_path));
  }
  status.Update(FlushBuffer(sink));
  return status;
}

absl::Status ValueWriter::WriteMatch(const DecodedRecord& record,
                                     const Match& match, Sink sink) {
  absl::Status status;
  if (is_text_file_ && match.value().is_message()) {
    status = WriteTextFile(record, match, sink);
  } else {
    status = writes_lines_ ? WriteLine(record, match, sink)
                           : WriteAsRecord(match.value(), sink);
  }
  if (status.ok() || (!IsLossError(status) && !absl::IsDataLoss(status))) {
    return status;
  }
  const std::string path = FormatMatchPathForError(match);
  return path == "." ? status : AnnotateStatus(path, status);
}

template <typename Out>
absl::Status ValueWriter::PrintValue(const ValueView& value, Out& out) const {
  return context_.encoding.format == Format::kJson
             ? PrintJson(value, json_, out)
             : AppendValue(value, text_, out);
}

absl::Status ValueWriter::WriteLine(const DecodedRecord& record,
                                    const Match& match, Sink sink) {
  const QueryOptions& options = context_.options;
  const size_t line_start = buffer_.size();
  if (options.with_paths) {
    std::string label;
    AppendRecordLabel(context_.input, context_.names_file, *record.stored,
                      label);
    label += match.path();
    absl::StrAppend(
        &buffer_,
        json_.color ? ColorizeText(true, AnsiStyle::kCyan, label) : label,
        " = ");
  }
  const ValueView& value = match.value();
  // Only a string or bytes value can put a NUL in the buffer.
  const bool may_print_nul = options.null_terminated && HasNulByte(value);
  if (record.bytes.size() >= kMaxBufferedMessageBytes && MayBeLarge(value) &&
      !may_print_nul) {
    ABSL_RETURN_IF_ERROR(FlushBuffer(sink));
    ABSL_RETURN_IF_ERROR(PrintValue(value, sink));
  } else {
    absl::Status status = PrintValue(value, buffer_);
    if (may_print_nul && buffer_.find('\0', line_start) != std::string::npos) {
      status =
          AttachErrorDetail(absl::FailedPreconditionError(absl::StrCat(
                                FormatMatchPathForError(match),
                                ": the value has a NUL byte, which would "
                                "read as its terminator")),
                            {.field_path = FormatMatchPathForError(match)});
    }
    if (!status.ok()) {
      buffer_.resize(line_start);
      return status;
    }
  }
  buffer_ += options.null_terminated ? '\0' : '\n';
  return buffer_.size() < kLineBufferBytes ? absl::OkStatus()
                                           : FlushBuffer(sink);
}

absl::Status ValueWriter::WriteTextFile(const DecodedRecord& record,
                                        const Match& match, Sink sink) {
  ABSL_RETURN_IF_ERROR(context_.output.CountUnframedMessage());
  const WriterOptions& options = context_.options.writer;
  // Copying a part to another file leaves the comments in the input.
  if (match.path() == "." ||
      context_.output.target().ReplacesAnyOf({context_.input.source()})) {
    ABSL_RETURN_IF_ERROR(CheckNoCommentIsLost(context_.input, record, options));
  }
  ABSL_ASSIGN_OR_RETURN(const MessageView message,
                        match.value().As<MessageView>());
  ABSL_RETURN_IF_ERROR(FlushBuffer(sink));
  return PrintText(message, {.lossy = options.lossy}, sink);
}

absl::Status ValueWriter::WriteAsRecord(const ValueView& value, Sink sink) {
  const FileEncoding& encoding = context_.encoding;
  if (encoding.framing == Framing::kNone) {
    ABSL_RETURN_IF_ERROR(context_.output.CountUnframedMessage());
  }
  std::string payload;
  if (encoding.format != Format::kBinary) {
    ABSL_RETURN_IF_ERROR(PrintValue(value, payload));
  } else if (value.is_message()) {
    ABSL_ASSIGN_OR_RETURN(const MessageView message, value.As<MessageView>());
    if (encoding.framing == Framing::kNone) return PrintBinary(message, sink);
    payload = message.ToBytes();
  } else if (IsStringOrBytes(value)) {
    ABSL_ASSIGN_OR_RETURN(const auto bytes, value.As<absl::string_view>());
    return WriteRecord(encoding.framing, bytes, sink);
  } else {
    return AttachErrorDetail(
        absl::InvalidArgumentError(
            "binary output takes messages, strings and bytes, not numbers"),
        {.reason = ErrorReason::kOutputFormatRequired,
         .suggested_value = "text"});
  }
  return WriteRecord(encoding.framing, payload, sink);
}

absl::Status ValueWriter::FlushBuffer(Sink sink) {
  if (buffer_.empty()) return absl::OkStatus();
  absl::Status status = sink(buffer_);
  buffer_.clear();
  return status;
}

}  // namespace dynmsg::internal
