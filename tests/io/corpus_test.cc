// Records, compression and checkpoints in the corpus of real files.

#include <filesystem>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/io/framing.h"
#include "dynmsg/io/input.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/io/streams.h"
#include "tests/support/files.h"
#include "tests/support/status.h"

namespace dynmsg::test {
namespace {

using absl::StatusCode;
using ::testing::ElementsAre;

std::string GetTensorFlowPath(absl::string_view name) {
  return GetSharedPath(absl::StrCat("corpus/tensorflow/", name));
}

ReadResult ReadCorpusRecords(absl::string_view name, Framing framing) {
  return ReadRecords(GetValueOrThrow(Input::Open(GetTensorFlowPath(name))),
                     framing);
}

TEST(CorpusTest, TfRecordOutputMatchesTensorFlow) {
  const std::pair<const char*, const char*> cases[] = {
      {"examples.tfrecord", "examples.tfrecord"},
      {"examples.tfrecord.gz", "examples.tfrecord"},
      {"examples.tfrecord.zlib", "examples.tfrecord"},
      {"events.out.tfevents", "events.out.tfevents"},
  };
  for (const auto& [name, plain] : cases) {
    ASSERT_EQ(ParseFileName(name).encoding.framing, Framing::kTfRecord);
    const ReadResult result = ReadCorpusRecords(name, Framing::kTfRecord);
    EXPECT_OK(result.status);
    EXPECT_TRUE(FrameRecords(Framing::kTfRecord, result.payloads) ==
                ReadBytes(GetTensorFlowPath(plain)))
        << name;
  }
}

TEST(CorpusTest, ContentAgreesWithEveryFileName) {
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(GetSharedPath("corpus"))) {
    if (!entry.is_regular_file()) continue;
    Input input = GetValueOrThrow(Input::Open(entry.path()));
    EXPECT_EQ(input.compression(),
              ParseFileName(input.path())
                  .encoding.compression.value_or(Compression::kNone))
        << input.name();
    EXPECT_OK(input.ReadAll());
  }
}

TEST(CorpusTest, ReadsV1Checkpoints) {
  const ReadResult result =
      ReadCorpusRecords("checkpoint_v1/model.ckpt-5", Framing::kTfTable);
  EXPECT_OK(result.status);
  EXPECT_EQ(result.payloads.at(0),
            ReadBytes(GetTensorFlowPath("v1_header.pb")));
  EXPECT_THAT(
      ReadCorpusRecords("checkpoint_v1/model.ckpt-5", Framing::kTfBundle)
          .status,
      Fails(StatusCode::kInvalidArgument, "tf-table"));
}

TEST(CorpusTest, ReadsTablesOfSeveralBlocks) {
  for (const char* name : {"multiblock/v1.ckpt", "multiblock/v2.index"}) {
    const ReadResult result = ReadCorpusRecords(name, Framing::kTfTable);
    EXPECT_OK(result.status);
    std::string corrupted = ReadBytes(GetTensorFlowPath(name));
    corrupted[corrupted.size() - 1000] ^= 1;
    const ReadResult before = ReadRecords(corrupted, Framing::kTfTable);
    EXPECT_THAT(before.status, Fails(StatusCode::kDataLoss, "corrupt"));
    EXPECT_GT(before.keys.size(), 0);
    EXPECT_LT(before.keys.size(), result.keys.size());
  }
}

TEST(CorpusTest, ReadsV2Checkpoints) {
  EXPECT_THAT(
      ReadCorpusRecords("checkpoint_v2/ckpt-5.index", Framing::kTfBundle).keys,
      testing::Contains("vocab/.ATTRIBUTES/table-keys"));
  EXPECT_THAT(
      ReadCorpusRecords("checkpoint_v2/ckpt-5.index", Framing::kTfObjectGraph)
          .payloads,
      ElementsAre(ReadBytes(GetTensorFlowPath("object_graph.pb"))));
  EXPECT_THAT(ReadCorpusRecords("checkpoint_v2_sliced/model.ckpt-5.index",
                                Framing::kTfObjectGraph)
                  .status,
              Fails(StatusCode::kNotFound, "no object graph"));
}

}  // namespace
}  // namespace dynmsg::test
