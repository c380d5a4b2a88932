#include "dynmsg/io/input.h"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/io/framing.h"
#include "dynmsg/io/internal/files/posix.h"
#include "dynmsg/io/signals.h"
#include "dynmsg/wire/internal/record.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/io/streams.h"
#include "tests/support/files.h"
#include "tests/support/status.h"

namespace dynmsg::test {
namespace {

using absl::StatusCode;

constexpr Compression kCompressions[] = {Compression::kGzip, Compression::kZlib,
                                         Compression::kZstd};

absl::StatusOr<std::string> ReadContent(Input input) {
  ABSL_ASSIGN_OR_RETURN(const absl::string_view content, input.ReadAll());
  return std::string(content);
}

Input OpenPipeInput(Pipe& pipe, absl::string_view bytes,
                    const InputOptions& options = {}) {
  pipe.Send(bytes);
  pipe.Close();
  return pipe.OpenInput(options);
}

std::string WriteTempFile(absl::string_view bytes) {
  const std::string path = MakeTempDir() + "/in";
  WriteBytes(path, bytes);
  return path;
}

TEST(InputTest, EverySourceReturnsTheSameContent) {
  for (const size_t size : {0, 1, 300'000}) {
    const std::string content = MakeRandomBytes(size, 0);
    for (const Compression compression :
         {Compression::kNone, Compression::kGzip, Compression::kZlib,
          Compression::kZstd}) {
      const std::string stored = Compress(compression, content);
      InputOptions options;
      if (compression == Compression::kZlib) options.compression = compression;
      InputOptions unmapped = options;
      unmapped.use_mmap = false;
      Pipe pipe;
      Input inputs[] = {
          GetValueOrThrow(Input::FromBytes(stored, "", options)),
          OpenPipeInput(pipe, stored, options),
          GetValueOrThrow(Input::Open(WriteTempFile(stored), options)),
          GetValueOrThrow(Input::Open(WriteTempFile(stored), unmapped))};
      for (Input& input : inputs) {
        EXPECT_EQ(input.compression(), compression);
        EXPECT_TRUE(
            GetValueOrThrow(input.Peek(1)).starts_with(content.substr(0, 1)));
        EXPECT_EQ(GetValueOrThrow(ReadContent(std::move(input))), content);
      }
    }
  }
}

TEST(InputTest, ConcatenatesMembersAndIgnoresPadding) {
  for (const Compression compression : kCompressions) {
    const std::string stored = Compress(compression, "ab") +
                               Compress(compression, "") +
                               Compress(compression, "cd");
    EXPECT_EQ(GetValueOrThrow(ReadContent(GetValueOrThrow(
                  Input::FromBytes(stored, "", {compression})))),
              "abcd");
  }
  const std::string padded =
      Compress(Compression::kGzip, "ab") + DecodeHex("0000");
  EXPECT_EQ(
      GetValueOrThrow(ReadContent(GetValueOrThrow(Input::FromBytes(padded)))),
      "ab");
  const std::string from_pzstd = DecodeHex("502a4d18 04000000 0f000000") +
                                 Compress(Compression::kZstd, "ab");
  EXPECT_EQ(GetValueOrThrow(
                ReadContent(GetValueOrThrow(Input::FromBytes(from_pzstd)))),
            "ab");
}

TEST(InputTest, ReportsCorruptCompressedData) {
  for (const Compression compression : kCompressions) {
    std::string stored = Compress(compression, MakeRandomBytes(5000, 1));
    const auto decompress = [&](absl::string_view bytes) {
      return ReadContent(
          GetValueOrThrow(Input::FromBytes(bytes, "in", {compression})));
    };
    const std::string message_prefix =
        absl::StrCat("in: the ", GetCompressionName(compression), " data is ");
    EXPECT_THAT(decompress(stored.substr(0, stored.size() - 1)),
                Fails(StatusCode::kDataLoss, message_prefix + "truncated"));
    EXPECT_THAT(decompress(""),
                Fails(StatusCode::kDataLoss,
                      message_prefix + "truncated: the file is empty"));
    EXPECT_THAT(decompress(stored + "garbage"),
                Fails(StatusCode::kDataLoss, message_prefix + "corrupt"));
    stored[3000] ^= 1;
    EXPECT_THAT(decompress(stored),
                Fails(StatusCode::kDataLoss, message_prefix + "corrupt"));
  }
}

std::string MakeMessageOfSize(size_t size) {
  std::string message = DecodeHex(size % 2 == 0 ? "" : "108001");
  while (message.size() < size) message += DecodeHex("1001");
  return message;
}

TEST(InputTest, ZlibHeadersAndTfRecordLengthsAreNotMagicNumbers) {
  const std::string cases[] = {
      DecodeHex("081d"),
      DecodeHex("789c01 0801"),
      "hCount: 3\n",
      FrameRecords(Framing::kTfRecord, {MakeMessageOfSize(0x9c78)}),
      FrameRecords(Framing::kTfRecord, {MakeMessageOfSize(0x088b1f)}),
  };
  for (const std::string& bytes : cases) {
    SCOPED_TRACE(absl::CHexEscape(bytes.substr(0, 16)));
    EXPECT_EQ(GetValueOrThrow(Input::FromBytes(bytes)).compression(),
              Compression::kNone);
    Pipe pipe;
    EXPECT_EQ(GetValueOrThrow(ReadContent(OpenPipeInput(pipe, bytes))), bytes);
  }
}

TEST(InputTest, OptionPrecedesExtensionWhichPrecedesMagicNumber) {
  const std::string path = MakeTempDir() + "/in.zlib";
  WriteBytes(path, Compress(Compression::kZlib, "a"));
  EXPECT_EQ(GetValueOrThrow(ReadContent(GetValueOrThrow(Input::Open(path)))),
            "a");

  WriteBytes(path, Compress(Compression::kZstd, "b"));
  const ErrorDetail detail =
      GetErrorDetail(ReadContent(GetValueOrThrow(Input::Open(path))).status());
  EXPECT_EQ(detail.reason, ErrorReason::kInputCompressionRequired);
  EXPECT_EQ(detail.suggested_value, "zstd");
  EXPECT_EQ(detail.file, path);
  EXPECT_EQ(GetValueOrThrow(ReadContent(
                GetValueOrThrow(Input::Open(path, {Compression::kZstd})))),
            "b");
}

TEST(InputTest, MessageWithZstdMagicNumberNeedsTheOption) {
  const std::string message =
      DecodeHex("28b52f fd08 00000000 0801 0801 0801 0801 0801 0801");
  const ErrorDetail detail = GetErrorDetail(
      ReadContent(GetValueOrThrow(Input::FromBytes(message))).status());
  EXPECT_EQ(detail.reason, ErrorReason::kInputCompressionRequired);
  EXPECT_EQ(detail.suggested_value, "none");
}

TEST(InputTest, CancellationEndsAWaitForAPipe) {
  const Pipe pipe;
  int call_count = 0;
  Input input =
      pipe.OpenInput({.compression = Compression::kNone,
                      .should_cancel = [&] { return ++call_count > 2; }});
  EXPECT_EQ(GetErrorReason(input.Peek(1).status()), ErrorReason::kCancelled);
}

TEST(InputTest, RejectsDecompressionBombAndOversizedWindow) {
  const std::string member =
      Compress(Compression::kZstd, std::string(size_t{4} << 20, '\0'));
  std::string bomb;
  for (int i = 0; i < 2000; ++i) bomb += member;
  Input input = GetValueOrThrow(Input::FromBytes(bomb));
  EXPECT_THAT(input.ReadAll(),
              Fails(StatusCode::kResourceExhausted, "decompression limit"));
  EXPECT_LT(input.stored_position(), bomb.size() / 20);

  EXPECT_THAT(
      ReadContent(GetValueOrThrow(
          Input::FromBytes(DecodeHex("28b52ffd 00a8 090000 00")))),
      Fails(StatusCode::kResourceExhausted, "window is over the limit"));
}

TEST(InputTest, RejectsFileOverSizeLimit) {
  const std::string path = WriteTempFile("");
  std::filesystem::resize_file(path, kMaxMessageBytes);
  EXPECT_EQ(
      GetValueOrThrow(GetValueOrThrow(Input::Open(path)).ReadAll()).size(),
      kMaxMessageBytes);
  std::filesystem::resize_file(path, kMaxMessageBytes + 1);
  EXPECT_THAT(GetValueOrThrow(Input::Open(path)).ReadAll(),
              Fails(StatusCode::kResourceExhausted, "size limit"));
  std::filesystem::remove(path);
}

TEST(InputTest, ErrorsIncludeEscapedFileName) {
  EXPECT_THAT(Input::Open("/no/such\x1b"),
              Fails(StatusCode::kNotFound, "/no/such\\033: cannot open"));
  EXPECT_EQ(GetValueOrThrow(Input::FromBytes("", "it's \u00e9")).name(),
            "it's \u00e9");
  EXPECT_EQ(GetValueOrThrow(Input::FromBytes("", "\xc2\x9b")).name(),
            "\\302\\233");
  EXPECT_THAT(Input::Open(MakeTempDir()),
              Fails(StatusCode::kFailedPrecondition, "Is a directory"));
}

TEST(InputTest, StartsAtADescriptorsPosition) {
  const internal::OwnedFd file =
      internal::OpenFd(WriteTempFile("abcdef"), O_RDONLY);
  ASSERT_EQ(lseek(file.get(), 2, SEEK_SET), 2);
  Input input = GetValueOrThrow(Input::FromDescriptor(file.get(), "in"));
  EXPECT_TRUE(input.is_stable());
  EXPECT_EQ(input.stored_size(), 4);
  EXPECT_EQ(GetValueOrThrow(input.Peek(1)), "cdef");
  input.Skip(1);
  EXPECT_EQ(input.stored_position(), 1);
  EXPECT_EQ(GetValueOrThrow(input.ReadAll()), "def");
}

TEST(InputTest, DetectsFileTruncation) {
  const std::string path = WriteTempFile(std::string(100'000, 'a'));
  const char* address = nullptr;
  {
    Input input = GetValueOrThrow(Input::Open(path));
    address = &GetValueOrThrow(input.ReadAll()).back();
    EXPECT_OK(input.CheckNotTruncated());
    std::filesystem::resize_file(path, 99'999);
    EXPECT_THAT(input.CheckNotTruncated(),
                Fails(StatusCode::kDataLoss, "shrank"));
    EXPECT_STREQ(FindMappedFileName(address), path.c_str());
    EXPECT_EQ(FindMappedFileName(address + 1), nullptr);
  }
  EXPECT_EQ(FindMappedFileName(address), nullptr);
}

size_t GetResidentMegabytes() {
  const std::vector<std::string> pages = absl::StrSplit(
      GetValueOrThrow(
          ReadContent(GetValueOrThrow(Input::Open("/proc/self/statm")))),
      ' ');
  return std::stoul(pages[1]) * getpagesize() >> 20;
}

TEST(InputTest, ReleasesSkippedPages) {
  const std::string path = WriteTempFile("");
  std::filesystem::resize_file(path, size_t{96} << 20);
  const size_t before = GetResidentMegabytes();
  Input input = GetValueOrThrow(Input::Open(path));
  while (!GetValueOrThrow(input.Peek(1)).empty()) {
    ASSERT_EQ(GetValueOrThrow(input.Peek(1))[0], '\0');
    input.Skip(size_t{16} << 10);
  }
  EXPECT_LT(GetResidentMegabytes(), before + 32);
  std::filesystem::remove(path);
}

}  // namespace
}  // namespace dynmsg::test
