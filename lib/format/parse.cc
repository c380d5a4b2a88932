#include "dynmsg/format/parse.h"

#include <memory>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/status.h"
#include "dynmsg/format/format.h"
#include "dynmsg/format/internal/readers.h"
#include "dynmsg/format/internal/syntax_error.h"
#include "dynmsg/format/internal/text/text_tokens.h"
#include "dynmsg/message/builder.h"
#include "dynmsg/message/internal/adopt_proto.h"
#include "dynmsg/message/internal/field_lookup.h"
#include "dynmsg/message/internal/parse.h"
#include "dynmsg/message/message.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/internal/validate.h"
#include "google/protobuf/arena.h"
#include "google/protobuf/message.h"

namespace dynmsg {
namespace {

using Proto = google::protobuf::Message;

absl::Status ParseIntoProto(const Type& type, Format format,
                            absl::string_view content,
                            const ReadOptions& options, Proto& proto) {
  if (format == Format::kBinary) {
    return internal::ParseBinaryInto(type.layout(), content, {}, 0, proto);
  }

  ABSL_RETURN_IF_ERROR(internal::CheckEncoding(content));
  return format == Format::kText
             ? internal::ReadText(type.layout(), content, options, proto)
             : internal::ReadJson(type.layout(), content, options, proto);
}

template <typename Result>
absl::StatusOr<Result> CheckRequiredFieldsUnlessPartial(
    Result&& result, const ReadOptions& options) {
  if (!options.partial) {
    ABSL_RETURN_IF_ERROR(internal::CheckInitialized(result));
  }
  return std::forward<Result>(result);
}

}  // namespace

absl::StatusOr<Message> ParseText(const Type& type, absl::string_view text,
                                  const ReadOptions& options) {
  return ParseMessage(type, Format::kText, text, options);
}

absl::StatusOr<Message> ParseJson(const Type& type, absl::string_view json,
                                  const ReadOptions& options) {
  return ParseMessage(type, Format::kJson, json, options);
}

absl::StatusOr<Message> ParseMessage(const Type& type, Format format,
                                     absl::string_view content,
                                     const ReadOptions& options) {
  ABSL_ASSIGN_OR_RETURN(const Proto* prototype, type.layout().GetPrototype());
  auto arena = std::make_unique<google::protobuf::Arena>();
  Proto& proto = *prototype->New(arena.get());
  ABSL_RETURN_IF_ERROR(ParseIntoProto(type, format, content, options, proto));
  return CheckRequiredFieldsUnlessPartial(
      internal::AdoptMessage(type, std::move(arena), proto), options);
}

absl::StatusOr<Builder> ParseBuilder(const Type& type, Format format,
                                     absl::string_view content,
                                     const ReadOptions& options) {
  ABSL_ASSIGN_OR_RETURN(const Proto* prototype, type.layout().GetPrototype());
  std::unique_ptr<Proto> proto(prototype->New());
  ABSL_RETURN_IF_ERROR(ParseIntoProto(type, format, content, options, *proto));
  return CheckRequiredFieldsUnlessPartial(
      internal::AdoptBuilder(type, std::move(proto)), options);
}

absl::StatusOr<std::string> ParseToBinary(const Type& type, Format format,
                                          absl::string_view content,
                                          const ReadOptions& options) {
  if (format == Format::kBinary) {
    ABSL_RETURN_IF_ERROR(options.partial
                             ? internal::ValidateWire(type.layout(), content)
                             : Message::ParseFrom(type, content).status());
    return std::string(content);
  }
  ABSL_ASSIGN_OR_RETURN(const Message message,
                        ParseMessage(type, format, content, options));
  return message.Serialize();
}

}  // namespace dynmsg
