// An immutable message of a type known at run time.
//
//   Message order = *Message::ParseFrom(order_type, bytes);
//   std::string id = *order.Get<std::string>("id");
//
// A Message keeps its schema alive, is cheap to copy and may be read from many
// threads. A submessage that was read from a Message shares its storage. The
// getters and the errors are in message_or_builder.h.

#ifndef DYNMSG_MESSAGE_MESSAGE_H_
#define DYNMSG_MESSAGE_MESSAGE_H_

#include <cstddef>
#include <iosfwd>
#include <memory>
#include <optional>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/message/message_or_builder.h"  // IWYU pragma: export
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/view.h"
#include "google/protobuf/message.h"

namespace dynmsg {

namespace internal {
class MessageStorage;
}  // namespace internal

struct ParseOptions {
  // If false, extensions are parsed as unknown fields.
  bool extensions = true;
};

class Message final : public MessageOrBuilder {
 public:
  // The empty message of `type`: Java's default instance.
  explicit Message(const Type& type);

  // Moving copies, so a moved-from Message stays valid.
  Message(const Message&) = default;
  Message& operator=(const Message&) = default;

  // Parses binary format. Only the Partial form allows missing required fields.
  static absl::StatusOr<Message> ParseFrom(const Type& type,
                                           absl::string_view bytes,
                                           const ParseOptions& options = {});
  static absl::StatusOr<Message> ParseFrom(const Type& type, std::istream& in,
                                           const ParseOptions& options = {});
  static absl::StatusOr<Message> ParsePartialFrom(
      const Type& type, absl::string_view bytes,
      const ParseOptions& options = {});

  // Reads exactly one delimited record. Returns nullopt at the end of `in`.
  static absl::StatusOr<std::optional<Message>> ParseDelimitedFrom(
      const Type& type, std::istream& in, const ParseOptions& options = {});

  // Returns a validated copy of `view`. Required fields may be missing.
  static absl::StatusOr<Message> CopyOf(const MessageView& view);

  // Returns a builder initialized with a deep copy of this message.
  Builder ToBuilder() const;

  // Equal messages have the same Type, present fields, values and unknown
  // fields. The order of map entries is ignored, as is that of unknown fields
  // with different numbers. All NaNs are equal; 0.0 and -0.0 are not.
  friend bool operator==(const Message& a, const Message& b);
  template <typename H>
  friend H AbslHashValue(H state, const Message& message) {
    return H::combine(std::move(state), message.ComputeHash());
  }

 private:
  friend struct internal::MessageAccess;

  Message(const internal::MessageLayout& layout,
          const google::protobuf::Message& proto,
          std::shared_ptr<const internal::MessageStorage> storage);

  size_t ComputeHash() const;
  Message MakeSnapshot(
      const internal::MessageLayout& layout,
      const google::protobuf::Message& submessage) const override;
  const google::protobuf::Message* FindMapEntry(
      const internal::FieldInfo& map,
      const internal::Scalar& key) const override;

  std::shared_ptr<const internal::MessageStorage> storage_;
};

}  // namespace dynmsg

#endif  // DYNMSG_MESSAGE_MESSAGE_H_
