#include "dynmsg/io/records.h"

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/io/framing.h"
#include "dynmsg/io/input.h"
#include "dynmsg/io/output.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/io/streams.h"
#include "tests/support/files.h"
#include "tests/support/status.h"

namespace dynmsg::test {
namespace {

using absl::StatusCode;
using ::testing::ElementsAre;

constexpr Framing kStreamFramings[] = {Framing::kDelimited, Framing::kTfRecord,
                                       Framing::kGrpc, Framing::kBe32,
                                       Framing::kJsonl};

TEST(WriteRecordTest, WritesEachHeader) {
  const std::string payload(260, 'a');
  const std::pair<Framing, const char*> cases[] = {
      {Framing::kNone, ""},
      {Framing::kDelimited, "8402"},
      {Framing::kTfRecord, "0401000000000000 4475e2da"},
      {Framing::kGrpc, "00 00000104"},
      {Framing::kBe32, "00000104"},
  };
  for (const auto& [framing, header] : cases) {
    EXPECT_TRUE(FrameRecords(framing, {payload})
                    .starts_with(DecodeHex(header) + payload))
        << GetFramingName(framing);
  }
}

TEST(WriteRecordTest, RejectsMultilineJsonAndReadOnlyFraming) {
  StringSink sink;
  EXPECT_THAT(WriteRecord(Framing::kJsonl, "{\n}", sink),
              Fails(StatusCode::kInvalidArgument, "one line"));
  EXPECT_THAT(WriteRecord(Framing::kTfBundle, "", sink),
              Fails(StatusCode::kFailedPrecondition, "read-only"));
  EXPECT_EQ(sink.bytes, "");
}

TEST(RecordReaderTest, RoundTripsEveryFraming) {
  std::vector<std::string> payloads(3000);
  for (int i = 0; i < 3000; ++i) {
    payloads[i].assign(i == 2500 ? 300'000 : i % 200 + 1,
                       static_cast<char>('a' + i % 26));
  }
  for (const Framing framing : kStreamFramings) {
    const std::string content = FrameRecords(framing, payloads);
    Pipe pipe;
    pipe.Send(content);
    pipe.Close();
    for (const ReadResult& result :
         {ReadRecords(content, framing), ReadRecords(pipe.OpenInput(), framing),
          ReadRecords(Compress(Compression::kZstd, content), framing)}) {
      EXPECT_OK(result.status);
      EXPECT_TRUE(result.payloads == payloads) << GetFramingName(framing);
      EXPECT_TRUE(result.frame_bytes == content) << GetFramingName(framing);
    }
    EXPECT_THAT(ReadRecords("", framing).payloads, ElementsAre());
  }
}

TEST(RecordReaderTest, NoFramingIsOneRecord) {
  EXPECT_THAT(ReadRecords("", Framing::kNone).payloads, ElementsAre(""));
  const ReadResult result = ReadRecords("abc", Framing::kNone);
  EXPECT_THAT(result.payloads, ElementsAre("abc"));
  EXPECT_THAT(result.locations, ElementsAre("in"));
}

TEST(RecordReaderTest, ReportsTruncationAfterValidRecords) {
  for (const Framing framing : kStreamFramings) {
    if (framing == Framing::kJsonl) continue;
    const std::string first = FrameRecords(framing, {""});
    const std::string second = FrameRecords(framing, {std::string(130, 'b')});
    for (size_t size = 1; size < second.size(); ++size) {
      const ReadResult result =
          ReadRecords(first + second.substr(0, size), framing);
      EXPECT_THAT(result.payloads, ElementsAre(""));
      EXPECT_THAT(result.status,
                  Fails(StatusCode::kDataLoss,
                        absl::StrCat("in: record 2 at byte ", first.size(),
                                     ": truncated")));
    }
  }
}

TEST(RecordReaderTest, DetectsBitFlipInEveryTfRecordByte) {
  const std::string valid =
      FrameRecords(Framing::kTfRecord, {"one", "two", "six"});
  for (size_t offset = 19; offset < 38; ++offset) {
    std::string corrupted = valid;
    corrupted[offset] ^= 1;
    const ReadResult result = ReadRecords(corrupted, Framing::kTfRecord);
    EXPECT_THAT(result.payloads, ElementsAre("one"));
    EXPECT_THAT(result.status, Fails(StatusCode::kDataLoss,
                                     "record 2 at byte 19: the checksum"));
  }
}

TEST(RecordReaderTest, RejectsInvalidHeaders) {
  const struct {
    Framing framing;
    const char* hex;
    StatusCode code;
    const char* message;
  } cases[] = {
      {Framing::kDelimited, "808080808020", StatusCode::kResourceExhausted,
       "1099511627776 bytes is over the size limit"},
      {Framing::kDelimited, "ffffffffffffffffff01 00",
       StatusCode::kResourceExhausted, "size limit"},
      {Framing::kDelimited, "ffffffffffffffffffff00", StatusCode::kDataLoss,
       "not a valid varint"},
      {Framing::kBe32, "ffffffff", StatusCode::kResourceExhausted,
       "size limit"},
      {Framing::kBe32, "70000000 00", StatusCode::kDataLoss,
       "after 5 of its 1879048196 bytes"},
      {Framing::kGrpc, "80 00000001 00", StatusCode::kDataLoss, "gRPC-Web"},
      {Framing::kGrpc, "01 00000001 00", StatusCode::kDataLoss,
       "flagged as compressed"},
  };
  for (const auto& row : cases) {
    Pipe pipe;
    pipe.Send(DecodeHex(row.hex));
    pipe.Close();
    EXPECT_THAT(ReadRecords(pipe.OpenInput(), row.framing).status,
                Fails(row.code, row.message));
  }
}

TEST(RecordReaderTest, ReportsDecompressionErrorAfterValidRecords) {
  const std::string stored =
      Compress(Compression::kGzip,
               FrameRecords(Framing::kBe32, {"one", MakeRandomBytes(1000, 0)}));
  const ReadResult result = ReadRecords(stored.substr(0, 500), Framing::kBe32);
  EXPECT_THAT(result.payloads, ElementsAre("one"));
  EXPECT_EQ(result.status.message(),
            "in: record 2 at byte 7: the gzip data is truncated");
}

TEST(RecordReaderTest, DecompressesGrpcFrames) {
  std::string content;
  for (const Compression compression :
       {Compression::kGzip, Compression::kZlib, Compression::kZstd}) {
    content +=
        '\1' + FrameRecords(Framing::kBe32, {Compress(compression, "abc")});
  }
  const ReadResult result = ReadRecords(content, Framing::kGrpc);
  EXPECT_THAT(result.payloads, ElementsAre("abc", "abc", "abc"));
  EXPECT_EQ(result.frame_bytes, content);
}

TEST(RecordReaderTest, AcceptsBomCrlfAndBlankLinesInJsonLines) {
  for (const char* end : {"", "\r\n", "\n\n \t"}) {
    const std::string content =
        absl::StrCat("\xef\xbb\xbf{}\r\n\r\n  \n[1]\n[2]", end);
    const ReadResult result = ReadRecords(content, Framing::kJsonl);
    EXPECT_OK(result.status);
    EXPECT_THAT(result.payloads, ElementsAre("{}", "[1]", "[2]"));
    EXPECT_THAT(result.locations,
                ElementsAre("in: record 1 at line 1", "in: record 2 at line 4",
                            "in: record 3 at line 5"));
    EXPECT_EQ(result.frame_bytes, content);
  }
}

std::string RewriteAllRecords(Framing framing, absl::string_view content,
                              absl::string_view payload) {
  RecordReader reader(GetValueOrThrow(Input::FromBytes(content)), framing);
  StringSink sink;
  while (const StreamRecord* record = reader.Next()) {
    EXPECT_OK(RewriteRecord(framing, *record, payload, sink));
  }
  return sink.bytes;
}

TEST(RewriteRecordTest, PreservesBytesAroundPayload) {
  EXPECT_EQ(RewriteAllRecords(Framing::kJsonl, "1\r\n\n2", "33"), "33\r\n\n33");
  EXPECT_EQ(
      RewriteAllRecords(Framing::kDelimited, DecodeHex("8100 61 8100 62"), "a"),
      DecodeHex("8100 61 01 61"));
}

// Waiting for anything not yet sent would hang this test.
TEST(RecordReaderTest, ReturnsPipeRecordsAsTheyArrive) {
  for (const Compression compression :
       {Compression::kNone, Compression::kGzip, Compression::kZlib,
        Compression::kZstd}) {
    for (const Framing framing : kStreamFramings) {
      SCOPED_TRACE(absl::StrCat(GetCompressionName(compression), " ",
                                GetFramingName(framing)));
      Pipe pipe;
      Output output =
          Output::ToDescriptor(pipe.write_end.get(), "out", compression);
      const auto send = [&](absl::string_view bytes) {
        EXPECT_OK(output.Write(bytes));
        EXPECT_OK(output.Flush());
      };
      const std::string frame = FrameRecords(framing, {"{}"});
      send(frame);
      RecordReader reader(pipe.OpenInput({compression}), framing);
      ASSERT_EQ(reader.Next()->payload, "{}");
      for (const char byte : frame) {
        EXPECT_FALSE(reader.IsReady());
        send({&byte, 1});
      }
      EXPECT_TRUE(reader.IsReady());
      ASSERT_EQ(reader.Next()->number, 2);
      EXPECT_OK(output.Finish());
      pipe.Close();
      EXPECT_TRUE(reader.IsReady());
      EXPECT_EQ(reader.Next(), nullptr);
      EXPECT_OK(reader.status());
    }
  }
}

}  // namespace
}  // namespace dynmsg::test
