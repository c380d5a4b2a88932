// Edits one message, as a generated Java builder would.
//
//   Builder item(item_type);
//   absl::Status status = item.SetField("quantity", 3);
//   absl::StatusOr<Message> message = std::move(item).Build();
//
// A call that fails leaves the builder unchanged. The getters and the errors
// are in message_or_builder.h.
//
// A child builder edits a submessage of its parent in place. It tracks its
// element when indexes shift, and stays linked through merges and Build(). When
// its submessage is replaced or removed it is detached: it keeps its content
// and its own children, and no longer affects the parent.
//
// Not thread-safe, even for reads: linked builders must be used by one thread
// at a time.

#ifndef DYNMSG_MESSAGE_BUILDER_H_
#define DYNMSG_MESSAGE_BUILDER_H_

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <vector>

#include "absl/base/optimization.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/message/accessors.h"
#include "dynmsg/message/field_ref.h"  // IWYU pragma: export
#include "dynmsg/message/message.h"    // IWYU pragma: export
#include "dynmsg/message/value.h"      // IWYU pragma: export
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/view.h"
#include "google/protobuf/message.h"

namespace dynmsg {

namespace internal {
class BuilderNode;

// The maximum size of a wire record, excluding a string or message payload.
inline constexpr size_t kMaxRecordOverheadBytes = 15;
}  // namespace internal

class Builder final : public MessageOrBuilder {
 public:
  // An empty builder. It keeps the schema alive.
  explicit Builder(const Type& type);

  // Edits `proto`, generated or dynamic, in place. While this builder or a
  // child builder is in use, `proto` and its arena must stay alive, and nothing
  // else may modify it. Duplicate map keys are resolved in each message that
  // gets a builder. Build() and Serialize() validate the depth and UTF-8 of the
  // original content.
  //   InvalidArgument: `proto` is null or has another descriptor than `type`.
  static absl::StatusOr<Builder> Wrap(const Type& type,
                                      google::protobuf::Message* proto);

  // `other` becomes an empty, unlinked builder of the same type.
  Builder(Builder&& other) noexcept;
  Builder& operator=(Builder&& other) noexcept;
  ~Builder();

  // Returns a deep, unlinked copy.
  Builder Clone() const;

  // Returns a snapshot. Only BuildPartial allows missing required fields. On an
  // rvalue that is not linked to another builder there is no copy, and success
  // leaves the builder empty.
  absl::StatusOr<Message> Build() const&;
  absl::StatusOr<Message> Build() &&;
  Message BuildPartial() const&;
  Message BuildPartial() &&;

  // SetField replaces the value of `field`, including all elements of a list or
  // map. Setting a oneof member clears the other members. A map also accepts a
  // list of entries.
  absl::Status SetField(FieldRef field, Value value);
  absl::Status ClearField(FieldRef field);
  absl::Status ClearOneof(OneofRef oneof);
  void Clear();

  // Repeated fields. A map is treated as a list of entries, in which a new
  // entry replaces an existing one with the same key.
  absl::Status AddRepeatedField(FieldRef field, Value value);
  absl::Status AddAllRepeatedField(FieldRef field, Value::List values);
  absl::Status SetRepeatedField(FieldRef field, int64_t index, Value value);

  // These preserve the order of the other elements, in time linear in the
  // number of elements after the index. Insertion is before `index`, which is
  // in [0, size], and is not supported for maps. `indexes` may be unsorted and
  // contain duplicates.
  absl::Status InsertRepeatedField(FieldRef field, int64_t index, Value value);
  absl::Status InsertAllRepeatedField(FieldRef field, int64_t index,
                                      Value::List values);
  absl::Status RemoveRepeatedField(FieldRef field, int64_t index);
  absl::Status RemoveAllRepeatedField(FieldRef field,
                                      absl::Span<const int64_t> indexes);

  // Maps. An overwritten key keeps its position. Removing an absent key is a
  // no-op; removal takes time linear in the size of the map.
  absl::Status PutMapValue(FieldRef field, Value key, Value value);
  absl::Status PutAllMapValues(FieldRef field, Value::Map entries);
  absl::Status RemoveMapKey(FieldRef field, Value key);
  absl::Status RemoveAllMapKeys(FieldRef field, Value::List keys);

  // Child builders. GetFieldBuilder makes `field` present and clears the other
  // members of its oneof; GetMapValueBuilder adds `key` if it is absent.
  absl::StatusOr<Builder> GetFieldBuilder(FieldRef field);
  absl::StatusOr<Builder> GetRepeatedFieldBuilder(FieldRef field,
                                                  int64_t index);
  absl::StatusOr<std::vector<Builder>> GetRepeatedFieldBuilders(FieldRef field);
  absl::StatusOr<Builder> AddRepeatedFieldBuilder(FieldRef field);
  absl::StatusOr<Builder> InsertRepeatedFieldBuilder(FieldRef field,
                                                     int64_t index);
  absl::StatusOr<Builder> GetMapValueBuilder(FieldRef field, Value key);

  // Merges `source`: present scalars overwrite, lists and unknown fields
  // append, map values replace, and messages merge. `source` may alias this
  // builder or a submessage of it. A message of the same type name from another
  // schema is serialized and reparsed, here and in every method that stores a
  // message.
  absl::Status MergeFrom(const Message& source);
  absl::Status MergeFrom(const MessageView& source);
  // Merges `value` into a singular message field, and makes it present.
  absl::Status MergeField(FieldRef field, Value value);

