#include "tests/format/samples.h"

#include <map>
#include <memory>
#include <stdexcept>
#include <string>

#include "absl/base/no_destructor.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/status.h"
#include "dynmsg/format/print.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/view.h"
#include "google/protobuf/message.h"
#include "google/protobuf/text_format.h"
#include "tests/support/schemas.h"
#include "tests/support/status.h"

namespace dynmsg::test {
namespace {

constexpr char kProto3Source[] = R"(
  syntax = "proto3";
  package t;
  import "google/protobuf/any.proto";
  import "google/protobuf/duration.proto";
  import "google/protobuf/field_mask.proto";
  import "google/protobuf/struct.proto";
  import "google/protobuf/timestamp.proto";
  import "google/protobuf/wrappers.proto";
  enum Color { NONE = 0; RED = 1; GREEN = 2; }
  message New {
    reserved "gone";
    string text = 1;
    int32 i32 = 2;
    int64 big_number = 3;
    uint64 u64 = 4;
    float f = 5;
    double d = 6;
    bool flag = 7;
    bytes data = 8;
    Color color = 9;
    New child = 10;
    repeated New kids = 11;
    repeated int32 ints = 12;
    repeated string texts = 13;
    map<string, int32> counts = 14;
    map<sint64, New> by_id = 15;
    oneof choice { double ratio = 16; string label = 17; }
    google.protobuf.Any any = 18;
    google.protobuf.Timestamp time = 19;
    google.protobuf.Duration span = 20;
    google.protobuf.FieldMask mask = 21;
    google.protobuf.Value value = 22;
    google.protobuf.Struct object = 23;
    google.protobuf.Int64Value boxed = 24;
    google.protobuf.StringValue boxed_text = 25;
    map<bool, google.protobuf.NullValue> nulls = 26;
    repeated bytes blobs = 27;
  }
  message Small {
    int32 number = 1;
    optional int32 maybe = 2;
    repeated int32 list = 3;
    map<int32, int32> pairs = 4;
    string odd = 5 [json_name = "o\"d\nd"];
    Color color = 6;
  }
)";

constexpr char kProto2Source[] = R"(
  syntax = "proto2";
  package t;
  enum Closed { ONE = 1; TWO = 2; }
  message Old {
    optional string text = 1;
    optional Closed closed = 2;
    repeated Closed many = 3 [packed = true];
    optional group Part = 4 { optional int32 n = 1; }
    optional int32 foo_bar = 5;
    optional int32 fooBar = 6;
    optional string secret = 7 [debug_redact = true];
    optional Needy needy = 8;
    optional Set set = 9;
    extensions 100 to 200;
  }
  extend Old { optional int32 extra = 100; }
  message Needy { required int32 id = 1; }
  message Set {
    option message_set_wire_format = true;
    extensions 4 to max;
  }
  message Member {
    extend Set { optional Member member = 10; }
    optional int32 n = 1;
  }
)";

}  // namespace

Type GetSampleType(absl::string_view name, int max_depth) {
  static absl::NoDestructor<std::map<int, Schema>> schemas;
  if (!schemas->contains(max_depth)) {
    schemas->emplace(max_depth,
                     MakeSchemaFromProto({{"new.proto", kProto3Source},
                                          {"old.proto", kProto2Source}},
                                         {.max_depth = max_depth}));
  }
  return GetValueOrThrow(schemas->at(max_depth).FindType(name));
}

std::string EncodeWithLibprotobuf(const Type& type, absl::string_view text) {
  const std::unique_ptr<google::protobuf::Message> proto(
      GetValueOrThrow(type.layout().GetPrototype())->New());
  google::protobuf::TextFormat::Parser parser;
  parser.AllowPartialMessage(true);
  if (!parser.ParseFromString(text, proto.get())) {
    throw std::runtime_error("bad text format in a test");
  }
  return proto->SerializePartialAsString();
}

absl::StatusOr<std::string> PrintJsonToString(const MessageView& message,
                                              const JsonOptions& options) {
  std::string json;
  ABSL_RETURN_IF_ERROR(PrintJson(message, options, json));
  return json;
}

absl::StatusOr<std::string> PrintTextToString(const MessageView& message,
                                              const TextOptions& options) {
  std::string text;
  ABSL_RETURN_IF_ERROR(PrintText(message, options, text));
  return text;
}

std::string NestText(absl::string_view open, absl::string_view inner,
                     absl::string_view close, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text.append(open);
  text.append(inner);
  for (int i = 0; i < count; ++i) text.append(close);
  return text;
}

}  // namespace dynmsg::test
