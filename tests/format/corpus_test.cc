// Round-trips every file that the corpus README lists through the other
// formats.

#include <cstddef>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "dynmsg/format/format.h"
#include "dynmsg/format/parse.h"
#include "dynmsg/format/print.h"
#include "dynmsg/io/framing.h"
#include "dynmsg/io/input.h"
#include "dynmsg/io/records.h"
#include "dynmsg/message/message.h"
#include "gmock/gmock.h"
#include "google/protobuf/json/json.h"
#include "google/protobuf/struct.pb.h"
#include "google/protobuf/util/field_comparator.h"
#include "google/protobuf/util/message_differencer.h"
#include "gtest/gtest.h"
#include "tests/format/samples.h"
#include "tests/support/files.h"
#include "tests/support/schemas.h"
#include "tests/support/status.h"

namespace dynmsg::test {
namespace {

using google::protobuf::util::MessageDifferencer;
using testing::StartsWith;

// Comparing JSON as trees is slow, and larger files add no coverage.
constexpr size_t kMaxComparedSize = 300'000;

struct CorpusFile {
  std::string name;
  std::string schema;
  std::string type;
  Format format = Format::kBinary;
  Framing framing = Framing::kNone;
};

std::string GetCorpusPath(absl::string_view name) {
  return GetSharedPath(absl::StrCat("corpus/", name));
}

std::vector<CorpusFile> ListCorpusFiles() {
  std::vector<CorpusFile> files;
  const std::string readme = ReadBytes(GetCorpusPath("README.md"));
  for (const absl::string_view line : absl::StrSplit(readme, '\n')) {
    const std::vector<std::string> cells = absl::StrSplit(line, " | ");
    if (cells.size() < 5 || !cells[2].ends_with(".desc")) continue;
    CorpusFile& file = files.emplace_back();
    file = {cells[0].substr(2), cells[2], cells[3]};
    const std::string& framing = cells[4];
    file.format = ParseFormat(framing).value_or(Format::kBinary);
    if (framing.starts_with("tfrecord")) file.framing = Framing::kTfRecord;
    if (framing == "v1-table") file.framing = Framing::kTfTable;
    if (framing == "bundle-index") file.framing = Framing::kTfBundle;
  }
  return files;
}

// The differencer unpacks Any payloads, whose bytes may differ.
bool AreEquivalent(const Message& a, const Message& b) {
  return a == b || MessageDifferencer::Equals(a.proto(), b.proto());
}

void ExpectJsonMatchesLibprotobuf(const Message& message,
                                  const std::string& actual) {
  std::string expected;
  ASSERT_OK(
      google::protobuf::json::MessageToJsonString(message.proto(), &expected));
  if (actual == expected) return;
  google::protobuf::Value actual_tree;
  google::protobuf::Value expected_tree;
  ASSERT_OK(google::protobuf::json::JsonStringToMessage(actual, &actual_tree));
  ASSERT_OK(
      google::protobuf::json::JsonStringToMessage(expected, &expected_tree));
  // libprotobuf prints floats with more digits than they need.
  google::protobuf::util::DefaultFieldComparator floats;
  floats.set_float_comparison(floats.APPROXIMATE);
  floats.SetDefaultFractionAndMargin(1e-7, 0);
  MessageDifferencer differencer;
  differencer.set_field_comparator(&floats);
  EXPECT_TRUE(differencer.Compare(actual_tree, expected_tree));
}

void ExpectRoundTrips(const Type& type, absl::string_view bytes) {
  const Message original = GetValueOrThrow(Message::ParseFrom(type, bytes));
  const std::string text =
      GetValueOrThrow(PrintTextToString({type, bytes}, {}));
  const std::string json = GetValueOrThrow(PrintJsonToString({type, bytes}));
  EXPECT_TRUE(AreEquivalent(GetValueOrThrow(ParseText(type, text)), original));
  EXPECT_TRUE(AreEquivalent(GetValueOrThrow(ParseJson(type, json)), original));
  if (bytes.size() > kMaxComparedSize) return;
  EXPECT_EQ(GetValueOrThrow(PrintJsonToString(original)), json);
  ExpectJsonMatchesLibprotobuf(original, json);
}

TEST(CorpusTest, RoundTripsThroughEachFormat) {
  const std::vector<CorpusFile> files = ListCorpusFiles();
  ASSERT_GE(files.size(), 50U);
  std::vector<std::string> loss_errors;
  for (const CorpusFile& file : files) {
    SCOPED_TRACE(file.name);
    const Type type =
        GetValueOrThrow(LoadSchemaFromDescriptorSet(GetCorpusPath(file.schema))
                            .FindType(file.type));
    RecordReader reader(GetValueOrThrow(Input::Open(GetCorpusPath(file.name))),
                        file.framing);
    while (const StreamRecord* record = reader.Next()) {
      EXPECT_EQ(GetValueOrThrow(DetectFormat(type, record->payload)),
                file.format);
      const std::string bytes =
          GetValueOrThrow(ParseToBinary(type, file.format, record->payload));
      const absl::Status status = PrintJsonToString({type, bytes}).status();
      if (!IsLossError(status)) {
        ExpectRoundTrips(type, bytes);
        continue;
      }
      EXPECT_TRUE(IsLossError(PrintTextToString({type, bytes}).status()));
      loss_errors.push_back(absl::StrCat(file.name, ": ", status.message()));
    }
    EXPECT_OK(reader.status());
  }
  // These hold extensions that their schemas lack.
  EXPECT_THAT(
      loss_errors,
      testing::ElementsAre(
          StartsWith("descriptor/envoy_with_source_info.binpb: "
                     "file[4].message_type[0].options.#7881811: "),
          StartsWith(
              "envoy/envoy.desc: file[4].message_type[0].options.#7881811: "),
          StartsWith("gtfs/nyct_a_division.pb: header.#1001: ")));
}

}  // namespace
}  // namespace dynmsg::test
