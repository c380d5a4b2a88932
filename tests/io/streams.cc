#include "tests/io/streams.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/string_view.h"
#include "dynmsg/io/framing.h"
#include "dynmsg/io/input.h"
#include "dynmsg/io/internal/compression/compressor.h"
#include "dynmsg/io/internal/files/posix.h"
#include "dynmsg/io/records.h"
#include "gtest/gtest.h"
#include "tests/support/status.h"

namespace dynmsg::test {

std::string Compress(Compression compression, absl::string_view bytes) {
  StringSink sink;
  EXPECT_OK(internal::Compressor::Create(compression)
                ->Compress(bytes, internal::Compressor::FlushMode::kEnd, sink));
  return std::move(sink.bytes);
}

std::string FrameRecords(Framing framing,
                         const std::vector<std::string>& payloads) {
  StringSink sink;
  for (const std::string& payload : payloads) {
    EXPECT_OK(WriteRecord(framing, payload, sink));
  }
  return std::move(sink.bytes);
}

std::string MakeRandomBytes(size_t size, uint32_t seed) {
  std::minstd_rand random(seed + 1);
  std::string bytes(size, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random() >> 8);
  return bytes;
}

bool ReadResult::ReadNextRecord(RecordReader& reader) {
  const StreamRecord* record = reader.Next();
  if (record == nullptr) {
    frame_bytes.append(reader.trailer());
    status = reader.status();
    return false;
  }
  payloads.emplace_back(record->payload);
  keys.emplace_back(record->key);
  locations.push_back(reader.FormatRecordLocation(*record));
  frame_bytes.append(record->frame);
  return true;
}

ReadResult ReadRecords(Input input, Framing framing) {
  RecordReader reader(std::move(input), framing);
  ReadResult all;
  while (all.ReadNextRecord(reader)) {
  }
  EXPECT_EQ(reader.Next(), nullptr);
  return all;
}

ReadResult ReadRecords(absl::string_view bytes, Framing framing) {
  return ReadRecords(GetValueOrThrow(Input::FromBytes(bytes, "in")), framing);
}

Pipe::Pipe() {
  int ends[2] = {-1, -1};
  EXPECT_EQ(pipe(ends), 0);
  read_end = internal::OwnedFd(ends[0]);
  write_end = internal::OwnedFd(ends[1]);
  EXPECT_GT(fcntl(ends[1], F_SETPIPE_SZ, 1 << 20), 0);
}

void Pipe::Send(absl::string_view bytes) const {
  EXPECT_OK(internal::WriteAll(write_end.get(), bytes));
}

Input Pipe::OpenInput(const InputOptions& options) const {
  return GetValueOrThrow(Input::FromDescriptor(read_end.get(), "in", options));
}

}  // namespace dynmsg::test
