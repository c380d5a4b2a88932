// Schemas for tests, made without the load layer. A failure ends the test.

#ifndef DYNMSG_TESTS_SUPPORT_SCHEMAS_H_
#define DYNMSG_TESTS_SUPPORT_SCHEMAS_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "dynmsg/schema/schema.h"
#include "google/protobuf/descriptor.pb.h"

namespace dynmsg::test {

struct ProtoFile {
  std::string name;
  std::string source;
};

// Compiles .proto source, which may import the well-known types.
Schema MakeSchemaFromProto(absl::string_view source,
                           const SchemaOptions& options = {});

// The same for several files, each after those that it imports.
Schema MakeSchemaFromProto(const std::vector<ProtoFile>& files,
                           const SchemaOptions& options = {});

// A binary descriptor set whose files each come after their imports.
Schema LoadSchemaFromDescriptorSet(const std::string& path,
                                   const SchemaOptions& options = {});

// The files as parsed, with comments, but with names and options unresolved.
google::protobuf::FileDescriptorSet ParseProtoFiles(
    const std::vector<ProtoFile>& files);

}  // namespace dynmsg::test

#endif  // DYNMSG_TESTS_SUPPORT_SCHEMAS_H_
