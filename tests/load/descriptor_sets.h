// Descriptor sets for the tests of loading.

#ifndef DYNMSG_TESTS_LOAD_DESCRIPTOR_SETS_H_
#define DYNMSG_TESTS_LOAD_DESCRIPTOR_SETS_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "dynmsg/load/load.h"
#include "google/protobuf/descriptor.pb.h"

namespace dynmsg::test {

// `files` as protoc would compile them, with comments and JSON names, and
// without the well-known files.
google::protobuf::FileDescriptorSet CompileDescriptorSet(
    const std::vector<SchemaFile>& files);

// The binary form of a FileDescriptorSet in text format.
std::string EncodeDescriptorSet(absl::string_view text);

// Writes `files` into a new directory, and returns its path with a trailing
// slash.
std::string WriteTempDirectory(const std::vector<SchemaFile>& files);

}  // namespace dynmsg::test

#endif  // DYNMSG_TESTS_LOAD_DESCRIPTOR_SETS_H_
