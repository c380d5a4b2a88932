// What a file's content says about its encoding, where no option or extension
// does.

#ifndef DYNMSG_FILE_INTERNAL_DETECTION_H_
#define DYNMSG_FILE_INTERNAL_DETECTION_H_

#include <optional>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/io/input.h"
#include "dynmsg/schema/schema.h"

namespace dynmsg::internal {

inline constexpr absl::string_view kUtf8ByteOrderMark = "\xEF\xBB\xBF";

// TFRecord and JSON Lines are certain from their start. All else is kNone.
absl::StatusOr<Framing> DetectFraming(Input& input,
                                      std::optional<Format> format);

// Fails if `content`, all of an unframed `input`, is certainly not a message: a
// checkpoint, or data whose compression dynmsg did not remove.
absl::Status CheckIsReadable(const Input& input, absl::string_view content,
                             const EncodingOptions& options);

// Fails if `content` is valid text format or JSON. Short text can also be valid
// binary, in which every field is unknown.
absl::Status CheckBinaryIsNotText(const Type& type, absl::string_view content);

// The error that content which was read as `format` is `apparent_format`.
absl::Status MakeWrongFormatError(Format format, Format apparent_format);

}  // namespace dynmsg::internal

#endif  // DYNMSG_FILE_INTERNAL_DETECTION_H_
