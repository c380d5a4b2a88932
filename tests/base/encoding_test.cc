#include "dynmsg/base/encoding.h"

#include <optional>

#include "absl/status/status.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status.h"

namespace dynmsg::test {
namespace {

TEST(EncodingTest, NamesRoundTrip) {
  for (int i = 0; i <= static_cast<int>(Framing::kTfObjectGraph); ++i) {
    const auto framing = static_cast<Framing>(i);
    EXPECT_EQ(GetValueOrThrow(ParseFraming(GetFramingName(framing))), framing);
  }
  EXPECT_EQ(GetValueOrThrow(ParseFraming("tf-bundle")), Framing::kTfBundle);
  EXPECT_EQ(GetValueOrThrow(ParseCompression("zstd")), Compression::kZstd);
  EXPECT_THAT(ParseFraming("csv"),
              Fails(absl::StatusCode::kInvalidArgument, "delimited, tfrecord"));
}

TEST(EncodingTest, ParsesFileNames) {
  using enum Compression;
  const struct {
    const char* name;
    std::optional<Framing> framing;
    Compression compression;
    const char* extension;
  } cases[] = {
      {"", {}, kNone, ""},
      {"17", {}, kNone, ""},
      {"a.pb.gz", {}, kGzip, ".pb"},
      {"A.JSONL.ZST", Framing::kJsonl, kZstd, ".jsonl"},
      {"x.tfrecord-00001-of-00010", Framing::kTfRecord, kNone, ".tfrecord"},
      {"x.tfrecords-1-of-2.zlib", Framing::kTfRecord, kZlib, ".tfrecords"},
      {"x.tfrecord.gz-1-of-2", Framing::kTfRecord, kGzip, ".tfrecord"},
      {"events.out.tfevents", Framing::kTfRecord, kNone, ".tfevents"},
      {"e.tfevents.17.host.v2", Framing::kTfRecord, kNone, ".tfevents"},
      {"e.tfevents.17.jsonl", Framing::kJsonl, kNone, ".jsonl"},
      {"e.tfevents.txtpb", {}, kNone, ".txtpb"},
      {"e.tfevents.17/a.pb", {}, kNone, ".pb"},
  };
  for (const auto& row : cases) {
    SCOPED_TRACE(row.name);
    EXPECT_EQ(ParseFileName(row.name).encoding.framing, row.framing);
    EXPECT_EQ(ParseFileName(row.name).encoding.compression.value_or(
                  Compression::kNone),
              row.compression);
    EXPECT_EQ(ParseFileName(row.name).extension, row.extension);
  }
}

}  // namespace
}  // namespace dynmsg::test
