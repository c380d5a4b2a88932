#include "dynmsg/format/document.h"

#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/format/format.h"
#include "dynmsg/format/parse.h"
#include "dynmsg/format/print.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/format/samples.h"
#include "tests/support/files.h"
#include "tests/support/status.h"

namespace dynmsg::test {
namespace {

TEST(FormatTest, DetectsFormatByName) {
  EXPECT_EQ(GetValueOrThrow(ParseFormat("json")), Format::kJson);
  EXPECT_THAT(ParseFormat("yaml"),
              Fails(absl::StatusCode::kInvalidArgument, "binary, text, json"));
  EXPECT_EQ(FormatFromFileName("a/graph.pbtxt"), Format::kText);
  EXPECT_EQ(FormatFromFileName("A.JSON.GZ"), Format::kJson);
  EXPECT_EQ(FormatFromFileName("a.binpb-00001-of-00002"), Format::kBinary);
  EXPECT_EQ(FormatFromFileName("a.json/checkpoint"), std::nullopt);
}

TEST(FormatTest, DetectsFormatByContent) {
  const struct {
    const char* type;
    std::string content;
    Format format;
  } cases[] = {
      {"New", "", Format::kBinary},
      {"New", DecodeHex("1001"), Format::kBinary},
      {"New", DecodeHex("1001 ff"), Format::kBinary},
      {"New", "\n\nten bytes!", Format::kBinary},
      {"New", "\n#" + std::string(35, 'x'), Format::kBinary},
      {"New", "\n{" + std::string(123, 'x'), Format::kBinary},
      {"New", "i32: 1", Format::kText},
      {"New", "x: 1", Format::kText},
      {"New", "\n# only a comment\n", Format::kText},
      {"New", "100: 7", Format::kText},
      {"New", "text: \"caf\xE9\"", Format::kText},
      {"Old", "[t.extra]: 1", Format::kText},
      {"New", "\xEF\xBB\xBF\r\n {}", Format::kJson},
      {"New", "[{}, {}]", Format::kJson},
      {"Duration", "\"1s\"", Format::kJson},
      {"Duration", "seconds: 1", Format::kText},
      {"Value", "null", Format::kJson},
  };
  for (const auto& test_case : cases) {
    EXPECT_EQ(GetValueOrThrow(DetectFormat(GetSampleType(test_case.type),
                                           test_case.content)),
              test_case.format)
        << test_case.content;
  }
}

TEST(FormatTest, RejectsAmbiguousContent) {
  EXPECT_THAT(
      DetectFormat(GetSampleType("New"), "\n\ni32: 12345"),
      Fails(absl::StatusCode::kInvalidArgument, "both as binary and as"));
}

TEST(FormatTest, ParserOfDetectedFormatReportsUtf16) {
  const Type type = GetSampleType("New");
  for (const char* hex : {"fffe 7b00 7d00", "feff 007b 007d", "7b00 7d00",
                          "0066 003a 0031", "fffe0000 7b000000"}) {
    const std::string content = DecodeHex(hex);
    EXPECT_THAT(ParseMessage(type, GetValueOrThrow(DetectFormat(type, content)),
                             content),
                Fails(absl::StatusCode::kInvalidArgument, "UTF-16"));
  }
}

TEST(DocumentTest, FindsCommentsOnlyOutsideStrings) {
  EXPECT_EQ(FindComment(R"(text: "a\"#" data: '#')"), std::nullopt);
  EXPECT_EQ(FindComment("i32: 1\ntext: 'é#' # why\n"), "line 2, column 12");
}

TEST(DocumentTest, ReadsHeaderBeforeFirstField) {
  const TextHeader header = ReadTextHeader(
      "\xEF\xBB\xBF# Licence.\r\n\r\n#proto-file:  a b.proto \r\n"
      "# proto-message: t.New\r\n# proto-import: c.proto\r\n"
      "i32: 1\r\n# proto-message: t.Old\r\n");
  EXPECT_EQ(header.proto_file, "a b.proto");
  EXPECT_EQ(header.proto_message, "t.New");
  EXPECT_THAT(header.imports, testing::ElementsAre("c.proto"));
}

TEST(DocumentTest, DetectedJsonStyleReproducesInput) {
  const Type type = GetSampleType("New");
  for (const absl::string_view json : {
           R"({"bigNumber":"1","color":"RED","counts":{"a_b":1,"c_d":2}})",
           R"({"big_number":1,"color":1,"counts":{"aB":1,"cD":2}})",
           "{\n    \"child\": {\n        \"big_number\": \"1\"\n    }\n}",
           "{\n\t\"i32\": 1\n}",
       }) {
    EXPECT_EQ(GetValueOrThrow(
                  PrintJsonToString(GetValueOrThrow(ParseJson(type, json)),
                                    DetectJsonStyle(type, json))),
              json);
  }
}

}  // namespace
}  // namespace dynmsg::test
