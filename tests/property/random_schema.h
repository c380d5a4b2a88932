// Random .proto files, in proto2, proto3 and editions.

#ifndef DYNMSG_TESTS_PROPERTY_RANDOM_SCHEMA_H_
#define DYNMSG_TESTS_PROPERTY_RANDOM_SCHEMA_H_

#include <string>

#include "tests/property/random.h"

namespace dynmsg::test {

inline constexpr int kMessageCount = 3;

// Declares the messages p.M0 to p.M2, which refer to one another. A field's
// name has the same type in every message, so `..name` has one type. Bytes
// fields whose names start with "blob" are meant to hold an M1. Each message
// may have a oneof named `pick`.
std::string MakeRandomSchema(Random& random);

}  // namespace dynmsg::test

#endif  // DYNMSG_TESTS_PROPERTY_RANDOM_SCHEMA_H_
