// Test inputs: files and hexadecimal bytes. A failure ends the test.

#ifndef DYNMSG_TESTS_SUPPORT_FILES_H_
#define DYNMSG_TESTS_SUPPORT_FILES_H_

#include <string>

#include "absl/strings/string_view.h"

namespace dynmsg::test {

std::string ReadBytes(const std::string& path);
void WriteBytes(const std::string& path, absl::string_view bytes);

// Creates an empty directory and returns its path.
std::string MakeTempDir();

// The path of `name` in the directory that DYNMSG_SHARED names. For tests
// tagged "corpus": GetSharedPath("corpus/onnx/onnx.desc").
std::string GetSharedPath(absl::string_view name);

// Decodes the hexadecimal digits of `hex`. Spaces are ignored.
std::string DecodeHex(absl::string_view hex);

}  // namespace dynmsg::test

#endif  // DYNMSG_TESTS_SUPPORT_FILES_H_
