// Compares the outputs of oracle scripts.

#ifndef DYNMSG_TESTS_MESSAGE_JAVA_TRANSCRIPT_H_
#define DYNMSG_TESTS_MESSAGE_JAVA_TRANSCRIPT_H_

#include "absl/strings/string_view.h"

namespace dynmsg::test {

// Adds a test failure for the first mismatch in each case. Exceptions are
// compared by category. Returns the number of matching cases.
int ExpectSameResults(absl::string_view expected, absl::string_view actual);

}  // namespace dynmsg::test

#endif  // DYNMSG_TESTS_MESSAGE_JAVA_TRANSCRIPT_H_
