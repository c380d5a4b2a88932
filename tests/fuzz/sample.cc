#include "tests/fuzz/sample.h"

#include <csignal>
#include <string>
#include <utility>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/status.h"
#include "dynmsg/format/format.h"
#include "dynmsg/format/parse.h"
#include "dynmsg/format/value_text.h"
#include "dynmsg/load/load.h"
#include "dynmsg/message/message.h"
#include "dynmsg/path/path.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/view.h"
#include "tests/fuzz/target.h"

namespace dynmsg::fuzz {
namespace {

constexpr absl::string_view kProto2 = R"(
  syntax = "proto2";
  package fuzz;
  enum Closed { NONE = 0; ONE = 1; }
  message Old {
    optional int32 i = 1 [default = 7];
    optional string s = 2;
    optional Old old = 3;
    repeated int32 nums = 4;
    optional Closed e = 5;
    repeated Closed es = 6 [packed = true];
    oneof pick { int32 o_int = 7; Closed o_enum = 8; }
    map<int32, Closed> by_id = 9;
    repeated group G = 10 { optional int32 a = 1; }
    optional Needy needy = 11;
    optional Set set = 12;
    extensions 100 to 199;
  }
  extend Old { optional int32 ext = 100; repeated Old olds = 101; }
  message Needy {
    extend Set { optional Needy item = 10; }
    required int32 id = 1;
  }
  message Set {
    option message_set_wire_format = true;
    extensions 4 to max;
  })";

constexpr absl::string_view kEditions = R"(
  edition = "2023";
  package fuzz;
  message New {
    int32 i = 1;
    string raw = 2 [features.utf8_validation = NONE];
    New inner = 3 [features.message_encoding = DELIMITED];
  })";

constexpr absl::string_view kProto3 = R"(
  syntax = "proto3";
  package fuzz;
  import "old.proto";
  import "new.proto";
  import "google/protobuf/any.proto";
  import "google/protobuf/duration.proto";
  import "google/protobuf/field_mask.proto";
  import "google/protobuf/struct.proto";
  import "google/protobuf/timestamp.proto";
  import "google/protobuf/wrappers.proto";
  enum Open { ZERO = 0; FIRST = 1; }
  message Root {
    int32 i = 1;
    string s = 2;
    Root child = 3;
    repeated sint64 nums = 4;
    Open e = 5;
    bytes data = 6;
    oneof pick { uint64 o_int = 7; Root o_msg = 8; }
    map<string, double> rates = 9;
    map<int32, Root> kids = 10;
    repeated Root list = 11;
    repeated string tags = 12;
    Old old = 13;
    New new = 14;
    google.protobuf.Any any = 15;
    optional bool flag = 16;
    float f = 17;
    repeated fixed32 fixed = 18;
    map<bool, sfixed64> by_flag = 19;
    google.protobuf.Timestamp at = 20;
    google.protobuf.Duration took = 21;
    google.protobuf.FieldMask mask = 22;
    google.protobuf.Value json = 23;
    google.protobuf.Int64Value boxed = 24;
  })";

absl::StatusOr<std::string> SerializeCanonically(const ValueView& value) {
  if (!value.is_message()) {
    std::string literal;
    ABSL_RETURN_IF_ERROR(AppendLiteral(value, literal));
    return literal;
  }
  ABSL_ASSIGN_OR_RETURN(const MessageView view, value.As<MessageView>());
  ABSL_ASSIGN_OR_RETURN(const Message message, Message::CopyOf(view));
  return message.Serialize({.deterministic = true});
}

}  // namespace

const Type& GetSampleType() {
  static const absl::NoDestructor<Type> type(RequireValue(
      RequireValue(ParseSchemaFiles({{"old.proto", std::string(kProto2)},
                                     {"new.proto", std::string(kEditions)},
                                     {"root.proto", std::string(kProto3)}}))
          .FindType("fuzz.Root")));
  return *type;
}

