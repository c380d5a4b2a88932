#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/base/status.h"
#include "dynmsg/io/file_lock.h"
#include "dynmsg/io/framing.h"
#include "dynmsg/io/input.h"
#include "dynmsg/io/output.h"
#include "dynmsg/io/pipeline.h"
#include "dynmsg/io/records.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/io/streams.h"
#include "tests/support/files.h"
#include "tests/support/status.h"

namespace dynmsg::test {
namespace {

using absl::StatusCode;

constexpr int kRecordCount = 10'000;
constexpr size_t kPayloadBytes = 84;
constexpr size_t kFrameBytes = 100;

std::string MakeNumberedRecords(int count) {
  std::vector<std::string> payloads;
  for (int number = 1; number <= count; ++number) {
    payloads.push_back(absl::StrCat(number));
    payloads.back().resize(kPayloadBytes, '.');
  }
  return FrameRecords(Framing::kTfRecord, payloads);
}

const std::string& GetSampleStream() {
  static const absl::NoDestructor<std::string> stream(
      MakeNumberedRecords(kRecordCount));
  return *stream;
}

// Copies records to `output`. Those with an even number count towards the
// limit.
struct RecordCopier {
  absl::StatusOr<uint64_t> ProcessInput(Input input) {
    RecordReader reader(std::move(input), Framing::kTfRecord);
    const auto make_function = [&]() -> RecordFunction {
      ++function_count;
      return [&](const StreamRecord& record, Sink sink) {
        return CopyRecord(record, sink);
      };
    };
    const auto deliver = [&](absl::string_view chunk) {
      if (output.bytes.size() >= output_capacity) {
        return absl::CancelledError("full");
      }
      return output(chunk);
    };
    return ProcessRecords(reader, make_function, deliver, options);
  }
  absl::StatusOr<uint64_t> ProcessInput(absl::string_view bytes) {
    return ProcessInput(GetValueOrThrow(Input::FromBytes(bytes, "in")));
  }

  absl::StatusOr<bool> CopyRecord(const StreamRecord& record, Sink sink) {
    ++call_count;
    if (record.number >= first_failure) return absl::AbortedError("no");
    EXPECT_EQ(record.payload.data(), record.frame.data() + 12);
    ABSL_RETURN_IF_ERROR(sink(record.frame));
    return record.number % 2 == 0;
  }

  bool OutputEqualsFirstRecords(size_t records) const {
    return output.bytes == GetSampleStream().substr(0, records * kFrameBytes);
  }

  PipelineOptions options;
  uint64_t first_failure = UINT64_MAX;
  size_t output_capacity = SIZE_MAX;
  StringSink output;
  int function_count = 0;
  std::atomic<uint64_t> call_count = 0;
};

class PipelineTest : public testing::TestWithParam<int> {
 protected:
  PipelineTest() { copier.options.threads = GetParam(); }

