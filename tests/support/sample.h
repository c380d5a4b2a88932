// A schema with every kind of field, for the tests of paths and edits.

#ifndef DYNMSG_TESTS_SUPPORT_SAMPLE_H_
#define DYNMSG_TESTS_SUPPORT_SAMPLE_H_

#include <string>

#include "absl/strings/string_view.h"
#include "dynmsg/schema/schema.h"

namespace dynmsg::test {

// A type of sample.cc: Node or Leaf (proto3), Old or Need (proto2).
Type GetSampleType(absl::string_view name = "Node");

// The bytes of a message given in text format, or in hexadecimal after "0x".
std::string MakeSampleBytes(const Type& type, absl::string_view input);

}  // namespace dynmsg::test

#endif  // DYNMSG_TESTS_SUPPORT_SAMPLE_H_
