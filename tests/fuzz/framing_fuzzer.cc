// Framings, compression and tables. The first byte selects the framing.
// References: the same data arriving in chunks, the pipeline, and libprotobuf's
// reading of delimited records.

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/base/status.h"
#include "dynmsg/io/framing.h"
#include "dynmsg/io/input.h"
#include "dynmsg/io/internal/records/checksum.h"
#include "dynmsg/io/pipeline.h"
#include "dynmsg/io/records.h"
#include "dynmsg/wire/internal/record.h"
#include "google/protobuf/io/coded_stream.h"
#include "tests/fuzz/target.h"
#include "tests/io/streams.h"
#include "tests/support/files.h"

namespace dynmsg::fuzz {
namespace {

using internal::WireType;

constexpr int kFramingCount = static_cast<int>(Framing::kTfObjectGraph) + 1;

Input OpenBytes(absl::string_view bytes, const InputOptions& options) {
  return RequireValue(Input::FromBytes(bytes, "in", options));
}

// Omits the status payloads, whose order is unspecified.
std::string DescribeStatus(const absl::Status& status) {
  return status.ToString(absl::StatusToStringMode::kWithNoExtraData);
}

// Every record and the error, in a form to compare.
std::string DescribeReadResult(const test::ReadResult& result) {
  return absl::StrCat(absl::StrJoin(result.payloads, "|"),
                      absl::StrJoin(result.locations, "|"),
                      DescribeStatus(result.status));
}

// Polls the reader after each chunk, to cover its partial states.
test::ReadResult ReadInChunks(absl::string_view bytes, Framing framing,
                              const InputOptions& options) {
  test::Pipe pipe;
  RecordReader reader(pipe.OpenInput(options), framing);
  test::ReadResult result;
  for (size_t size = 1;; size += size / 4 + 1) {
    const absl::string_view chunk = bytes.substr(0, size);
    bytes.remove_prefix(chunk.size());
    pipe.Send(chunk);
    if (bytes.empty()) pipe.Close();
    while (reader.IsReady()) {
      if (!result.ReadNextRecord(reader)) return result;
    }
  }
}

void RequirePipelineAgrees(Input input, Framing framing,
                           const test::ReadResult& result) {
  RecordReader reader(std::move(input), framing);
  const auto copy = [](const StreamRecord& record,
                       Sink sink) -> absl::StatusOr<bool> {
    ABSL_RETURN_IF_ERROR(sink(record.payload));
    return true;
  };
  test::StringSink sink;
  const absl::Status status =
      ProcessRecords(
          reader, [&] { return RecordFunction(copy); }, sink)
          .status();
  RequireEqual(DescribeStatus(status), DescribeStatus(result.status));
  RequireEqual(sink.bytes, absl::StrJoin(result.payloads, ""));
}

void RequireMatchesCodedStream(absl::string_view bytes,
                               const test::ReadResult& result) {
  google::protobuf::io::CodedInputStream stream(
      reinterpret_cast<const uint8_t*>(bytes.data()),
      static_cast<int>(bytes.size()));
  size_t count = 0;
  int size = 0;
  std::string payload;
  while (stream.ReadVarintSizeAsInt(&size) && size <= std::ssize(bytes) &&
         stream.ReadString(&payload, size)) {
    Require(count < result.payloads.size(), "a record is missing");
    RequireEqual(result.payloads[count++], payload);
  }
}

// Builds a table whose only block is `block_and_type`, with the valid checksums
// that a fuzzer would never generate.
std::string MakeSingleBlockTable(absl::string_view block_and_type) {
  std::string table;
  const auto add_block = [&](absl::string_view block) {
    std::string handle;
    internal::AppendVarint(table.size(), handle);
    internal::AppendVarint(block.size() - 1, handle);
    table.append(block);
    internal::AppendRaw(WireType::kFixed32,
                        internal::MaskCrc(internal::Crc32c(block)), table);
    return handle;
  };
  const std::string data = add_block(block_and_type);
  std::string index = test::DecodeHex("0000");
  internal::AppendVarint(data.size(), index);
  std::string footer =
      data + add_block(index + data + test::DecodeHex("00000000 01000000 00"));
  footer.resize(40);
  return table + footer + test::DecodeHex("57fb808b247547db");
}

void RunFramingInput(absl::string_view input) {
  if (input.size() < 2) return;
  const auto framing =
      static_cast<Framing>(static_cast<uint8_t>(input[0]) % kFramingCount);
  const absl::string_view bytes = input.substr(1);
  if (IsCheckpoint(framing)) {
    RequireNoEscapeSequence(
        test::ReadRecords(MakeSingleBlockTable(bytes), framing).status);
  }

  const InputOptions options = {
      OpenBytes(bytes, {.detect_by_content = true}).compression()};
  // Skips inputs that decompress to 1 MiB or more, which are slow to compare.
  if (OpenBytes(bytes, options).Peek(1 << 20).value_or("").size() >= 1 << 20) {
    return;
  }
  const test::ReadResult result =
      test::ReadRecords(OpenBytes(bytes, options), framing);
  RequireNoEscapeSequence(result.status);
  RequirePipelineAgrees(OpenBytes(bytes, options), framing, result);
  const test::ReadResult chunked_result = ReadInChunks(bytes, framing, options);
  RequireSameSuccess(chunked_result.status, result.status);
  // The output size of a corrupt zstd frame depends on the chunk sizes.
  if (result.status.ok() || options.compression != Compression::kZstd) {
    RequireEqual(DescribeReadResult(chunked_result),
                 DescribeReadResult(result));
  }
  if (options.compression != Compression::kNone || IsCheckpoint(framing)) {
    return;
  }
  RequireEqual(
      result.frame_bytes,
      result.status.ok() ? bytes : bytes.substr(0, result.frame_bytes.size()));
  if (framing == Framing::kDelimited) RequireMatchesCodedStream(bytes, result);
}

std::vector<std::string> MakeFramingSeeds() {
  std::vector<std::string> seeds;
  const auto add = [&](Framing framing, const std::string& content) {
    for (const Compression compression :
         {Compression::kNone, Compression::kGzip, Compression::kZlib,
          Compression::kZstd}) {
      seeds.push_back(static_cast<char>(framing) +
                      test::Compress(compression, content));
    }
  };
  const std::string block =
      test::DecodeHex("000002 0801  000102 61 0801  00000000 01000000 00");
  for (int i = 0; i < kFramingCount; ++i) {
    const auto framing = static_cast<Framing>(i);
    if (IsCheckpoint(framing)) {
      add(framing, block);
      add(framing, MakeSingleBlockTable(block));
    } else {
      add(framing,
          test::FrameRecords(framing, {"\x08\x01", std::string(130, 'x')}));
    }
  }
  add(Framing::kJsonl, "\xef\xbb\xbf{}\r\n\n {}");
  add(Framing::kGrpc,
      '\1' + test::FrameRecords(Framing::kBe32,
                                {test::Compress(Compression::kGzip, "a")}));
  return seeds;
}

}  // namespace

const FuzzTarget kFramingTarget = {"framing", RunFramingInput,
                                   MakeFramingSeeds};

}  // namespace dynmsg::fuzz
