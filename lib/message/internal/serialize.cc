// MessageOrBuilder's binary serialization.

#include <cstddef>
#include <ios>
#include <memory>
#include <ostream>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/message/internal/private_access.h"
#include "dynmsg/message/internal/unknown_field_order.h"
#include "dynmsg/message/message_or_builder.h"
#include "dynmsg/wire/internal/record.h"
#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"

namespace dynmsg {
namespace {

using internal::Proto;

absl::StatusOr<std::string> SerializeProto(const Proto& proto,
                                           const SerializeOptions& options) {
  const size_t size = proto.ByteSizeLong();
  if (size > kMaxMessageBytes) return MakeMessageTooLargeError(size);
  std::string bytes(size, '\0');
  {
    google::protobuf::io::ArrayOutputStream array(bytes.data(),
                                                  static_cast<int>(size));
    google::protobuf::io::CodedOutputStream out(&array);
    out.SetSerializationDeterministic(options.deterministic);
    proto.SerializeWithCachedSizes(&out);
  }
  return bytes;
}

absl::Status WriteToStream(absl::string_view bytes, std::ostream& out) {
  if (out.write(bytes.data(), static_cast<std::streamsize>(bytes.size()))) {
    return absl::OkStatus();
  }
  return absl::UnavailableError("the output stream cannot be written");
}

}  // namespace

size_t MessageOrBuilder::SerializedSize() const {
  return proto_->ByteSizeLong();
}

absl::StatusOr<std::string> MessageOrBuilder::Serialize(
    const SerializeOptions& options) const {
  ABSL_RETURN_IF_ERROR(ValidateContent());
  if (internal::AreAllUnknownFieldsSorted(*layout_, *proto_)) {
    return SerializeProto(*proto_, options);
  }
  ABSL_ASSIGN_OR_RETURN(const Proto* prototype, layout_->GetPrototype());
  const std::unique_ptr<Proto> sorted(prototype->New());
  sorted->MergeFrom(*proto_);
  internal::SortAllUnknownFields(*layout_, *sorted);
  return SerializeProto(*sorted, options);
}

absl::Status MessageOrBuilder::WriteTo(std::ostream& out,
                                       const SerializeOptions& options) const {
  ABSL_ASSIGN_OR_RETURN(const std::string bytes, Serialize(options));
  return WriteToStream(bytes, out);
}

absl::Status MessageOrBuilder::WriteDelimitedTo(
    std::ostream& out, const SerializeOptions& options) const {
  ABSL_ASSIGN_OR_RETURN(const std::string bytes, Serialize(options));
  std::string prefix;
  internal::AppendVarint(bytes.size(), prefix);
  ABSL_RETURN_IF_ERROR(WriteToStream(prefix, out));
  return WriteToStream(bytes, out);
}

}  // namespace dynmsg
