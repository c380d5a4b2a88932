// Sample messages of the types in java/schemas, for tests of the C++ API.

#ifndef DYNMSG_TESTS_MESSAGE_SAMPLES_H_
#define DYNMSG_TESTS_MESSAGE_SAMPLES_H_

#include <string>

#include "absl/strings/string_view.h"
#include "dynmsg/message/builder.h"
#include "tests/message/java/script_values.h"  // IWYU pragma: export

namespace dynmsg::test {

// Parses `text`, in text format, as a message of the type `type_name`.
Message ParseSample(absl::string_view type_name, absl::string_view text);

// Returns `message.ToString()` as a single line.
std::string FormatSingleLine(const MessageOrBuilder& message);

}  // namespace dynmsg::test

#endif  // DYNMSG_TESTS_MESSAGE_SAMPLES_H_
