// The types that the format tests share, and conversion helpers.

#ifndef DYNMSG_TESTS_FORMAT_SAMPLES_H_
#define DYNMSG_TESTS_FORMAT_SAMPLES_H_

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/format/print.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/view.h"

namespace dynmsg::test {

// A type of samples.cc ("New" is proto3, "Old" proto2), or a well-known one.
Type GetSampleType(absl::string_view name, int max_depth = kDefaultMaxDepth);

// Converts `text` to binary using only libprotobuf.
std::string EncodeWithLibprotobuf(const Type& type, absl::string_view text);

absl::StatusOr<std::string> PrintJsonToString(const MessageView& message,
                                              const JsonOptions& options = {});
absl::StatusOr<std::string> PrintTextToString(const MessageView& message,
                                              const TextOptions& options = {
                                                  .one_line = true});

// `inner` within `count` pairs of `open` and `close`.
std::string NestText(absl::string_view open, absl::string_view inner,
                     absl::string_view close, int count);

}  // namespace dynmsg::test

#endif  // DYNMSG_TESTS_FORMAT_SAMPLES_H_
