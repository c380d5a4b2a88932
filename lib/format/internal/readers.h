// Wrappers of libprotobuf's text and JSON parsers that validate the input
// first.

#ifndef DYNMSG_FORMAT_INTERNAL_READERS_H_
#define DYNMSG_FORMAT_INTERNAL_READERS_H_

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/format/parse.h"
#include "dynmsg/schema/internal/layout.h"
#include "google/protobuf/message.h"

namespace dynmsg::internal {

// Each fills the empty `proto` so that it is valid input for AdoptMessage, with
// the errors of parse.h. Required fields are not checked. The input has passed
// CheckEncoding.
absl::Status ReadText(const MessageLayout& layout, absl::string_view text,
                      const ReadOptions& options,
                      google::protobuf::Message& proto);
absl::Status ReadJson(const MessageLayout& layout, absl::string_view json,
                      const ReadOptions& options,
                      google::protobuf::Message& proto);

}  // namespace dynmsg::internal

#endif  // DYNMSG_FORMAT_INTERNAL_READERS_H_
