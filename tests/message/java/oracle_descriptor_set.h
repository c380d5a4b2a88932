// The serialized descriptor set of schemas/, embedded at build time.

#ifndef DYNMSG_TESTS_MESSAGE_JAVA_ORACLE_DESCRIPTOR_SET_H_
#define DYNMSG_TESTS_MESSAGE_JAVA_ORACLE_DESCRIPTOR_SET_H_

#include "absl/strings/string_view.h"

namespace dynmsg::test {

absl::string_view GetOracleDescriptorSet();

}  // namespace dynmsg::test

#endif  // DYNMSG_TESTS_MESSAGE_JAVA_ORACLE_DESCRIPTOR_SET_H_
