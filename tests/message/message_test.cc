#include "dynmsg/message/message.h"

#include <cstddef>
#include <cstdint>
#include <fstream>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_split.h"
#include "dynmsg/base/status.h"
#include "dynmsg/message/builder.h"
#include "dynmsg/schema/schema.h"
#include "gmock/gmock.h"
#include "google/protobuf/text_format.h"
#include "gtest/gtest.h"
#include "tests/message/samples.h"
#include "tests/support/files.h"
#include "tests/support/schemas.h"
#include "tests/support/status.h"

namespace dynmsg::test {
namespace {

using enum absl::StatusCode;

// Formats `message` as the `result` and `reserialized_hex` columns of
// wire/cases.tsv.
std::string FormatResultColumns(const MessageOrBuilder& message) {
  google::protobuf::TextFormat::Printer printer;
  printer.SetSingleLineMode(true);
  std::string text;
  EXPECT_TRUE(printer.PrintToString(message.proto(), &text));
  const std::string hex = FormatHexBytes(message);
  return (text.empty() ? "EMPTY " : text) + (hex.empty() ? "-" : hex);
}

TEST(MessageTest, ParsesAndMergesTheWireCases) {
  const Schema schema =
      LoadSchemaFromDescriptorSet("tests/data/wire_schema.desc");
  const std::vector<std::string> rows = absl::StrSplit(
      ReadBytes("tests/data/wire/cases.tsv"), '\n', absl::SkipEmpty());
  ASSERT_GT(rows.size(), 60U);
  for (size_t i = 1; i < rows.size(); ++i) {
    const std::vector<std::string> columns = absl::StrSplit(rows[i], '\t');
    SCOPED_TRACE(columns[0]);
    const Type type = GetValueOrThrow(schema.FindType(columns[1]));
    const std::string bytes = DecodeHex(columns[2]);
    const absl::StatusOr<Message> parsed =
        Message::ParsePartialFrom(type, bytes);
    // A non-empty destination forces a field-by-field merge.
    Builder merged(type);
    ASSERT_OK(merged.SetUnknownFields(DecodeHex("f87f01")));
    const absl::Status status = merged.MergeFrom(bytes);
    merged.ClearUnknownField(2047);

    if (columns[3] == "ERROR" || columns[0] == "tag_bits_above_32") {
      EXPECT_THAT(parsed, Fails(kDataLoss, "byte "));
      EXPECT_EQ(status, parsed.status());
      EXPECT_EQ(FormatSingleLine(merged), "");
    } else {
      EXPECT_EQ(FormatResultColumns(GetValueOrThrow(parsed)),
                columns[3] + " " + columns[4]);
      EXPECT_EQ(FormatResultColumns(merged), columns[3] + " " + columns[4]);
    }
  }
}

TEST(MessageTest, DisabledExtensionsAreNotParsed) {
  const std::string malformed_bytes = DecodeHex("b2060108");
  const Type type = GetOracleType("p2.All");
  EXPECT_THAT(Message::ParseFrom(type, malformed_bytes),
              Fails(kDataLoss, "ext_node"));
  EXPECT_EQ(GetValueOrThrow(Message::ParseFrom(type, malformed_bytes,
                                               {.extensions = false}))
                .GetUnknownFields(),
            malformed_bytes);
}

TEST(MessageTest, ReportsMissingRequiredFields) {
  const Type type = GetOracleType("p2.Req");
  EXPECT_THAT(Message::ParseFrom(type, DecodeHex("0801 1a00 32030a0161")),
              Fails(kFailedPrecondition,
                    "p2.Req is missing required fields: name, must.id, "
                    "by_name[0].value.id"));
  Builder builder(type);
  for (int i = 0; i < 30; ++i) {
    ASSERT_OK(builder.AddRepeatedFieldBuilder("many"));
  }
  EXPECT_THAT(builder.Build(),
              Fails(kFailedPrecondition, "many[16].id and 13 more"));
  const ErrorDetail detail = GetErrorDetail(builder.Build().status());
  EXPECT_EQ(detail.reason, ErrorReason::kMissingRequiredField);
  EXPECT_EQ(detail.field_path, "name");
}

TEST(MessageTest, ReadsAndWritesStreams) {
  Builder node(GetOracleType("p3.Node"));
  ASSERT_OK(node.SetField("tag", std::string(20000, 'x')));
  std::stringstream stream;
  ASSERT_OK(node.WriteTo(stream));
  EXPECT_EQ(GetValueOrThrow(Message::ParseFrom(node.type(), stream)),
            node.BuildPartial());

  std::istringstream truncated_stream(DecodeHex("ffffffff03 0801"));
  EXPECT_THAT(node.MergeDelimitedFrom(truncated_stream),
              Fails(kDataLoss, "2 of its 1073741823"));
  std::fstream unopened_stream(MakeTempDir() + "/missing");
  EXPECT_THAT(node.MergeFrom(unopened_stream), Fails(kUnavailable, "read"));
  EXPECT_THAT(node.MergeDelimitedFrom(unopened_stream),
              Fails(kUnavailable, "read"));
  EXPECT_THAT(node.WriteTo(unopened_stream), Fails(kUnavailable, "written"));
}

TEST(MessageTest, IsUsableAsHashKey) {
  const absl::flat_hash_set<Message> distinct_messages = {
      Message(GetOracleType("p3.All")),
      ParseSample("p3.All", "i32: 0"),  // Equals the previous.
      Message(GetOracleType("p2.All")),
      ParseSample("p3.All", "dbl: nan"),
      ParseSample("p3.All", "dbl: -nan"),  // Equals the previous.
      ParseSample("p3.All", "node { next {} v: 1 }"),
      ParseSample("p3.All", "node { next { v: 1 } }"),
      ParseSample("p3.All", "strs: ['a', '']"),
      ParseSample("p3.All", "strs: ['', 'a']"),
  };
  EXPECT_EQ(distinct_messages.size(), 7U);
}

TEST(MessageTest, SubmessageOutlivesRootAndSchema) {
  const Message submessage = [] {
    const Schema schema = MakeSchemaFromProto(
        R"(syntax = "proto3"; message M { M next = 1; int32 v = 2; })");
    return GetValueOrThrow(
        GetValueOrThrow(
            Message::ParseFrom(GetValueOrThrow(schema.FindType("M")),
                               DecodeHex("0a021007")))
            .Get<Message>("next"));
  }();
  EXPECT_EQ(FormatSingleLine(submessage), "v: 7");
}

TEST(MessageTest, SupportsConcurrentReads) {
  constexpr int kKeyCount = 200;
  Builder builder(GetOracleType("p3.All"));
  for (int key = 0; key < kKeyCount; ++key) {
    ASSERT_OK(GetValueOrThrow(builder.GetMapValueBuilder("by_id", key))
                  .SetField("v", key));
  }
  const Message shared_message = builder.BuildPartial();
  const std::string bytes = GetValueOrThrow(builder.Serialize());
  std::vector<std::jthread> readers(4);
  for (std::jthread& reader : readers) {
    reader = std::jthread([&] {
      for (int key = 0; key < kKeyCount; ++key) {
        EXPECT_EQ(
            GetValueOrThrow(GetValueOrThrow(shared_message.GetMapValue<Message>(
                                                "by_id", key))
                                .Get<int32_t>("v")),
            key);
      }
      EXPECT_FALSE(
          GetValueOrThrow(shared_message.ContainsMapKey("by_id", kKeyCount)));
      Builder copy(shared_message.type());
      EXPECT_OK(copy.MergeFrom(shared_message));
      EXPECT_EQ(GetValueOrThrow(shared_message.Serialize()), bytes);
      EXPECT_EQ(copy.BuildPartial(), shared_message);
    });
  }
}

}  // namespace
}  // namespace dynmsg::test
