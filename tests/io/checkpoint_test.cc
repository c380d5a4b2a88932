#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/io/framing.h"
#include "dynmsg/io/input.h"
#include "dynmsg/io/internal/records/checksum.h"
#include "dynmsg/wire/internal/record.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "leveldb/env.h"
#include "leveldb/options.h"
#include "leveldb/table_builder.h"
#include "tests/io/streams.h"
#include "tests/support/files.h"
#include "tests/support/status.h"

namespace dynmsg::test {
namespace {

using absl::StatusCode;
using internal::WireType;
using ::testing::ElementsAre;

using TableEntries = std::vector<std::pair<std::string, std::string>>;

// Writes a table with a block for about each entry, and returns its bytes.
std::string WriteTable(
    const std::string& path, const TableEntries& entries,
    leveldb::CompressionType type = leveldb::kNoCompression) {
  leveldb::WritableFile* opened = nullptr;
  EXPECT_TRUE(leveldb::Env::Default()->NewWritableFile(path, &opened).ok());
  const std::unique_ptr<leveldb::WritableFile> file(opened);
  leveldb::Options options;
  options.block_size = 1;
  options.compression = type;
  leveldb::TableBuilder builder(options, file.get());
  for (const auto& [key, value] : entries) builder.Add(key, value);
  EXPECT_TRUE(builder.Finish().ok() && file->Close().ok());
  return ReadBytes(path);
}

std::string EncodeFixed32(uint32_t value) {
  std::string bytes;
  internal::AppendRaw(WireType::kFixed32, value, bytes);
  return bytes;
}

std::string EncodeChecksum(absl::string_view bytes) {
  return EncodeFixed32(internal::MaskCrc(internal::Crc32c(bytes)));
}

class CheckpointTest : public testing::Test {
 protected:
  ReadResult ReadIndex(Framing framing) const {
    return ReadRecords(GetValueOrThrow(Input::Open(index)), framing);
  }

  const std::string prefix = MakeTempDir() + "/ckpt";
  const std::string index = prefix + ".index";
  const std::string header = DecodeHex("0802");
  const std::string long_value = std::string(200, 'v');
  const TableEntries entries = {
      {"", header}, {"a\xff", long_value}, {"b", "last"}};
};

TEST_F(CheckpointTest, ReadsTablesAndBundles) {
  for (const auto type :
       {leveldb::kNoCompression, leveldb::kSnappyCompression}) {
    const std::string table = WriteTable(index, entries, type);
    EXPECT_THAT(ReadIndex(Framing::kTfTable).payloads,
                ElementsAre(header, long_value, "last"));
    const ReadResult bundle =
        ReadRecords(Compress(Compression::kGzip, table), Framing::kTfBundle);
    EXPECT_OK(bundle.status);
    EXPECT_THAT(bundle.keys, ElementsAre("a\xff", "b"));
    EXPECT_EQ(bundle.locations.at(0), "in: record 1 with key \"a\\xff\"");
  }
}

TEST_F(CheckpointTest, CorruptionNeverChangesOrDropsARecordSilently) {
  for (const auto type :
       {leveldb::kNoCompression, leveldb::kSnappyCompression}) {
    const std::string table = WriteTable(index, entries, type);
    const ReadResult valid = ReadRecords(table, Framing::kTfTable);
    for (size_t offset = 0; offset < table.size(); ++offset) {
      std::string corrupted = table;
      corrupted[offset] ^= '\x81';
      ReadResult result = ReadRecords(corrupted, Framing::kTfTable);
      if (!result.status.ok()) {
        result.payloads.insert(
            result.payloads.end(),
            valid.payloads.begin() + std::ssize(result.payloads),
            valid.payloads.end());
      }
      EXPECT_EQ(result.payloads, valid.payloads) << offset;
      EXPECT_THAT(
          ReadRecords(table.substr(0, offset), Framing::kTfTable).status,
          Fails(StatusCode::kDataLoss, "not a checkpoint table"));
    }
  }
}

TEST_F(CheckpointTest, RejectsMalformedBlocksWithValidChecksums) {
  // The block has 12 bytes of entry, 8 of restart points, and its type.
  const std::string table = WriteTable(index, {{"k", "12345678"}});
  for (const char* block : {
           "00 ffffffff0f 02 0000000000  00000000 01000000 00",  // Overflow.
           "00 01 08 6b 3132333435363738 0c000000 01000000 00",  // Restart.
           "00 01 08 6b 3132333435363738 00000000 00000000 00",  // None.
           "ffffffff0f 00000000000000    00000000 01000000 01",  // Snappy.
       }) {
    const std::string corrupted =
        DecodeHex(block) + EncodeChecksum(DecodeHex(block)) + table.substr(25);
    EXPECT_THAT(ReadRecords(corrupted, Framing::kTfTable).status,
                Fails(StatusCode::kDataLoss, "malformed block at byte 0"));
  }
  std::string huge_index = table;
  huge_index.replace(table.size() - 48, 13,
                     DecodeHex("0000 00 ffffffffffffffffff01"));
  EXPECT_THAT(ReadRecords(huge_index, Framing::kTfTable).status,
              Fails(StatusCode::kDataLoss, "footer"));
}

TEST_F(CheckpointTest, ReadsAndVerifiesTheObjectGraph) {
  const std::string checked = EncodeChecksum(EncodeFixed32(5)) + "graph";
  const std::string table =
      WriteTable(index, {{"", header},
                         {"_CHECKPOINTABLE_OBJECT_GRAPH",
                          DecodeHex("0807 1801 2002 280a 35") +
                              EncodeChecksum(EncodeFixed32(5) + checked)}});
  EXPECT_THAT(ReadIndex(Framing::kTfObjectGraph).status,
              Fails(StatusCode::kNotFound, "data-00001-of-00002: cannot open"));
  const auto read_with = [&](const std::string& data) {
    WriteBytes(prefix + ".data-00001-of-00002", data);
    return ReadIndex(Framing::kTfObjectGraph);
  };
  std::string data = "..\5" + checked;
  EXPECT_THAT(read_with(data).payloads, ElementsAre("graph"));
  data.pop_back();
  EXPECT_THAT(read_with(data).status,
              Fails(StatusCode::kDataLoss, "truncated"));
  EXPECT_THAT(read_with(data + "x").status,
              Fails(StatusCode::kDataLoss, "wrong checksum"));
  EXPECT_THAT(ReadRecords(table, Framing::kTfObjectGraph).status,
              Fails(StatusCode::kInvalidArgument, "ends in .index"));
}

}  // namespace
}  // namespace dynmsg::test
