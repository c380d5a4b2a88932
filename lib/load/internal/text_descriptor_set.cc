#include "dynmsg/load/internal/text_descriptor_set.h"

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/format/format.h"
#include "dynmsg/format/internal/tokenizer.h"
#include "dynmsg/format/parse.h"
#include "dynmsg/load/internal/builtin.h"
#include "dynmsg/load/internal/encoded_file.h"
#include "dynmsg/load/internal/location.h"
#include "dynmsg/load/internal/text_input.h"
#include "dynmsg/schema/schema.h"
#include "google/protobuf/descriptor.pb.h"
#include "google/protobuf/json/json.h"
#include "google/protobuf/text_format.h"

namespace dynmsg::internal {
namespace {

namespace protobuf = google::protobuf;

constexpr size_t kDetectionPrefixSize = 512;

// The members that buf's ImageFile adds to FileDescriptorProto.
constexpr absl::string_view kBufMembers = R"pb(
  field { name: "buf_extension" number: 8042 type_name: "Buf" }
  nested_type {
    name: "Buf"
    field { name: "is_import" number: 1 type: TYPE_BOOL }
    field { name: "module_info" number: 2 type_name: "Module" }
    field { name: "is_syntax_unspecified" number: 3 type: TYPE_BOOL }
    field {
      name: "unused_dependency"
      number: 4
      label: LABEL_REPEATED
      type: TYPE_INT32
    }
  }
  nested_type {
    name: "Module"
    field { name: "name" number: 1 type_name: "ModuleName" }
    field { name: "commit" number: 2 type: TYPE_STRING }
  }
  nested_type {
    name: "ModuleName"
    field { name: "remote" number: 1 type: TYPE_STRING }
    field { name: "owner" number: 2 type: TYPE_STRING }
    field { name: "repository" number: 3 type: TYPE_STRING }
  }
)pb";

bool ParseIgnoringUnknownFields(Format format, absl::string_view content,
                                protobuf::FileDescriptorSet& set) {
  if (format == Format::kJson) {
    protobuf::json::ParseOptions options;
    options.ignore_unknown_fields = true;
    return protobuf::json::JsonStringToMessage(content, &set, options).ok();
  }
  NullErrorCollector errors;
  protobuf::TextFormat::Parser parser;
  parser.RecordErrorsTo(&errors);
  parser.AllowUnknownField(true);
  parser.AllowPartialMessage(true);
  parser.SetRecursionLimit(kDefaultMaxDepth);
  return parser.ParseFromString(content, &set);
}

absl::StatusOr<std::vector<EncodedFile>> ScanOwnedDescriptorSet(
    std::string bytes, const SchemaLocation& origin) {
  const auto storage = std::make_shared<const std::string>(std::move(bytes));
  return ScanDescriptorSet(*storage, origin, storage);
}

}  // namespace

absl::StatusOr<std::vector<EncodedFile>> TextDescriptorSet::Read(
    const Schema& schema) const {
  ABSL_ASSIGN_OR_RETURN(const Type type,
                        schema.FindType("google.protobuf.FileDescriptorSet"));
  absl::StatusOr<std::string> bytes = ParseToBinary(type, format, content);
  absl::Status status = bytes.status();
  if (IsLossError(status)) {  // No option allows a loss here.
    status = ReclassifyError(status, absl::StatusCode::kInvalidArgument,
                             ErrorReason::kMalformed);
  } else if (status.ok() && bytes->empty()) {
    status = absl::InvalidArgumentError("it has no files");
  }
  ABSL_RETURN_IF_ERROR(
      origin.Annotate(AnnotateStatus("not a descriptor set", status)));
  return ScanOwnedDescriptorSet(*std::move(bytes), origin);
}

std::vector<EncodedFile> TextDescriptorSet::ReadWithoutCustomOptions() const {
  protobuf::FileDescriptorSet set;
  if (!ParseIgnoringUnknownFields(format, StripByteOrderMark(content), set)) {
    return {};
  }
  return ScanOwnedDescriptorSet(set.SerializePartialAsString(), origin)
      .value_or(std::vector<EncodedFile>());
}

std::optional<Format> DetectTextualFormat(absl::string_view content) {
  if (HasControlBytes(content.substr(0, kDetectionPrefixSize))) {
    return std::nullopt;
  }
  content = absl::StripLeadingAsciiWhitespace(StripByteOrderMark(content));
  return content.starts_with('{') ? Format::kJson : Format::kText;
}

absl::StatusOr<EncodedFile> MakeDescriptorProtoWithBufFields() {
  const EncodedFile& builtin = *FindBuiltinFile(kDescriptorProtoName);
  protobuf::FileDescriptorProto proto;
  ABSL_RETURN_IF_ERROR(builtin.Decode(/*keep_comments=*/false, proto));
  for (protobuf::DescriptorProto& message : *proto.mutable_message_type()) {
    if (message.name() == "FileDescriptorProto" &&
        !protobuf::TextFormat::MergeFromString(kBufMembers, &message)) {
      return absl::InternalError("buf's fields do not parse");
    }
  }
  return EncodeFile(proto, builtin.location);
}

}  // namespace dynmsg::internal
