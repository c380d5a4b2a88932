// Compares both sources with libprotobuf's recorded results for unusual
// encodings.

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "dynmsg/message/message.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/source/internal/source.h"
#include "dynmsg/source/internal/validate.h"
#include "dynmsg/source/internal/values.h"
#include "dynmsg/source/internal/view_access.h"
#include "dynmsg/wire/internal/record.h"
#include "gtest/gtest.h"
#include "tests/support/files.h"
#include "tests/support/schemas.h"
#include "tests/support/status.h"

namespace dynmsg::internal {
namespace {

using test::GetValueOrThrow;

// Appends a line for each value of `node`, reading each field from the node
// that VisitFields passes or, with `reads_whole_message`, from the whole
// message as a path does.
template <typename Node>
void AppendValueLines(SourcePair& sources, Node node,
                      const MessageLayout& layout, const FieldPathNode* parent,
                      bool reads_whole_message,
                      std::vector<std::string>& lines) {
  const auto list_field = [&](const FieldInfo& field, Node part) {
    const FieldInfo& value = field.value_field();
    return ForEachValue(
        sources.GetSource(node), part, field, parent,
        [&](const FieldValue<Node>& field_value,
            const FieldPathNode& path_node) {
          lines.push_back(FormatFieldPath(&path_node));
          if (value.is_message()) {
            AppendValueLines(sources, field_value.message, value.message(),
                             &path_node, reads_whole_message, lines);
          } else {
            absl::StrAppend(&lines.back(), " ", field_value.scalar.bits, " ",
                            field_value.scalar.bytes);
          }
          return true;
        });
  };
  const auto list_unknown = [&](const Record& record) {
    lines.push_back(absl::StrCat(FormatFieldPath(parent), " tag ", record.tag,
                                 " ", record.raw, " ", record.payload));
    return true;
  };
  if (!reads_whole_message) {
    EXPECT_TRUE(sources.GetSource(node).VisitFields(node, layout, list_field,
                                                    list_unknown));
    return;
  }
  for (const auto fields : {layout.fields(), layout.extensions()}) {
    for (const FieldInfo& field : fields) EXPECT_TRUE(list_field(field, node));
  }
  EXPECT_TRUE(
      sources.GetSource(node).VisitUnknownFields(node, layout, list_unknown));
}

std::vector<std::string> ListValues(const MessageView& view,
                                    bool reads_whole_message) {
  SourcePair sources(view);
  std::vector<std::string> lines;
  ViewAccess::VisitNode(view, [&](auto node) {
    AppendValueLines(sources, node, ViewAccess::layout(view), nullptr,
                     reads_whole_message, lines);
  });
  return lines;
}

TEST(WireCasesTest, SourcesMatchRecordedResults) {
  const Schema schema =
      test::LoadSchemaFromDescriptorSet("tests/data/wire_schema.desc");
  std::vector<std::string> rows = absl::StrSplit(
      test::ReadBytes("tests/data/wire/cases.tsv"), '\n', absl::SkipEmpty());
  rows.erase(rows.begin());
  ASSERT_EQ(rows.size(), 64);
  for (const std::string& row : rows) {
    const std::vector<std::string> columns = absl::StrSplit(row, '\t');
    const std::string& name = columns[0];
    SCOPED_TRACE(name);
    const Type type = GetValueOrThrow(schema.FindType(columns[1]));
    const std::string input = test::DecodeHex(columns[2]);
    // libprotobuf accepts that tag, but its own conformance suite forbids it.
    const bool valid = columns[3] != "ERROR" && name != "tag_bits_above_32";
    ASSERT_EQ(ValidateWire(type.layout(), input).ok(), valid);
    if (!valid) continue;

    const std::string recorded =
        columns[4] == "-" ? "" : test::DecodeHex(columns[4]);
    auto expected = ListValues(
        GetValueOrThrow(Message::ParsePartialFrom(type, recorded)), false);
    // The recorded result has this field, but libprotobuf cannot write it.
    if (name == "message_set_unknown_varint") expected = {". tag 40 1 "};
    const Message parsed =
        GetValueOrThrow(Message::ParsePartialFrom(type, input));
    for (const bool reads_whole_message : {false, true}) {
      EXPECT_EQ(ListValues(MessageView(type, input), reads_whole_message),
                expected);
      EXPECT_EQ(ListValues(parsed, reads_whole_message), expected);
    }
  }
}

}  // namespace
}  // namespace dynmsg::internal
