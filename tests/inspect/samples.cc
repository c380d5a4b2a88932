#include "tests/inspect/samples.h"

#include <cstdint>
#include <string>
#include <utility>

#include "absl/base/no_destructor.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "dynmsg/format/format.h"
#include "dynmsg/format/parse.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/wire/internal/record.h"
#include "tests/support/files.h"
#include "tests/support/schemas.h"
#include "tests/support/status.h"

namespace dynmsg::test {
namespace {

constexpr char kProto[] = R"(
edition = "2023";
package t;
import "google/protobuf/any.proto";

message Doc {
  int32 id = 1 [features.field_presence = IMPLICIT];
  string title = 2;
  Doc child = 3;
  repeated Row rows = 4;
  repeated int32 nums = 5;
  map<string, Row> by_name = 6;
  repeated double weights = 7;
  google.protobuf.Any extra = 8;
  oneof pick {
    int32 number = 9;
    Strict strict = 10;
  }
  repeated string tags = 11;
  bytes blob = 12;
  repeated Doc docs = 13;
  map<int32, Strict> stricts = 14;
}

message Row {
  string name = 1;
  int32 size = 2;
  double price = 3;
  map<string, int32> attrs = 4;
  Color color = 5;
}

message Strict {
  int32 must = 1 [features.field_presence = LEGACY_REQUIRED];
  int32 may = 2;
}

message Flags {
  bool on = 1;
}

enum Color {
  NONE = 0;
  RED = 1;
}
)";

}  // namespace

Type GetInspectType(absl::string_view name) {
  static const absl::NoDestructor<Schema> schema(MakeSchemaFromProto(kProto));
  return GetValueOrThrow(schema->FindType(name));
}

std::string SerializeDoc(absl::string_view text) {
  if (absl::ConsumePrefix(&text, "hex:")) return DecodeHex(text);
  return GetValueOrThrow(
      ParseToBinary(GetInspectType(), Format::kText, text, {.partial = true}));
}

std::string WrapInField(uint32_t number, std::string payload, int levels) {
  for (; levels > 0; --levels) {
    std::string outer;
    internal::AppendPayloadRecord(
        internal::MakeTag(number, internal::WireType::kLength), payload, outer);
    payload = std::move(outer);
  }
  return payload;
}

std::string WrapInAnys(std::string innermost, int levels) {
  for (; levels > 0; --levels) {
    innermost =
        WrapInField(8, WrapInField(1, "x/t.Doc") + WrapInField(2, innermost));
  }
  return innermost;
}

}  // namespace dynmsg::test