  RecordCopier copier;
};

TEST_P(PipelineTest, KeepsOrder) {
  uint64_t progress = 0;
  copier.options.on_progress = [&](uint64_t records) { progress = records; };
  EXPECT_EQ(GetValueOrThrow(copier.ProcessInput(GetSampleStream())),
            kRecordCount / 2);
  EXPECT_TRUE(copier.OutputEqualsFirstRecords(kRecordCount));
  EXPECT_EQ(progress, kRecordCount);
  EXPECT_LE(copier.function_count, GetParam());
  EXPECT_GE(copier.function_count, std::min(GetParam(), 2));
}

TEST_P(PipelineTest, CopiesRecordsOfUnstableInput) {
  EXPECT_OK(
      copier.ProcessInput(Compress(Compression::kZstd, GetSampleStream())));
  EXPECT_TRUE(copier.OutputEqualsFirstRecords(kRecordCount));
}

TEST_P(PipelineTest, KeepsOrderAroundAHugeRecord) {
  const std::string content =
      GetSampleStream() +
      FrameRecords(Framing::kTfRecord, {std::string(5 << 20, 'h')}) +
      GetSampleStream();
  EXPECT_OK(copier.ProcessInput(content));
  EXPECT_TRUE(copier.output.bytes == content);
}

TEST_P(PipelineTest, SmallInputsStartNoThread) {
  EXPECT_EQ(GetValueOrThrow(copier.ProcessInput(MakeNumberedRecords(1000))),
            500);
  EXPECT_EQ(copier.function_count, 1);
}

TEST_P(PipelineTest, ReportsTheFirstFailure) {
  copier.first_failure = 7001;
  EXPECT_THAT(
      copier.ProcessInput(GetSampleStream() + "bad"),
      Fails(StatusCode::kAborted, "in: record 7001 at byte 700000: no"));
  EXPECT_TRUE(copier.OutputEqualsFirstRecords(7000));
}

TEST_P(PipelineTest, ReportsACorruptLength) {
  std::string content = GetSampleStream();
  content[7000 * kFrameBytes] ^= 1;
  EXPECT_THAT(copier.ProcessInput(content),
              Fails(StatusCode::kDataLoss, "record 7001 at byte 700000"));
  EXPECT_TRUE(copier.OutputEqualsFirstRecords(7000));
}

TEST_P(PipelineTest, ReportsTruncationAfterAllRecords) {
  EXPECT_THAT(copier.ProcessInput(GetSampleStream() + "bad"),
              Fails(StatusCode::kDataLoss, "record 10001"));
  EXPECT_TRUE(copier.OutputEqualsFirstRecords(kRecordCount));
}

TEST_P(PipelineTest, ReturnsOutputErrorUnchanged) {
  copier.output_capacity = 500'000;
  EXPECT_EQ(copier.ProcessInput(GetSampleStream()).status(),
            absl::CancelledError("full"));
}

TEST_P(PipelineTest, ProcessesNoRecordPastLimit) {
  for (const uint64_t limit : {0, 1, 4000, kRecordCount / 2}) {
    RecordCopier limited;
    limited.options.threads = GetParam();
    limited.options.limit = limit;
    EXPECT_EQ(GetValueOrThrow(limited.ProcessInput(GetSampleStream() + "bad")),
              limit);
    EXPECT_EQ(limited.call_count, 2 * limit);
    EXPECT_TRUE(limited.OutputEqualsFirstRecords(2 * limit));
  }
}

TEST_P(PipelineTest, DeliversOutputBeforeBlockingAndStopsOnOpenPipe) {
  Pipe pipe;
  pipe.Send(GetSampleStream().substr(0, 9000 * kFrameBytes + 5));
  int wait_count = 0;
  copier.options.limit = kRecordCount / 2;
  copier.options.before_wait = [&] {
    EXPECT_TRUE(copier.OutputEqualsFirstRecords(9000));
    ++wait_count;
    pipe.Send(GetSampleStream().substr(9000 * kFrameBytes + 5));
    return absl::OkStatus();
  };
  EXPECT_OK(copier.ProcessInput(pipe.OpenInput()));
  EXPECT_EQ(wait_count, 1);
  EXPECT_TRUE(copier.OutputEqualsFirstRecords(kRecordCount));
}

INSTANTIATE_TEST_SUITE_P(Threads, PipelineTest, testing::Values(1, 2, 5));

TEST(FileLockTest, NoUpdateIsLost) {
  const std::string path = MakeTempDir() + "/counter";
  WriteBytes(path, "");
  const auto append_bytes = [&] {
    for (int i = 0; i < 8; ++i) {
      const FileLock lock = GetValueOrThrow(FileLock::Acquire(path));
      Input input = GetValueOrThrow(Input::Open(path));
      Output output = GetValueOrThrow(Output::ToFile(path));
      EXPECT_OK(
          output.Write(absl::StrCat(GetValueOrThrow(input.ReadAll()), "|")));
      EXPECT_OK(output.Finish());
    }
  };
  std::thread threads[3];
  for (std::thread& thread : threads) thread = std::thread(append_bytes);
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(ReadBytes(path), std::string(24, '|'));
  EXPECT_OK(FileLock::Acquire(path + ".missing"));
}

}  // namespace
}  // namespace dynmsg::test