  // Merges binary format, in which an encoded zero does overwrite. Required
  // fields may be missing. MergeDelimitedFrom reads exactly one record, and
  // returns false at the end of the stream.
  absl::Status MergeFrom(absl::string_view bytes,
                         const ParseOptions& options = {});
  absl::Status MergeFrom(std::istream& in, const ParseOptions& options = {});
  absl::StatusOr<bool> MergeDelimitedFrom(std::istream& in,
                                          const ParseOptions& options = {});

  // Replaces, appends to or removes unknown fields. `bytes` are in wire format,
  // and stay unknown even if the type declares their numbers.
  absl::Status SetUnknownFields(absl::string_view bytes);
  absl::Status MergeUnknownFields(absl::string_view bytes);
  void ClearUnknownFields();
  void ClearUnknownField(int number);

  // Inline equivalents of the overloads that take a Value.
  template <internal::NumericFieldCppType T>
  absl::Status SetField(FieldRef field, T number);
  template <internal::NumericFieldCppType T>
  absl::Status AddRepeatedField(FieldRef field, T number);
  template <internal::NumericFieldCppType T>
  absl::Status SetRepeatedField(FieldRef field, int64_t index, T number);

 private:
  friend struct internal::MessageAccess;

  Builder(Schema schema, internal::BuilderNode& node);

  Message MakeSnapshot(
      const internal::MessageLayout& layout,
      const google::protobuf::Message& submessage) const override;
  const google::protobuf::Message* FindMapEntry(
      const internal::FieldInfo& map,
      const internal::Scalar& key) const override;
  bool IsRedacted() const override;
  absl::Status ValidateContent() const override;

  // Consumes reserved bytes for one inline scalar write and returns the mutable
  // message. Returns null if the write must take the slow path: the node is
  // inside a map, or the size limit may be reached.
  google::protobuf::Message* ConsumeReservedBytes() {
    if (ABSL_PREDICT_FALSE(reserved_bytes_ <
                           internal::kMaxRecordOverheadBytes) &&
        !RefillReservedBytes()) {
      return nullptr;
    }
    reserved_bytes_ -= internal::kMaxRecordOverheadBytes;
    return const_cast<google::protobuf::Message*>(proto_);
  }
  bool RefillReservedBytes();

  absl::Status SetFieldSlow(FieldRef field, Value& value);
  absl::Status ClearFieldSlow(FieldRef field);

  // Returns the node, still pinned, or null, and leaves this builder empty.
  internal::BuilderNode* TakeNode();
  // Returns the node, created on first use. The type must have a prototype.
  internal::BuilderNode& node() {
    return node_ != nullptr ? *node_ : MakeNode();
  }
  internal::BuilderNode& MakeNode();

  Schema schema_;
  internal::BuilderNode* node_ = nullptr;  // Pinned while it is held here.
  // Bytes reserved in the node's tree and not yet used.
  size_t reserved_bytes_ = 0;
};

inline absl::Status Builder::ClearField(FieldRef field) {
  const FieldDescriptor* declared =
      FindDeclaredField(field, /*repeated=*/false);
  // Only a message can have a child builder.
  const bool use_fast_path =
      declared != nullptr &&
      declared->cpp_type() != FieldDescriptor::CPPTYPE_MESSAGE;
  if (auto* proto = use_fast_path ? ConsumeReservedBytes() : nullptr) {
    reflection_->ClearField(proto, declared);
    return absl::OkStatus();
  }
  return ClearFieldSlow(field);
}

template <internal::NumericFieldCppType T>
inline absl::Status Builder::SetField(FieldRef field, T number) {
  const FieldDescriptor* declared =
      FindDeclaredFieldOfType<T>(field, /*repeated=*/false);
  // A oneof may hold a child builder, which would have to be detached.
  const bool use_fast_path =
      declared != nullptr && declared->real_containing_oneof() == nullptr;
  if (auto* proto = use_fast_path ? ConsumeReservedBytes() : nullptr) {
    (reflection_->*internal::kAccessors<T>.set)(proto, declared, number);
    return absl::OkStatus();
  }
  return SetField(field, Value(number));
}

template <internal::NumericFieldCppType T>
inline absl::Status Builder::AddRepeatedField(FieldRef field, T number) {
  const FieldDescriptor* declared =
      FindDeclaredFieldOfType<T>(field, /*repeated=*/true);
  if (auto* proto = declared != nullptr ? ConsumeReservedBytes() : nullptr) {
    (reflection_->*internal::kAccessors<T>.add)(proto, declared, number);
    return absl::OkStatus();
  }
  return AddRepeatedField(field, Value(number));
}

template <internal::NumericFieldCppType T>
inline absl::Status Builder::SetRepeatedField(FieldRef field, int64_t index,
                                              T number) {
  const FieldDescriptor* declared =
      FindDeclaredFieldOfType<T>(field, /*repeated=*/true);
  const bool use_fast_path =
      declared != nullptr && IsValidIndex(declared, index);
  if (auto* proto = use_fast_path ? ConsumeReservedBytes() : nullptr) {
    (reflection_->*internal::kAccessors<T>.set_repeated)(
        proto, declared, static_cast<int>(index), number);
    return absl::OkStatus();
  }
  return SetRepeatedField(field, index, Value(number));
}

}  // namespace dynmsg

#endif  // DYNMSG_MESSAGE_BUILDER_H_
