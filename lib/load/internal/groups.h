// Validates a proto2 group invariant that libprotobuf assumes but does not
// check.

#ifndef DYNMSG_LOAD_INTERNAL_GROUPS_H_
#define DYNMSG_LOAD_INTERNAL_GROUPS_H_

#include "absl/status/status.h"
#include "google/protobuf/descriptor.pb.h"

namespace dynmsg::internal {

// Checks that each group's type is declared in the scope of its field, with the
// field's name. DebugString prints group types inline, and would recurse
// infinitely on one that contains itself. Only a descriptor set can violate
// this; .proto source cannot.
//   FailedPrecondition: names the field.
absl::Status CheckGroups(const google::protobuf::FileDescriptorProto& file);

}  // namespace dynmsg::internal

#endif  // DYNMSG_LOAD_INTERNAL_GROUPS_H_
