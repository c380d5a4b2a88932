// proto/tensorflow must agree with the descriptors that TensorFlow ships.

#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "dynmsg/schema/schema.h"
#include "gmock/gmock.h"
#include "google/protobuf/descriptor.h"
#include "gtest/gtest.h"
#include "tests/support/files.h"
#include "tests/support/schemas.h"
#include "tests/support/status.h"

namespace dynmsg {
namespace {

using ::dynmsg::test::GetValueOrThrow;
using ::google::protobuf::Descriptor;
using ::google::protobuf::FieldDescriptor;

// Every property that affects a field's serialization, in any format.
std::string FormatFieldSignature(const FieldDescriptor& field) {
  const auto* oneof = field.real_containing_oneof();
  return absl::StrCat(
      field.number(), " ", field.name(), " ", field.json_name(), " ",
      field.type_name(), " ",
      field.message_type() ? field.message_type()->full_name() : "",
      field.enum_type() ? field.enum_type()->DebugString() : "",
      field.is_repeated() ? " repeated" : "", field.is_map() ? " map" : "",
      field.is_packed() ? " packed" : "",
      field.has_presence() ? " presence" : "", " ", oneof ? oneof->name() : "");
}

std::vector<std::string> ListFieldSignatures(const Descriptor& type) {
  std::vector<std::string> signatures;
  signatures.reserve(type.field_count());
  for (int i = 0; i < type.field_count(); ++i) {
    signatures.push_back(FormatFieldSignature(*type.field(i)));
  }
  return signatures;
}

class TensorFlowTest : public testing::Test {
 protected:
  std::vector<std::string> ListUpstreamSignatures(
      const Descriptor& type) const {
    return ListFieldSignatures(
        GetValueOrThrow(upstream_schema_.FindType(type.full_name()))
            .descriptor());
  }

  const Schema& bundled_schema() const { return bundled_schema_; }

 private:
  Schema bundled_schema_ =
      test::LoadSchemaFromDescriptorSet("proto/tensorflow.desc");
  Schema upstream_schema_ = test::LoadSchemaFromDescriptorSet(
      test::GetSharedPath("corpus/tensorflow/tensorflow.desc"));
};

TEST_F(TensorFlowTest, EveryFieldMatchesUpstream) {
  int compared_count = 0;
  for (const std::string& name : bundled_schema().ListTypeNames()) {
    if (!name.starts_with("tensorflow.")) continue;
    const Descriptor& type =
        GetValueOrThrow(bundled_schema().FindType(name)).descriptor();
    EXPECT_THAT(ListFieldSignatures(type),
                testing::IsSubsetOf(ListUpstreamSignatures(type)));
    for (int i = 0; i < type.nested_type_count(); ++i) {
      const Descriptor& nested = *type.nested_type(i);
      if (nested.map_key() == nullptr) continue;
      EXPECT_EQ(ListFieldSignatures(nested), ListUpstreamSignatures(nested));
    }
    ++compared_count;
  }
  EXPECT_GT(compared_count, 30);
}

TEST_F(TensorFlowTest, RootTypesAndTheirDependenciesAreComplete) {
  std::vector<const Descriptor*> pending;
  for (const char* name :
       {"SaveableObject", "SerializedTensor", "CheckpointState",
        "SavedTensorSliceMeta", "TensorInfo.CompositeTensor"}) {
    pending.push_back(
        &GetValueOrThrow(bundled_schema().FindType(name)).descriptor());
  }
  absl::flat_hash_set<const Descriptor*> visited = {nullptr};
  while (!pending.empty()) {
    const Descriptor* type = pending.back();
    pending.pop_back();
    if (!visited.insert(type).second) continue;
    EXPECT_THAT(ListFieldSignatures(*type), testing::UnorderedElementsAreArray(
                                                ListUpstreamSignatures(*type)));
    for (int i = 0; i < type->field_count(); ++i) {
      pending.push_back(type->field(i)->message_type());
    }
  }
}

}  // namespace
}  // namespace dynmsg
