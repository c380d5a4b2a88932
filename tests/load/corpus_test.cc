// Descriptor sets made by real tools, over many years.

#include <string>

#include "dynmsg/format/print.h"
#include "dynmsg/load/load.h"
#include "dynmsg/load/options.h"
#include "dynmsg/message/message.h"
#include "dynmsg/schema/schema.h"
#include "gmock/gmock.h"
#include "google/protobuf/descriptor.h"
#include "gtest/gtest.h"
#include "tests/support/files.h"
#include "tests/support/status.h"

namespace dynmsg {
namespace {

using ::dynmsg::test::GetValueOrThrow;
using ::dynmsg::test::SharedPath;

TEST(CorpusTest, AllSetsLoadTogether) {
  const Schema schema = GetValueOrThrow(
      LoadSchema({SharedPath("corpus"),
                  SharedPath("corpus/descriptor/envoy_with_source_info.binpb")},
                 {.check_all = true}));
  for (const char* name : {"NetParameter", "ConfigDump", "FeedMessage", "Tile",
                           "onnx.ModelProto", "SavedModel"}) {
    EXPECT_OK(schema.FindType(name));
  }
  for (const std::string& name : schema.TypeNames()) {
    EXPECT_EQ(GetValueOrThrow(schema.FindType(name)).full_name(), name);
  }
}

// As JSON, the options of a field that has a validation rule.
std::string RuleOfClusterName(const Schema& schema) {
  const Type cluster =
      GetValueOrThrow(schema.FindType("config.cluster.v3.Cluster"));
  const Message options = GetValueOrThrow(ReadOptionsOf(
      schema, GetValueOrThrow(cluster.FindField("name"))->options()));
  std::string json;
  EXPECT_OK(PrintJson(options, {}, json));
  return json;
}

TEST(CorpusTest, JsonAndTextKeepCustomOptions) {
  const std::string path = SharedPath("corpus/envoy/envoy.desc");
  const Schema binary = GetValueOrThrow(LoadSchema({path}));
  EXPECT_THAT(RuleOfClusterName(binary), testing::HasSubstr("validate.rules"));
  const Message set = GetValueOrThrow(
      Message::ParseFrom(GetValueOrThrow(binary.FindType("FileDescriptorSet")),
                         test::ReadBytes(path)));
  std::string json;
  std::string text;
  ASSERT_OK(PrintJson(set, {}, json));
  ASSERT_OK(PrintText(set, {}, text));
  for (const std::string& form : {json, text}) {
    const Schema schema = GetValueOrThrow(ParseSchema(form));
    EXPECT_EQ(schema.TypeNames(), binary.TypeNames());
    EXPECT_EQ(RuleOfClusterName(schema), RuleOfClusterName(binary));
  }
}

}  // namespace
}  // namespace dynmsg
