// The testee of protobuf's conformance runner. Requests are on standard
// input and responses on standard output, each after its 4-byte length.
//
// DYNMSG_CONFORMANCE_PROTOS names the directory with the runner's .proto files.

#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/status.h"
#include "dynmsg/format/format.h"
#include "dynmsg/format/parse.h"
#include "dynmsg/format/print.h"
#include "dynmsg/load/load.h"
#include "dynmsg/message/builder.h"
#include "dynmsg/message/message.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/view.h"

namespace dynmsg {
namespace {

// A member of the response's `result`, and its content.
struct TestResult {
  std::string field;
  std::string content;
};

absl::StatusOr<Message> ParsePayload(const Type& type, const Message& request) {
  ABSL_ASSIGN_OR_RETURN(const auto* payload, request.GetOneofField("payload"));
  if (payload == nullptr) return absl::InvalidArgumentError("no payload");
  ABSL_ASSIGN_OR_RETURN(const auto content, request.Get<std::string>(payload));
  if (payload->name() == "protobuf_payload") {
    return Message::ParseFrom(type, content);
  }
  // The suite expects reserved names to be skipped, and floats that overflow to
  // parse as infinity.
  if (payload->name() == "text_payload") {
    return ParseText(type, content, {.lossy = true});
  }
  ABSL_ASSIGN_OR_RETURN(const auto category,
                        request.Get<std::string>("test_category"));
  return ParseJson(type, content,
                   {.lossy = category.starts_with("JSON_IGNORE_UNKNOWN")});
}

absl::StatusOr<TestResult> SerializePayload(const Message& message,
                                            const Message& request) {
  ABSL_ASSIGN_OR_RETURN(const auto format,
                        request.Get<std::string>("requested_output_format"));
  // Serialize would sort unknown fields as Java does, which the suite forbids.
  if (format == "PROTOBUF") {
    return TestResult{"protobuf_payload", MessageView(message).ToBytes()};
  }
  // Binary is printed directly from its bytes, as the command prints it.
  ABSL_ASSIGN_OR_RETURN(const auto bytes,
                        request.Get<std::string>("protobuf_payload"));
  const MessageView view =
      bytes.empty() ? message : MessageView(message.type(), bytes);
  // The suite expects unknown fields and NaN payloads to be dropped.
  TestResult result;
  if (format == "JSON") {
    result.field = "json_payload";
    ABSL_RETURN_IF_ERROR(PrintJson(view, {.lossy = true}, result.content));
  } else if (format == "TEXT_FORMAT") {
    result.field = "text_payload";
    TextOptions options = {.lossy = true};
    ABSL_ASSIGN_OR_RETURN(options.show_unknown,
                          request.Get<bool>("print_unknown_fields"));
    ABSL_RETURN_IF_ERROR(PrintText(view, options, result.content));
  } else {
    result = {"skipped", "not a public format"};
  }
  return result;
}

absl::StatusOr<TestResult> RunTestCase(const Schema& schema,
                                       const Message& request) {
  ABSL_ASSIGN_OR_RETURN(const auto name,
                        request.Get<std::string>("message_type"));
  if (name == "conformance.FailureSet") {
    return TestResult{"protobuf_payload", ""};
  }
  const absl::StatusOr<Type> type = schema.FindType(name);
  if (!type.ok()) return TestResult{"skipped", type.status().ToString()};
  const absl::StatusOr<Message> message = ParsePayload(*type, request);
  if (!message.ok()) {
    return TestResult{"parse_error", message.status().ToString()};
  }
  absl::StatusOr<TestResult> result = SerializePayload(*message, request);
  if (!result.ok()) {
    return TestResult{"serialize_error", result.status().ToString()};
  }
  return result;
}

absl::Status ServeRequests(const std::string& proto_directory) {
  ABSL_ASSIGN_OR_RETURN(const Schema schema, LoadSchema({proto_directory}));
  ABSL_ASSIGN_OR_RETURN(const Type request_type,
                        schema.FindType("conformance.ConformanceRequest"));
  ABSL_ASSIGN_OR_RETURN(const Type response_type,
                        schema.FindType("conformance.ConformanceResponse"));
  uint32_t size = 0;
  while (std::cin.read(reinterpret_cast<char*>(&size), sizeof(size))) {
    std::string bytes(size, '\0');
    std::cin.read(bytes.data(), size);
    ABSL_ASSIGN_OR_RETURN(const Message request,
                          Message::ParseFrom(request_type, bytes));
    ABSL_ASSIGN_OR_RETURN(const TestResult result,
                          RunTestCase(schema, request));
    Builder response(response_type);
    ABSL_RETURN_IF_ERROR(response.SetField(result.field, result.content));
    size = static_cast<uint32_t>(response.SerializedSize());
    std::cout.write(reinterpret_cast<const char*>(&size), sizeof(size));
    ABSL_RETURN_IF_ERROR(response.WriteTo(std::cout));
    std::cout.flush();
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace dynmsg

int main() {
  const char* proto_directory = std::getenv("DYNMSG_CONFORMANCE_PROTOS");
  const absl::Status status =
      proto_directory == nullptr
          ? absl::InvalidArgumentError("DYNMSG_CONFORMANCE_PROTOS is not set")
          : dynmsg::ServeRequests(proto_directory);
  if (!status.ok()) std::cerr << "testee: " << status.message() << '\n';
  return status.ok() ? EXIT_SUCCESS : EXIT_FAILURE;
}
