// Seeded random oracle scripts.

#ifndef DYNMSG_TESTS_MESSAGE_JAVA_RANDOM_SCRIPT_H_
#define DYNMSG_TESTS_MESSAGE_JAVA_RANDOM_SCRIPT_H_

#include <cstdint>
#include <string>

#include "tests/message/java/random_values.h"

namespace dynmsg::test {

// Generates and runs `operation_count` operations and returns the transcript.
// No target has a field path, so a failed operation creates no child builder.
std::string RunRandomScript(uint32_t seed, int operation_count,
                            JavaDeviations deviations);

}  // namespace dynmsg::test

#endif  // DYNMSG_TESTS_MESSAGE_JAVA_RANDOM_SCRIPT_H_
