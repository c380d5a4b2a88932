#include "dynmsg/message/message.h"

#include <cstddef>
#include <istream>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/hash/hash.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/message/builder.h"
#include "dynmsg/message/internal/adopt_proto.h"
#include "dynmsg/message/internal/field_lookup.h"
#include "dynmsg/message/internal/message_storage.h"
#include "dynmsg/message/internal/parse.h"
#include "dynmsg/message/internal/private_access.h"
#include "dynmsg/message/internal/reflection_util.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/internal/canonical.h"
#include "dynmsg/source/internal/view_access.h"
#include "dynmsg/source/view.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/arena.h"

namespace dynmsg {

using google::protobuf::Arena;
using internal::MessageLayout;
using internal::MessageStorage;
using internal::Proto;
using internal::ViewAccess;

Message::Message(const Type& type)
    : MessageOrBuilder(type.layout()),
      storage_(std::make_shared<MessageStorage>(type.schema(), proto(), nullptr,
                                                nullptr)) {}

Message::Message(const MessageLayout& layout, const Proto& proto,
                 std::shared_ptr<const MessageStorage> storage)
    : MessageOrBuilder(layout, proto), storage_(std::move(storage)) {}

absl::StatusOr<Message> Message::ParsePartialFrom(const Type& type,
                                                  absl::string_view bytes,
                                                  const ParseOptions& options) {
  ABSL_ASSIGN_OR_RETURN(const Proto* prototype, type.layout().GetPrototype());
  auto arena = std::make_unique<Arena>();
  Proto& proto = *prototype->New(arena.get());
  ABSL_RETURN_IF_ERROR(internal::ParseBinaryInto(type.layout(), bytes, options,
                                                 /*depth=*/0, proto));
  return internal::AdoptMessage(type, std::move(arena), proto);
}

absl::StatusOr<Message> Message::ParseFrom(const Type& type,
                                           absl::string_view bytes,
                                           const ParseOptions& options) {
  ABSL_ASSIGN_OR_RETURN(Message message,
                        ParsePartialFrom(type, bytes, options));
  ABSL_RETURN_IF_ERROR(internal::CheckInitialized(message));
  return message;
}

absl::StatusOr<Message> Message::ParseFrom(const Type& type, std::istream& in,
                                           const ParseOptions& options) {
  ABSL_ASSIGN_OR_RETURN(const std::string bytes, internal::ReadToEnd(in));
  return ParseFrom(type, bytes, options);
}

absl::StatusOr<std::optional<Message>> Message::ParseDelimitedFrom(
    const Type& type, std::istream& in, const ParseOptions& options) {
  ABSL_ASSIGN_OR_RETURN(const std::optional<std::string> bytes,
                        internal::ReadDelimitedRecord(in));
  if (!bytes.has_value()) return std::nullopt;
  return ParseFrom(type, *bytes, options);
}

absl::StatusOr<Message> Message::CopyOf(const MessageView& view) {
  const MessageLayout& layout = ViewAccess::layout(view);
  const Proto* source = ViewAccess::proto(view);
  if (source == nullptr) {
    const auto fragments = ViewAccess::wire(view);
    return fragments.size() == 1
               ? ParsePartialFrom(view.type(), fragments.front())
               : ParsePartialFrom(view.type(), view.ToBytes());
  }
  ABSL_ASSIGN_OR_RETURN(const Proto* prototype, layout.GetPrototype());
  ABSL_RETURN_IF_ERROR(internal::ValidateExternalMessage(layout, *source));
  if (const size_t size = source->ByteSizeLong(); size > kMaxMessageBytes) {
    return MakeMessageTooLargeError(size);
  }
  auto arena = std::make_unique<Arena>();
  Proto& copy = *prototype->New(arena.get());
  copy.MergeFrom(*source);
  internal::ResolveDuplicateKeys(layout, copy);
  return internal::AdoptMessage(view.type(), std::move(arena), copy);
}

Builder Message::ToBuilder() const {
  if (reflection_ == nullptr) return Builder(type());
  std::unique_ptr<Proto> copy(proto_->New());
  copy->MergeFrom(*proto_);
  return internal::AdoptBuilder(type(), std::move(copy));
}

// As in Java, the payload of an Any is compared as bytes.
constexpr internal::CanonicalOptions kJavaEquality = {
    .expand_any = false, .sort_unknown_fields = true};

bool operator==(const Message& a, const Message& b) {
  return &internal::MessageAccess::layout(a) ==
             &internal::MessageAccess::layout(b) &&
         (&a.proto() == &b.proto() ||
          internal::MessageMatchesCanonicalForm(
              b, internal::SerializeCanonical(a, kJavaEquality)));
}

size_t Message::ComputeHash() const {
  return absl::HashOf(layout_,
                      internal::SerializeCanonical(*this, kJavaEquality).bytes);
}

Message Message::MakeSnapshot(const MessageLayout& layout,
                              const Proto& submessage) const {
  return Message(layout, submessage, storage_);
}

const Proto* Message::FindMapEntry(const internal::FieldInfo& map,
                                   const internal::Scalar& key) const {
  return storage_->FindMapEntry(*proto_, map, key);
}

namespace internal {

Message AdoptMessage(const Type& type, std::unique_ptr<Proto> proto) {
  const Proto& root = *proto;
  return MessageAccess::MakeMessage(
      type.layout(), root,
      std::make_shared<MessageStorage>(type.schema(), root, std::move(proto),
                                       nullptr));
}

Message AdoptMessage(const Type& type, std::unique_ptr<Arena> arena,
                     const Proto& proto) {
  return MessageAccess::MakeMessage(
      type.layout(), proto,
      std::make_shared<MessageStorage>(type.schema(), proto, nullptr,
                                       std::move(arena)));
}

}  // namespace internal
}  // namespace dynmsg
