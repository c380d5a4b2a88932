#include "tests/support/sample.h"

#include <string>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "dynmsg/format/format.h"
#include "dynmsg/format/parse.h"
#include "dynmsg/schema/schema.h"
#include "tests/support/files.h"
#include "tests/support/schemas.h"
#include "tests/support/status.h"

namespace dynmsg::test {
namespace {

constexpr char kProto3[] = R"(
  syntax = "proto3";
  package t;
  import "google/protobuf/any.proto";
  enum Color { NONE = 0; RED = 1; DARK_RED = 2; BLUE = 3; }
  message Leaf { string text = 1; int32 n = 2; }
  message Node {
    int32 n = 1;
    string name = 2;
    Node child = 3;
    repeated int32 nums = 4;
    repeated Node kids = 5;
    map<string, Node> by_name = 6;
    map<int32, string> by_id = 7;
    oneof choice { int32 number = 8; Leaf leaf = 9; string word = 10; }
    optional uint64 big_count = 11;
    Color color = 12;
    float ratio = 13;
    bytes blob = 14;
    google.protobuf.Any any = 15;
    repeated string tags = 16;
    bool on = 17;
  }
)";

constexpr char kProto2[] = R"(
  syntax = "proto2";
  package t;
  enum Pool { MAX = 0; AVE = 1; }
  message Need { required int32 id = 1; optional string note = 2; }
  message Old {
    optional int32 n = 1 [default = 7];
    optional Pool pool = 2;
    optional Old child = 3;
    repeated Pool pools = 4 [packed = true];
    repeated Old kids = 5;
    optional group Box = 6 { optional int32 size = 1; }
    optional Need need = 7;
    optional bytes blob = 8;
    extensions 100 to 199;
  }
  extend Old { optional string label = 100; }
)";

}  // namespace

Type GetSampleType(absl::string_view name) {
  static const absl::NoDestructor<Schema> kSchema(MakeSchemaFromProto(
      std::vector<ProtoFile>{{"new.proto", kProto3}, {"old.proto", kProto2}}));
  return GetValueOrThrow(kSchema->FindType(name));
}

std::string MakeSampleBytes(const Type& type, absl::string_view input) {
  if (absl::ConsumePrefix(&input, "0x")) return DecodeHex(input);
  return GetValueOrThrow(
      ParseToBinary(type, Format::kText, input, {.partial = true}));
}

}  // namespace dynmsg::test
