#include "dynmsg/file/internal/detection.h"

#include <cstddef>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/base/status.h"
#include "dynmsg/format/format.h"
#include "dynmsg/format/parse.h"
#include "dynmsg/io/framing.h"
#include "dynmsg/io/input.h"
#include "dynmsg/schema/schema.h"

namespace dynmsg::internal {
namespace {

// The longest first line by which JSON Lines is recognized.
constexpr size_t kMaxFirstLineBytes = size_t{1} << 20;

// Whether one object fills the first line and another starts the next, which a
// single JSON value never does.
absl::StatusOr<bool> StartsWithJsonLines(Input& input) {
  for (size_t required_size = 1; required_size <= kMaxFirstLineBytes;) {
    ABSL_ASSIGN_OR_RETURN(absl::string_view prefix, input.Peek(required_size));
    if (prefix.size() < required_size) break;
    prefix = prefix.substr(0, kMaxFirstLineBytes);
    required_size = prefix.size() + 1;
    absl::ConsumePrefix(&prefix, kUtf8ByteOrderMark);
    if (!prefix.starts_with('{')) break;
    const size_t line_end = prefix.find('\n');
    if (line_end == absl::string_view::npos) continue;
    if (!absl::StripAsciiWhitespace(prefix.substr(0, line_end))
             .ends_with('}')) {
      break;
    }
    const absl::string_view next =
        absl::StripLeadingAsciiWhitespace(prefix.substr(line_end));
    if (!next.empty()) return next.starts_with('{');
  }
  return false;
}

// Its checksum makes this certain.
bool IsCompleteZlibStream(absl::string_view content) {
  absl::StatusOr<Input> input =
      Input::FromBytes(content, "", {.compression = Compression::kZlib});
  return input.ok() && input->ReadAll().ok();
}

}  // namespace

absl::StatusOr<Framing> DetectFraming(Input& input,
                                      std::optional<Format> format) {
  ABSL_ASSIGN_OR_RETURN(const absl::string_view prefix,
                        input.Peek(kTfRecordHeaderBytes));
  if (StartsWithTfRecord(prefix)) return Framing::kTfRecord;
  if (format.value_or(Format::kJson) != Format::kJson) return Framing::kNone;
  ABSL_ASSIGN_OR_RETURN(const bool has_lines, StartsWithJsonLines(input));
  return has_lines ? Framing::kJsonl : Framing::kNone;
}

absl::Status CheckIsReadable(const Input& input, absl::string_view content,
                             const EncodingOptions& options) {
  const bool is_xz = content.starts_with("\3757zXZ");
  const bool is_bzip2 = content.starts_with("BZh") && content.size() > 4 &&
                        content.substr(4).starts_with("1AY&SY");
  if (is_xz || is_bzip2) {
    const absl::string_view name = is_xz ? "xz" : "bzip2";
    return absl::InvalidArgumentError(absl::StrCat(
        "dynmsg does not read ", name, "; pipe it through ", name, " -dc"));
  }
  if (!options.compression && input.compression() == Compression::kNone &&
      input.GetApparentCompression() == Compression::kZlib &&
      IsCompleteZlibStream(content)) {
    return AttachErrorDetail(
        absl::InvalidArgumentError(
            "the data is compressed with zlib, which only an "
            "option or the extension .zlib selects"),
        {.reason = ErrorReason::kInputCompressionRequired,
         .suggested_value = "zlib"});
  }
  // No message starts with a zero byte.
  if (!options.framing && content.starts_with('\0') &&
      HasSsTableMagicNumber(content)) {
    return AttachErrorReason(
        absl::InvalidArgumentError(
            "this is a TensorFlow checkpoint, whose framing is tf-table "
            "(V1), or tf-bundle or tf-object-graph (a V2 .index)"),
        ErrorReason::kInputFramingRequired);
  }
  return absl::OkStatus();
}

absl::Status CheckBinaryIsNotText(const Type& type, absl::string_view content) {
  const Format format = DetectFormat(type, content).value_or(Format::kBinary);
  if (format == Format::kBinary ||
      !ParseToBinary(type, format, content, {.partial = true}).ok()) {
    return absl::OkStatus();
  }
  return MakeWrongFormatError(Format::kBinary, format);
}

absl::Status MakeWrongFormatError(Format format, Format apparent_format) {
  const std::string name(GetFormatName(apparent_format));
  return AttachErrorDetail(
      absl::InvalidArgumentError(absl::StrCat(
          "it is read as ", GetFormatName(format), " but looks like ", name)),
      {.reason = ErrorReason::kInputFormatRequired, .suggested_value = name});
}

}  // namespace dynmsg::internal
