#include "tests/load/descriptor_sets.h"

#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "dynmsg/load/load.h"
#include "dynmsg/schema/schema.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/descriptor.pb.h"
#include "google/protobuf/text_format.h"
#include "tests/support/files.h"
#include "tests/support/schemas.h"
#include "tests/support/status.h"

namespace dynmsg::test {

google::protobuf::FileDescriptorSet CompileDescriptorSet(
    const std::vector<SchemaFile>& files) {
  std::vector<ProtoFile> sources;
  sources.reserve(files.size());
  for (const SchemaFile& file : files) {
    sources.push_back({file.name, file.content});
  }
  const Schema schema = MakeSchemaFromProto(sources);
  google::protobuf::FileDescriptorSet set;
  for (const SchemaFile& file : files) {
    const auto* built = GetValueOrThrow(schema.FindFile(file.name));
    google::protobuf::FileDescriptorProto* proto = set.add_file();
    built->CopyTo(proto);
    built->CopyJsonNameTo(proto);
    built->CopySourceCodeInfoTo(proto);
  }
  return set;
}

std::string EncodeDescriptorSet(absl::string_view text) {
  google::protobuf::FileDescriptorSet set;
  google::protobuf::TextFormat::Parser parser;
  parser.AllowPartialMessage(true);
  if (!parser.ParseFromString(text, &set)) {
    throw std::runtime_error("not a descriptor set in text format");
  }
  return set.SerializePartialAsString();
}

std::string WriteTempDirectory(const std::vector<SchemaFile>& files) {
  std::string directory = MakeTempDir() + "/";
  for (const SchemaFile& file : files) {
    const std::filesystem::path path = directory + file.name;
    std::filesystem::create_directories(path.parent_path());
    WriteBytes(path, file.content);
  }
  return directory;
}

}  // namespace dynmsg::test
