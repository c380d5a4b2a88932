// Reading, writing, converting and inspecting files.

#include "dynmsg/file/reader.h"

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/base/status.h"
#include "dynmsg/file/edit.h"
#include "dynmsg/file/file_ref.h"
#include "dynmsg/file/inspect.h"
#include "dynmsg/file/query.h"
#include "dynmsg/file/type_resolver.h"
#include "dynmsg/file/writer.h"
#include "dynmsg/inspect/check.h"
#include "dynmsg/inspect/diff.h"
#include "dynmsg/message/message.h"
#include "dynmsg/path/path.h"
#include "dynmsg/source/view.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/file/fixture.h"
#include "tests/support/files.h"
#include "tests/support/status.h"

namespace dynmsg::test {
namespace {

using ReaderTest = FileTest;

TEST_F(ReaderTest, ReadsWhatTheWriterWritesInEveryEncoding) {
  for (const char* name : {"a.tfrecord.gz", "a.jsonl.zst", "a.delimited.zlib",
                           "a.grpc", "a.be32"}) {
    SCOPED_TRACE(name);
    MessageWriter writer = GetValueOrThrow(MessageWriter::Create(name, order));
    for (const char* bytes : {"\x08\x01", "\x08\x02", "\x08\x03"}) {
      ASSERT_OK(writer.Write(MessageView(order, bytes)));
    }
    EXPECT_FALSE(std::filesystem::exists(name));
    ASSERT_OK(writer.Finish());
    for (const bool use_mmap : {true, false}) {
      MessageReader reader = GetValueOrThrow(MessageReader::Open(
          name, order, {.filter = "id != 2", .use_mmap = use_mmap}));
      EXPECT_EQ(reader.encoding(), writer.encoding());
      std::string bytes;
      while (const DecodedRecord* record = reader.Next()) {
        bytes += record->bytes;
      }
      EXPECT_OK(reader.status());
      EXPECT_EQ(bytes, "\x08\x01\x08\x03");
    }
  }
}

TEST_F(ReaderTest, TakesTheTypeFromAHeader) {
  WriteBytes(
      "c.txtpb",
      "# proto-file: shop.proto\n# proto-message: shop.Card\nbrand: 'visa'");
  EXPECT_EQ(GetValueOrThrow(MessageReader::Open("c.txtpb", TypeResolver()))
                .type()
                .full_name(),
            "shop.Card");
  EXPECT_THAT(MessageReader::Open("order.binpb", TypeResolver()),
              HasReason(ErrorReason::kSchemaRequired));
  EXPECT_THAT(
      MessageReader::Open("order.binpb",
                          TypeResolver({.schema_paths = {"shop.proto"}})),
      HasReason(ErrorReason::kTypeRequired));
}

TEST_F(ReaderTest, ProcessesInParallelAndInOrder) {
  std::string lines;
  std::string expected;
  for (int id = 1; id <= 30'000; ++id) {
    absl::StrAppend(&lines, "{\"id\":", id, "}\n");
    absl::StrAppend(&expected, id, " ");
  }
  const Path id = GetValueOrThrow(Path::Compile(order, "id"));
  MessageReader reader = GetValueOrThrow(MessageReader::Open(
      FileSource::FromBytes(lines, "in"), order, {.thread_count = 3}));
  std::string actual;
  EXPECT_OK(reader.ProcessInParallel(
      [&]() -> DecodedRecordFunction {
        return [&](const DecodedRecord& record, Sink output) {
          return output(absl::StrCat(
              GetValueOrThrow(id.GetOne<uint64_t>(record.message())), " "));
        };
      },
      [&](absl::string_view piece) {
        actual += piece;
        return absl::OkStatus();
      }));
  EXPECT_EQ(actual, expected);
}

TEST_F(ReaderTest, ErrorsHaveTheirLocation) {
  WriteBytes("bad.jsonl", "{}\n\n{\"items\": [{\"quantity\": -1}]}\n");
  ErrorDetail detail =
      GetErrorDetail(ConvertFiles({"bad.jsonl"}, order, "out.tfrecord"));
  EXPECT_EQ(detail.file, "bad.jsonl");
  EXPECT_EQ(detail.record_index, 1);
  EXPECT_EQ(detail.line, 3);
  EXPECT_EQ(detail.column, 25);
  EXPECT_EQ(detail.field_path, "items[0].quantity");

  WriteBytes("cut.delimited", "\x02\x08\x01\x05\x08");
  detail =
      GetErrorDetail(ConvertFiles({"cut.delimited"}, order, "out.tfrecord"));
  EXPECT_EQ(detail.reason, ErrorReason::kTruncated);
  EXPECT_EQ(detail.record_index, 1);
  EXPECT_EQ(detail.offset, 3);
  EXPECT_FALSE(std::filesystem::exists("out.tfrecord"));
}

TEST_F(ReaderTest, ErrorsNameTheOptionAndItsValue) {
  ASSERT_OK(
      ConvertFiles({"orders.jsonl"}, order, "stream.pb",
                   {.writer = {.encoding = {.framing = Framing::kDelimited}}}));
  ASSERT_OK(ConvertFiles(
      {"order.binpb"}, order, "zlib.pb",
      {.writer = {.encoding = {.compression = Compression::kZlib}}}));
  WriteBytes("text.pb", "id: 1042\n");
  const struct {
    const char* file;
    ErrorReason reason;
    const char* value;
  } cases[] = {{"stream.pb", ErrorReason::kInputFramingRequired, "delimited"},
               {"zlib.pb", ErrorReason::kInputCompressionRequired, "zlib"},
               {"text.pb", ErrorReason::kInputFormatRequired, "text"}};
  for (const auto& row : cases) {
    const absl::Status status = QueryFiles("id", {row.file}, order, "out");
    EXPECT_THAT(status, HasReason(row.reason));
    EXPECT_EQ(GetErrorDetail(status).suggested_value, row.value);
    EXPECT_THAT(status.message(), testing::Not(testing::HasSubstr("--")));
  }
}

TEST_F(ReaderTest, TruncatedFileIsAnErrorThoughThePathDoesNotReachIt) {
  std::string bytes = ReadBytes("order.binpb");
  bytes.pop_back();
  EXPECT_OK(GetValueOrThrow(Path::Compile(order, "items[0].sku"))
                .GetOne<std::string>(bytes));
  EXPECT_THAT(QueryFiles("items[0].sku", {FileSource::FromBytes(bytes, "in")},
                         order, "out"),
              HasReason(ErrorReason::kTruncated));
  WriteBytes("empty.pb.gz", "");
  EXPECT_THAT(QueryFiles("id", {"empty.pb.gz"}, order, "out"),
              HasReason(ErrorReason::kTruncated));
}

TEST_F(ReaderTest, QueryWithoutAMatchWritesNoFile) {
  WriteBytes("out.txt", "old");
  EXPECT_THAT(QueryFiles("voucher", {"order.binpb"}, order, "out.txt"),
              HasReason(ErrorReason::kNoMatch));
  EXPECT_THAT(ConvertFiles({"orders.jsonl"}, order, "out.txt",
                           {.reader = {.filter = "id < 5"}}),
              HasReason(ErrorReason::kNoMatch));
  EXPECT_EQ(ReadBytes("out.txt"), "old");
}

TEST_F(ReaderTest, OutputNeverReplacesASchema) {
  EXPECT_THAT(
      QueryFiles("id", {"order.binpb"}, order, "shop.proto"),
      Fails(absl::StatusCode::kInvalidArgument, "would replace a schema"));
}

TEST_F(ReaderTest, OutputEncodingFollowsOneRule) {
  const std::string bytes = ReadBytes("order.binpb");
  WriteBytes("m.onnx", bytes);
  EXPECT_OK(ConvertFiles({"m.onnx"}, order, "m.onnx"));
  EXPECT_EQ(ReadBytes("m.onnx"), bytes);
  EXPECT_THAT(ConvertFiles({"m.onnx"}, order, "m.other"),
              HasReason(ErrorReason::kOutputFormatRequired));
  EXPECT_THAT(
      EditFiles(ParseScript("set id 7"), {"order.txtpb"}, order, "m.onnx"),
      HasReason(ErrorReason::kOutputFormatRequired));
  EXPECT_OK(
      EditFiles(ParseScript("set id 1042"), {"m.onnx"}, order, "m.other"));
  EXPECT_EQ(ReadBytes("m.other"), bytes);
}

TEST_F(ReaderTest, WriterRefusesASecondUnframedMessageAndNone) {
  MessageWriter two =
      GetValueOrThrow(MessageWriter::Create("two.binpb", order));
  EXPECT_OK(two.Write(Message(order)));
  EXPECT_THAT(two.Write(Message(order)),
              HasReason(ErrorReason::kOutputFramingRequired));
  EXPECT_THAT(two.Finish(), HasReason(ErrorReason::kOutputFramingRequired));
  EXPECT_THAT(
      GetValueOrThrow(MessageWriter::Create("none.binpb", order)).Finish(),
      HasReason(ErrorReason::kNoMatch));
  EXPECT_FALSE(std::filesystem::exists("two.binpb") ||
               std::filesystem::exists("none.binpb"));
}

TEST_F(ReaderTest, NulTerminatedOutputRefusesANul) {
  WriteBytes("nul.pb", DecodeHex("3a03 610062"));
  EXPECT_EQ(GetErrorDetail(QueryFiles("voucher", {"nul.pb"}, order, "out",
                                      {.null_terminated = true}))
                .field_path,
            "voucher");
}

TEST_F(ReaderTest, WarnsOfADescentOverUnknownFieldsAndOfAWrongType) {
  WriteBytes("unknown.pb", DecodeHex("0807 fa01 03 0a0178"));
  WriteBytes("conflict.pb", DecodeHex("0a0178"));
  EXPECT_OK(QueryFiles("count(..name)", {"unknown.pb", "conflict.pb"}, order,
                       "out", {.reader = MakeWarningOptions()}));
  EXPECT_THAT(warnings, testing::IsSupersetOf(
                            {HasReason(ErrorReason::kUnknownFieldsSkipped),
                             HasReason(ErrorReason::kTypeMismatch)}));
}

TEST_F(ReaderTest, CheckContinuesPastAWrongChecksum) {
  WriteBytes("in.jsonl", "{\"voucher\":\"X\"}\n{}\n{\"voucher\":\"X\"}\n");
  ASSERT_OK(ConvertFiles({"in.jsonl"}, order, "a.tfrecord"));
  WriteBytes("a.tfrecord", absl::StrReplaceAll(ReadBytes("a.tfrecord"),
                                               {{"\x01X", "\x01Y"}}));
  std::vector<uint64_t> indexes;
  const CheckTotals totals = GetValueOrThrow(
      CheckFile("a.tfrecord", order, {}, [&](const FileFinding& found) {
        EXPECT_EQ(found.finding.reason, ErrorReason::kChecksumMismatch);
        indexes.push_back(found.record_index);
        return absl::OkStatus();
      }));
  EXPECT_THAT(indexes, testing::ElementsAre(0, 2));
  EXPECT_EQ(totals.messages, 3);
  EXPECT_EQ(totals.errors, 2);
}

TEST_F(ReaderTest, KeyedDiffMatchesRecordsInAnyOrder) {
  std::string forward;
  std::string backward;
  for (int id = 1; id <= 10'000; ++id) {
    absl::StrAppend(&forward, "{\"id\":", id, "}\n");
    absl::StrAppend(&backward, "{\"id\":", 10'001 - id,
                    id == 5 ? ",\"voucher\":\"v\"" : "", "}\n");
  }
  std::vector<std::string> paths;
  EXPECT_TRUE(GetValueOrThrow(DiffFiles(
      FileSource::FromBytes(forward, "a"), FileSource::FromBytes(backward, "b"),
      order, {}, {.keys = {"id"}}, [&](const Difference& difference) {
        paths.push_back(difference.after ? difference.after->path : "removed");
        return absl::OkStatus();
      })));
  EXPECT_THAT(paths, testing::ElementsAre("voucher"));
}

}  // namespace
}  // namespace dynmsg::test
