// Schema loading. An input is read both as .proto source and as a descriptor
// set. References: a full check for lazy loading, and libprotobuf's pool.

#include <string>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/base/no_destructor.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/string_view.h"
#include "dynmsg/format/parse.h"
#include "dynmsg/format/print.h"
#include "dynmsg/load/load.h"
#include "dynmsg/message/message.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/view.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/descriptor.pb.h"
#include "tests/fuzz/sample.h"
#include "tests/fuzz/target.h"

namespace dynmsg::fuzz {
namespace {

// Every type that loads must be usable.
void ExerciseType(const Type& type) {
  constexpr absl::string_view kBytes = "\x08\x01\x12\x02\x08\x01\x1b\x1c";
  std::string out;
  PrintJson(MessageView(type, kBytes), {.defaults = true, .lossy = true}, out)
      .IgnoreError();
  Message::ParsePartialFrom(type, kBytes).IgnoreError();
  ParseJson(type, "{}").IgnoreError();
}

// Returns the status of the full check.
absl::Status LoadAndExerciseSchema(const SchemaFile& file) {
  const absl::StatusOr<Schema> checked =
      ParseSchemaFiles({file}, {.check_all = true});
  RequireNoEscapeSequence(checked.status());
  const absl::StatusOr<Schema> lazy = ParseSchemaFiles({file});
  if (checked.ok()) RequireOk(lazy.status());
  if (!lazy.ok()) return checked.status();

  static const absl::NoDestructor<std::vector<std::string>> well_known(
      RequireValue(ParseSchemaFiles({})).ListTypeNames());
  for (const std::string& name : lazy->ListTypeNames()) {
    if (absl::c_binary_search(*well_known, name)) continue;
    const absl::StatusOr<Type> type = lazy->FindType(name);
    RequireNoEscapeSequence(type.status());
    if (checked.ok()) RequireOk(type.status());
    if (type.ok()) ExerciseType(*type);
  }
  return checked.status();
}

// Whether `bytes` are a set that libprotobuf builds unmodified, without any of
// the well-known files, on which dynmsg is stricter.
bool CanLibprotobufBuild(absl::string_view bytes) {
  google::protobuf::FileDescriptorSet set;
  if (absl::StrContains(bytes, "google") || !set.ParseFromString(bytes) ||
      set.file().empty() || set.SerializeAsString() != bytes ||
      !set.unknown_fields().empty()) {
    return false;
  }
  google::protobuf::DescriptorPool pool;
  return absl::c_all_of(set.file(), [&](const auto& file) {
    return !file.name().empty() && pool.BuildFile(file) != nullptr;
  });
}

void RunSchemaInput(absl::string_view input) {
  LoadAndExerciseSchema({"in.proto", std::string(input)}).IgnoreError();
  const absl::Status status =
      LoadAndExerciseSchema({"in.desc", std::string(input)});
  // A set that dynmsg rejects may be one that libprotobuf would crash on.
  if (status.ok() || absl::IsResourceExhausted(status)) return;
  if (CanLibprotobufBuild(input)) RequireOk(status);
}

std::vector<std::string> MakeSchemaSeeds() {
  std::vector<std::string> seeds = {
      R"(syntax = "proto3"; package a.b;
         import "google/protobuf/descriptor.proto";
         extend google.protobuf.FieldOptions { M rule = 5000; }
         enum E { Z = 0; reserved 2 to 4; }
         message M { map<string, E> m = 1; oneof o { M n = 2 [(rule) = {i: 1}]; }
                     optional int32 i = 3 [json_name = "j"]; }
         service S { rpc Call(M) returns (stream M); })",
      R"(edition = "2023"; option features.field_presence = IMPLICIT;
         message M { M m = 3 [features.message_encoding = DELIMITED];
                     extensions 9; } // A comment.)",
      R"(file { name: "a.proto" dependency: "google/protobuf/any.proto"
           message_type { name: "M" field { name: "a" number: 2
             type: TYPE_MESSAGE type_name: ".google.protobuf.Any" } } })",
      R"({"file": [{"name": "a.proto", "messageType": [{"name": "M", "field":
           [{"name": "i", "number": 1, "type": "TYPE_INT32"}]}]}]})",
  };
  google::protobuf::FileDescriptorSet set;
  for (const char* name : {"old.proto", "new.proto", "root.proto"}) {
    const auto* file = RequireValue(GetSampleType().schema().FindFile(name));
    file->CopyTo(set.add_file());
    seeds.push_back(file->DebugString());
    seeds.push_back(set.SerializeAsString());
  }
  return seeds;
}

}  // namespace

const FuzzTarget kSchemaTarget = {"schema", RunSchemaInput, MakeSchemaSeeds};

}  // namespace dynmsg::fuzz
