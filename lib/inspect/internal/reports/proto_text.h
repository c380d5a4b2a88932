// Formats descriptors as human-readable .proto text, with comments and with
// control characters escaped.

#ifndef DYNMSG_INSPECT_INTERNAL_REPORTS_PROTO_TEXT_H_
#define DYNMSG_INSPECT_INTERNAL_REPORTS_PROTO_TEXT_H_

#include <string>

#include "google/protobuf/descriptor.h"

namespace dynmsg::internal {

std::string FormatProtoDeclaration(const google::protobuf::Descriptor& type,
                                   bool color);
std::string FormatProtoDeclaration(const google::protobuf::EnumDescriptor& type,
                                   bool color);
std::string FormatProtoDeclaration(
    const google::protobuf::ServiceDescriptor& service, bool color);
std::string FormatProtoDeclaration(
    const google::protobuf::FieldDescriptor& field, bool color);
std::string FormatProtoDeclaration(const google::protobuf::FileDescriptor& file,
                                   bool color);

}  // namespace dynmsg::internal

#endif  // DYNMSG_INSPECT_INTERNAL_REPORTS_PROTO_TEXT_H_
