#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/internal/redaction.h"
#include "dynmsg/base/status.h"
#include "dynmsg/format/internal/json/json_guard.h"
#include "dynmsg/format/internal/readers.h"
#include "dynmsg/format/internal/tokenizer.h"
#include "dynmsg/format/parse.h"
#include "dynmsg/message/internal/parse.h"
#include "dynmsg/schema/internal/layout.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/dynamic_message.h"
#include "google/protobuf/json/json.h"
#include "google/protobuf/message.h"

namespace dynmsg::internal {
namespace {

using JsonParseOptions = google::protobuf::json::ParseOptions;
using Proto = google::protobuf::Message;

// Moves the start of `rest` to `out`, with each piece among `parts` emptied.
void EmptyPieces(const std::vector<JsonPart>& parts, absl::string_view& rest,
                 std::string& out) {
  for (const JsonPart& part : parts) {
    if (part.piece.empty()) {
      EmptyPieces(part.parts, rest, out);
      continue;
    }
    out.append(rest.data(), part.piece.data() + 1);
    rest = {&part.piece.back(), rest.data() + rest.size()};
  }
}

absl::Status ParsePiece(const JsonPart& part, const JsonParseOptions& options,
                        Proto& proto) {
  absl::string_view json = part.piece;
  std::string shallow;
  if (!part.parts.empty()) {
    EmptyPieces(part.parts, json, shallow);
    json = shallow.append(json);
  }
  absl::Status status =
      google::protobuf::json::JsonStringToMessage(json, &proto, options);
  if (status.ok()) return status;
  // libprotobuf varies the spaces in its messages from run to run.
  std::string message(status.message());
  absl::RemoveExtraAsciiWhitespace(&message);
  return AttachErrorReason(MakeLibraryValueError(message),
                           ErrorReason::kMalformed);
}

absl::Status Fill(const JsonPart& part, const JsonParseOptions& options,
                  Proto& proto);

absl::Status FillPayload(const JsonPart& part, const JsonParseOptions& options,
                         Proto& any) {
  const google::protobuf::FieldDescriptor* bytes =
      any.GetDescriptor()->FindFieldByNumber(2);
  // A generated message would not keep the order of map entries.
  google::protobuf::DynamicMessageFactory factory;
  const std::unique_ptr<Proto> payload(
      factory.GetPrototype(&part.layout->descriptor())->New());
  ABSL_RETURN_IF_ERROR(
      ParseBinaryInto(*part.layout, any.GetReflection()->GetString(any, bytes),
                      {}, 0, *payload));
  ABSL_RETURN_IF_ERROR(Fill(part, options, *payload));
  any.GetReflection()->SetString(&any, bytes,
                                 payload->SerializePartialAsString());
  return absl::OkStatus();
}

absl::Status Fill(const JsonPart& part, const JsonParseOptions& options,
                  Proto& proto) {
  if (!part.piece.empty()) {
    ABSL_RETURN_IF_ERROR(ParsePiece(part, options, proto));
  }
  const google::protobuf::Reflection& reflection = *proto.GetReflection();
  for (const JsonPart& inner : part.parts) {
    if (inner.field == nullptr) {
      ABSL_RETURN_IF_ERROR(FillPayload(inner, options, proto));
      continue;
    }
    const google::protobuf::FieldDescriptor* field = inner.field->descriptor;
    Proto* child = inner.field->repeated
                       ? reflection.MutableRepeatedMessage(
                             &proto, field, static_cast<int>(inner.index))
                       : reflection.MutableMessage(&proto, field);
    ABSL_RETURN_IF_ERROR(Fill(inner, options, *child));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ReadJson(const MessageLayout& layout, absl::string_view json,
                      const ReadOptions& read_options, Proto& proto) {
  ABSL_ASSIGN_OR_RETURN(JsonSurvey survey,
                        GuardJson(layout, json, read_options));
  if (!survey.null_map_values.empty()) {
    // In a map, libprotobuf reads a NullValue only by its number.
    std::string numbered(json);
    for (const char* null : survey.null_map_values) {
      std::ranges::copy(absl::string_view("0   "),
                        &numbered[null - json.data()]);
    }
    ReadOptions second_pass = read_options;
    second_pass.losses = nullptr;
    return ReadJson(layout, numbered, second_pass, proto);
  }
  JsonParseOptions options;
  options.ignore_unknown_fields = read_options.lossy;
  // Only legacy mode reads {} as an Any, which an emptied piece may be too. The
  // guard has refused all else that this mode lets through.
  options.allow_legacy_nonconformant_behavior =
      survey.has_empty_any || !survey.parts.empty();
  // libprotobuf's errors do not say which field their value is in.
  return ApplyRedaction(read_options.redact || survey.has_redacted_field,
                        Fill({.piece = StripByteOrderMark(json),
                              .parts = std::move(survey.parts)},
                             options, proto));
}

}  // namespace dynmsg::internal
