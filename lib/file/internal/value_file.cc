#include "dynmsg/file/internal/value_file.h"

#include <optional>
#include <string>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/base/status.h"
#include "dynmsg/edit/edit.h"
#include "dynmsg/file/edit_script.h"
#include "dynmsg/file/internal/detection.h"
#include "dynmsg/format/format.h"
#include "dynmsg/format/value_text.h"
#include "dynmsg/io/input.h"
#include "dynmsg/io/internal/files/posix.h"
#include "dynmsg/message/message.h"
#include "dynmsg/path/path.h"
#include "dynmsg/schema/schema.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg::internal {
namespace {

absl::StatusOr<EditValue> ParseMessageFile(const ValueFile& file,
                                           const Type& type) {
  const EncodingOptions named = ParseFileName(file.name).encoding;
  ABSL_ASSIGN_OR_RETURN(
      Input input,
      Input::FromBytes(file.content, "", {.compression = named.compression}));
  ABSL_ASSIGN_OR_RETURN(const absl::string_view content, input.ReadAll());
  ABSL_RETURN_IF_ERROR(CheckIsReadable(input, content, {}));
  std::optional<Format> format = named.format;
  if (!format) {
    ABSL_ASSIGN_OR_RETURN(format, DetectFormat(type, content));
  }
  if (format != Format::kBinary) return Typed{std::string(content)};
  ABSL_ASSIGN_OR_RETURN(const Message message,
                        Message::ParsePartialFrom(type, content));
  return EditValue(message);
}

// Bytes are read as they are printed: one line. A file with other control
// characters cannot be that, and is the bytes themselves.
Typed ParseBytesFile(absl::string_view content,
                     std::optional<BytesStyle> style) {
  const absl::string_view line = absl::StripSuffix(content, "\n");
  if (!style) {
    style = absl::c_any_of(line, absl::ascii_iscntrl) ? BytesStyle::kRaw
                                                      : BytesStyle::kEscaped;
  }
  return {std::string(style == BytesStyle::kRaw ? content : line), *style};
}

}  // namespace

absl::StatusOr<EditValue> ParseValueFile(const ValueFile& file,
                                         const Path& path,
                                         std::optional<BytesStyle> bytes) {
  using google::protobuf::FieldDescriptor;
  const std::vector<ResultType> types = path.GetResultTypes();
  if (types.empty() || types.front().type == FieldDescriptor::TYPE_STRING) {
    return Typed{file.content};
  }
  if (const std::optional<Type>& type = types.front().message_type) {
    absl::StatusOr<EditValue> value = ParseMessageFile(file, *type);
    if (!value.ok()) return AnnotateFileError(file.name, value.status());
    return value;
  }
  if (types.front().type == FieldDescriptor::TYPE_BYTES) {
    return ParseBytesFile(file.content, bytes);
  }
  return Typed{std::string(absl::StripAsciiWhitespace(
      absl::StripPrefix(file.content, kUtf8ByteOrderMark)))};
}

}  // namespace dynmsg::internal
