// Text format for logs, as Java's toString() formats it, so that expected
// strings of Java tests apply unchanged. It is not meant to be parsed; the
// format layer writes files.

#ifndef DYNMSG_SOURCE_INTERNAL_DEBUG_TEXT_H_
#define DYNMSG_SOURCE_INTERNAL_DEBUG_TEXT_H_

#include <string>

#include "absl/strings/string_view.h"
#include "dynmsg/source/view.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg::internal {

// With `redact`, the fields for which IsRedactedInLogs holds are hidden, and an
// Any is expanded where possible. If `message` is malformed or too deep, the
// text ends with the error, as a comment.
std::string FormatDebugMessage(const MessageView& message, bool redact);

// `enum_type`, if not null, names the values of an enum.
std::string FormatDebugScalar(FieldType type,
                              const google::protobuf::EnumDescriptor* enum_type,
                              const Scalar& value);

}  // namespace dynmsg::internal

#endif  // DYNMSG_SOURCE_INTERNAL_DEBUG_TEXT_H_