std::vector<std::string> MakeSampleTexts() {
  return {
      R"(# head
i: 1  # one
s: 'a' "b\n"
child {
  i: -2
}
nums: [1, -2]
nums: 3
e: FIRST flag: false f: 1.5 fixed: [7, 8])",
      "list <i: 1, s: 'x'>;\r\nlist: [{i: 2 o_int: 3}, {o_msg {i: 4}}]\r\n",
      R"(tags: "a" tags: "\303\251" data: "\010\001"
rates { key: 'b' value: 0.1 } rates [{ key: 'a' value: -inf }]
kids { key: 2 value { s: 'k' } } by_flag { key: true value: 1 })",
      R"(old {
  i: 1 s: 'a' nums: 1 e: ONE es: [ONE, NONE] o_enum: ONE G { a: 1 }
  by_id { key: 1 value: ONE } needy { id: 1 } [fuzz.ext]: 5
  [fuzz.olds] { i: 2 } set { [fuzz.Needy.item] { id: 3 } }
}
new { raw: 'r' inner { i: 0 } })",
      R"(any {
  [type.googleapis.com/fuzz.Root] { i: 5 list { s: 'y' } }
}
o_msg { any { type_url: 'x/google.protobuf.Duration' } })",
      R"(at { seconds: 1 nanos: 5000 } took { seconds: -1 nanos: -1 }
mask { paths: 'a_b.c' } boxed { value: 9 }
json { struct_value { fields { key: 'k' value { list_value {
  values { number_value: 1 } values { null_value: NULL_VALUE } } } } } })",
  };
}

std::vector<std::string> MakeSampleMessages() {
  std::vector<std::string> messages;
  for (const std::string& text : MakeSampleTexts()) {
    messages.push_back(
        RequireValue(ParseToBinary(GetSampleType(), Format::kText, text)));
  }
  const std::string all = absl::StrJoin(messages, "");
  messages.push_back(all + all);
  // Unknown fields, and a list that is not packed.
  messages.push_back("\x98\x06\x01\xa2\x06\x02\x08\x01\x20\x81\x01");
  return messages;
}

std::vector<std::string> ListSamplePaths() {
  return {
      ".",
      "..i",
      "..s",
      "..(Old)",
      "nums[-1]",
      "nums[1:3]",
      "count(fixed)",
      "pick",
      "which(pick)",
      "rates[*]",
      "keys(kids)",
      "kids[2].s",
      "by_flag[true]",
      "list[?i > 1 && !has(o_msg) || s =~ '^x'].i",
      "tags[?@ in [\"a\", 'b']]",
      "rates[?@key != \"a\"]",
      "length(tags[*])",
      "old.es",
      "old.by_id[*]",
      "old.pick",
      "old.g[0].a",
      "old.(fuzz.olds)[*].i",
      "old.set.(item).id",
      "new.inner.i",
      "any.(fuzz.Root).list",
      "data.(Root).i",
      "#99",
      "keys(#*)",
      "#100.#1:int32",
  };
}

absl::StatusOr<std::vector<std::pair<std::string, std::string>>> SelectValues(
    const Path& path, const MessageRef& message) {
  std::vector<std::pair<std::string, std::string>> selection;
  absl::Status value_status;
  ABSL_RETURN_IF_ERROR(path.Select(message, [&](const Match& match) {
    const absl::StatusOr<std::string> value =
        SerializeCanonically(match.value());
    if (value.ok()) selection.emplace_back(match.path(), *value);
    value_status = value.status();
    return value.ok();
  }));
  ABSL_RETURN_IF_ERROR(value_status);
  return selection;
}

void RequireSourcesAgree(const Path& path, absl::string_view bytes,
                         const Message& parsed) {
  const auto describe = [&](const MessageRef& message) {
    const auto selection = SelectValues(path, message);
    return absl::StrCat(path.text(), ": ",
                        selection.ok() ? absl::StrJoin(*selection, "; ",
                                                       absl::PairFormatter("="))
                                       : "an error");
  };
  RequireEqual(describe(bytes), describe(parsed));
}

}  // namespace dynmsg::fuzz
