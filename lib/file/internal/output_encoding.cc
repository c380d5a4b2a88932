#include "dynmsg/file/internal/output_encoding.h"

#include <optional>
#include <string>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/base/status.h"
#include "dynmsg/file/file_ref.h"
#include "dynmsg/file/internal/typed_input.h"
#include "dynmsg/file/writer.h"
#include "dynmsg/io/internal/files/posix.h"

namespace dynmsg::internal {
namespace {

using Content = OutputContext::Content;

bool IsIndented(const WriterOptions& options) {
  return options.json.indent && !options.json.indent->empty();
}

absl::Status CheckEncodingIsConsistent(const FileEncoding& encoding,
                                       const WriterOptions& options) {
  ABSL_RETURN_IF_ERROR(CheckWritable(encoding.framing));
  if (encoding.framing == Framing::kJsonl && encoding.format != Format::kJson) {
    return absl::InvalidArgumentError(
        absl::StrCat("JSON Lines cannot hold ", GetFormatName(encoding.format),
                     " messages"));
  }
  if (encoding.framing == Framing::kJsonl && IsIndented(options)) {
    return absl::InvalidArgumentError("JSON Lines cannot be indented");
  }
  if (encoding.format != Format::kJson && options.json != JsonStyleOptions()) {
    return AttachErrorDetail(absl::InvalidArgumentError(absl::StrCat(
                                 "the JSON options do not apply to ",
                                 GetFormatName(encoding.format), " output")),
                             {.reason = ErrorReason::kOutputFormatRequired,
                              .suggested_value = "json"});
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<FileEncoding> ChooseOutputEncoding(
    const FileTarget& target, const WriterOptions& options,
    const OutputContext& context) {
  const EncodingOptions& given = options.encoding;
  const FileName name = ParseFileName(target.path());
  const bool has_known_extension = name.encoding.format.has_value();
  const bool is_edit = context.content == Content::kEditedMessages;
  const bool has_whole_messages =
      is_edit || context.content == Content::kMessages;

  const TypedInput* input =
      context.content == Content::kPlainValues ? nullptr : context.first_input;
  const FileEncoding stored =
      input != nullptr ? input->encoding() : FileEncoding();
  const std::string input_path = input != nullptr ? input->source().path() : "";
  const FileName input_name = ParseFileName(input_path);
  const bool is_display = IsDisplay(target);
  const bool has_same_extension = !is_display && !input_path.empty() &&
                                  input_name.extension == name.extension;
  const bool follows_input =
      has_same_extension || (is_edit && !has_known_extension &&
                             (is_display || stored.format == Format::kBinary));

  std::optional<Format> format = given.format;
  if (!format && given.framing) format = GetDefaultFormat(*given.framing);
  if (!format) format = name.encoding.format;
  if (!format && follows_input) format = stored.format;
  if (!format && (is_display || context.content == Content::kPlainValues)) {
    format = Format::kText;
  }
  if (!format) {
    ABSL_RETURN_IF_ERROR(GetNamedCompression(target).status());
    return AnnotateFileError(
        target.name(),
        AttachErrorReason(
            absl::InvalidArgumentError("its extension does not name a format"),
            ErrorReason::kOutputFormatRequired));
  }

  if (!given.format && input != nullptr && *format != stored.format &&
      target.ReplacesAnyOf({input->source()})) {
    return AnnotateFileError(
        target.name(),
        AttachErrorDetail(
            absl::InvalidArgumentError(absl::StrCat(
                "it holds ", GetFormatName(stored.format),
                ", but would be replaced with ", GetFormatName(*format))),
            {.reason = ErrorReason::kOutputFormatRequired,
             .suggested_value = std::string(GetFormatName(stored.format))}));
  }

  std::optional<Framing> framing =
      given.framing ? given.framing : name.encoding.framing;
  const bool has_length_prefixes =
      GetDefaultFormat(stored.framing) == Format::kBinary &&
      !IsCheckpoint(stored.framing);
  if (!framing && has_length_prefixes && *format == stored.format &&
      (has_same_extension || (has_whole_messages && !has_known_extension))) {
    framing = stored.framing;
  }
  if (!framing && *format == Format::kJson && has_whole_messages &&
      !IsIndented(options) &&
      (IsStream(stored.framing) || context.has_several_inputs)) {
    framing = Framing::kJsonl;
  }

  std::optional<Compression> compression = given.compression;
  if (!compression) {
    ABSL_ASSIGN_OR_RETURN(compression, GetNamedCompression(target));
  }
  // From "a.onnx.gz" to "b.onnx", the name says that the compression goes.
  const bool drops_compression_extension =
      has_same_extension && input_name.encoding.compression;
  if (!compression && follows_input && (is_edit || !has_known_extension) &&
      !drops_compression_extension && !target.IsTerminal()) {
    compression = stored.compression;
  }

  const FileEncoding encoding = {*format, framing.value_or(Framing::kNone),
                                 compression.value_or(Compression::kNone)};
  ABSL_RETURN_IF_ERROR(CheckEncodingIsConsistent(encoding, options));
  return encoding;
}

bool IsDisplay(const FileTarget& target) {
  return !target.IsRegularOrAbsent() &&
         !ParseFileName(target.path()).encoding.format;
}

absl::StatusOr<std::optional<Compression>> GetNamedCompression(
    const FileTarget& target) {
  constexpr absl::string_view kUnsupportedExtensions[] = {".xz", ".bz2", ".lz4",
                                                          ".zip"};
  const FileName name = ParseFileName(target.path());
  if (!absl::c_linear_search(kUnsupportedExtensions, name.extension)) {
    return name.encoding.compression;
  }
  return AnnotateFileError(
      target.name(),
      absl::InvalidArgumentError(absl::StrCat(
          "dynmsg does not write ", name.extension,
          "; use .gz or .zst, or pipe the output to a compressor")));
}

}  // namespace dynmsg::internal
