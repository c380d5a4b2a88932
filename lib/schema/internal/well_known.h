// The well-known types, as the linked libprotobuf defines them.

#ifndef DYNMSG_SCHEMA_INTERNAL_WELL_KNOWN_H_
#define DYNMSG_SCHEMA_INTERNAL_WELL_KNOWN_H_

#include <vector>

#include "google/protobuf/descriptor.h"

namespace dynmsg::internal {

// Returns their files, including descriptor.proto, in dependency order.
std::vector<const google::protobuf::FileDescriptor*> ListLinkedWellKnownFiles();

// Returns the well-known type of `type`, or WELLKNOWNTYPE_UNSPECIFIED unless
// its fields match exactly. libprotobuf checks only the name, and aborts if the
// fields differ.
google::protobuf::Descriptor::WellKnownType GetVerifiedWellKnownType(
    const google::protobuf::Descriptor& type);

}  // namespace dynmsg::internal

#endif  // DYNMSG_SCHEMA_INTERNAL_WELL_KNOWN_H_
