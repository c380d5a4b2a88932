#include "tests/support/schemas.h"

#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/string_view.h"
#include "dynmsg/schema/internal/catalog.h"
#include "dynmsg/schema/internal/state.h"
#include "dynmsg/schema/internal/well_known.h"
#include "dynmsg/schema/schema.h"
#include "google/protobuf/compiler/parser.h"
#include "google/protobuf/cpp_features.pb.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/descriptor.pb.h"
#include "google/protobuf/io/tokenizer.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"
#include "tests/support/files.h"

namespace dynmsg::test {
namespace {

namespace protobuf = google::protobuf;

class ThrowingErrorCollector : public protobuf::io::ErrorCollector {
 public:
  void RecordError(int line, int /*column*/, absl::string_view text) override {
    throw std::runtime_error("line " + std::to_string(line + 1) + ": " +
                             std::string(text));
  }
};

// libprotobuf logs why a file cannot be built.
Schema BuildSchema(const protobuf::FileDescriptorSet& set,
                   const SchemaOptions& options) {
  auto pool = std::make_unique<protobuf::DescriptorPool>();
  std::vector<std::string> names;
  const auto add = [&](const protobuf::FileDescriptorProto& file) {
    if (absl::c_linear_search(names, file.name())) return;
    if (pool->BuildFile(file) == nullptr) {
      throw std::runtime_error("cannot build " + file.name());
    }
    names.push_back(file.name());
  };
  auto linked = internal::ListLinkedWellKnownFiles();
  linked.push_back(pb::CppFeatures::descriptor()->file());
  for (const protobuf::FileDescriptor* file : linked) {
    protobuf::FileDescriptorProto proto;
    file->CopyTo(&proto);
    add(proto);
  }
  for (const protobuf::FileDescriptorProto& file : set.file()) add(file);
  return internal::SchemaState::MakeSchema(
      internal::MakeOwningCatalog(std::move(pool), std::move(names)), options);
}

}  // namespace

protobuf::FileDescriptorSet ParseProtoFiles(
    const std::vector<ProtoFile>& files) {
  protobuf::FileDescriptorSet set;
  for (const ProtoFile& file : files) {
    protobuf::io::ArrayInputStream input(file.source.data(),
                                         static_cast<int>(file.source.size()));
    ThrowingErrorCollector errors;
    protobuf::io::Tokenizer tokenizer(&input, &errors);
    protobuf::compiler::Parser parser;
    parser.RecordErrorsTo(&errors);
    protobuf::FileDescriptorProto& proto = *set.add_file();
    proto.set_name(file.name);
    parser.Parse(&tokenizer, &proto);
  }
  return set;
}

Schema MakeSchemaFromProto(absl::string_view source,
                           const SchemaOptions& options) {
  return BuildSchema(ParseProtoFiles({{"test.proto", std::string(source)}}),
                     options);
}

Schema MakeSchemaFromProto(const std::vector<ProtoFile>& files,
                           const SchemaOptions& options) {
  return BuildSchema(ParseProtoFiles(files), options);
}

Schema LoadSchemaFromDescriptorSet(const std::string& path,
                                   const SchemaOptions& options) {
  protobuf::FileDescriptorSet set;
  if (!set.ParseFromString(ReadBytes(path))) {
    throw std::runtime_error("not a descriptor set: " + path);
  }
  return BuildSchema(set, options);
}

}  // namespace dynmsg::test
