// The getters and serialization methods common to Message and Builder. A getter
// never makes a field present, and returns a snapshot.
//
// Errors, here and in Builder:
//   NotFound: the type has no field or oneof of that name.
//   InvalidArgument: a field of another type, a method that does not apply to
//     this kind of field, or a value of the wrong type.
//   OutOfRange: an index or a number is out of range.
//   FailedPrecondition: required fields are missing; lists their paths.
//   DataLoss: malformed bytes; gives the offset and path.
//   ResourceExhausted: the depth or size limit is exceeded.
//   Unavailable: a stream failed.

#ifndef DYNMSG_MESSAGE_MESSAGE_OR_BUILDER_H_
#define DYNMSG_MESSAGE_MESSAGE_OR_BUILDER_H_

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "absl/base/optimization.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/message/accessors.h"
#include "dynmsg/message/field_ref.h"
#include "dynmsg/message/value.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/view.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"

namespace dynmsg {

namespace internal {
struct FieldInfo;
struct MessageAccess;
struct Scalar;
}  // namespace internal

struct SerializeOptions {
  // Writes map entries in ascending key order instead of insertion order.
  bool deterministic = false;
};

class MessageOrBuilder {
 public:
  using FieldDescriptor = google::protobuf::FieldDescriptor;

  Type type() const { return Type(*layout_); }

  // The underlying message, for use with libprotobuf's API. For a Builder, the
  // reference and the view are valid until its next mutation.
  const google::protobuf::Message& proto() const { return *proto_; }
  operator MessageView() const;  // NOLINT(google-explicit-constructor)

  // Returns whether a singular field is set or, if it has implicit presence, is
  // nonzero.
  absl::StatusOr<bool> HasField(FieldRef field) const;

  // Returns the value of `field`, or its default if it is unset. For a repeated
  // field or a map, returns all elements.
  absl::StatusOr<Value> GetField(FieldRef field) const;

  // For repeated fields. A map is treated as a list of entries in insertion
  // order.
  absl::StatusOr<int> GetRepeatedFieldCount(FieldRef field) const;
  absl::StatusOr<Value> GetRepeatedField(FieldRef field, int64_t index) const;

  // Typed getters. T is bool, int32_t, int64_t, uint32_t, uint64_t, float,
  // double, std::string, Message or Value; see Value::As.
  template <typename T>
  absl::StatusOr<T> Get(FieldRef field) const;
  template <typename T>
  absl::StatusOr<T> Get(FieldRef field, int64_t index) const;
  template <typename T = Value>
  absl::StatusOr<std::vector<T>> GetList(FieldRef field) const;

  // Returns the entries of a map in insertion order.
  template <typename K = Value, typename V = Value>
  absl::StatusOr<std::vector<std::pair<K, V>>> GetMap(FieldRef field) const;

  // Constant-time lookups by key.
  absl::StatusOr<bool> ContainsMapKey(FieldRef field, Value key) const;
  //   NotFound: the map has no such key.
  template <typename T = Value>
  absl::StatusOr<T> GetMapValue(FieldRef field, Value key) const;
  absl::StatusOr<Value> GetMapValueOr(FieldRef field, Value key,
                                      Value fallback) const;

  absl::StatusOr<bool> HasOneof(OneofRef oneof) const;
  // Returns the member of `oneof` that is set, or null.
  absl::StatusOr<const FieldDescriptor*> GetOneofField(OneofRef oneof) const;

  // Returns the present or nonempty fields and extensions, in field number
  // order.
  std::vector<std::pair<const FieldDescriptor*, Value>> GetAllFields() const;

  // Returns the unknown fields in wire format, in the same order as Serialize.
  std::string GetUnknownFields() const;

  // Returns an empty, unlinked builder for the message type of `field`.
  absl::StatusOr<Builder> NewBuilderForField(FieldRef field) const;

  // These return whether all required fields are set, recursively; the paths of
  // the missing ones ("many[1].id"); and those paths joined by ", ".
  bool IsInitialized() const;
  std::vector<std::string> FindInitializationErrors() const;
  std::string InitializationErrorString() const;

  // Binary serialization: known fields in number order, then unknown fields by
  // number and wire type. Required fields may be missing. A delimited record is
  // prefixed with its size as a varint.
  size_t SerializedSize() const;
  absl::StatusOr<std::string> Serialize(
      const SerializeOptions& options = {}) const;
  absl::Status WriteTo(std::ostream& out,
                       const SerializeOptions& options = {}) const;
  absl::Status WriteDelimitedTo(std::ostream& out,
                                const SerializeOptions& options = {}) const;

  // Returns multi-line text format, identical to Java's toString(). It does not
  // redact `debug_redact` fields.
  std::string ToString() const;

  // Debug output, with `debug_redact` fields redacted as for MessageView.
  template <typename Out>
  friend void AbslStringify(Out& out, const MessageOrBuilder& message) {
    AbslStringify(out, MessageView(message));
  }
  friend std::ostream& operator<<(std::ostream& out,
                                  const MessageOrBuilder& message);

 protected:
  explicit MessageOrBuilder(const internal::MessageLayout& layout);
  MessageOrBuilder(const internal::MessageLayout& layout,
                   const google::protobuf::Message& proto);
  MessageOrBuilder(const MessageOrBuilder&) = default;
  MessageOrBuilder& operator=(const MessageOrBuilder&) = default;
  ~MessageOrBuilder() = default;

 private:
  friend class Builder;
  friend class Message;
  friend struct internal::MessageAccess;

  // A call by descriptor takes a few nanoseconds, so the simplest cases have an
  // inline fast path. These return the descriptor in `ref` if it is a
  // non-extension field of this type with cardinality `repeated` and, for the
  // second, C++ type T. Otherwise they return null, and the caller takes the
  // slow path, which also generates the errors.
  const FieldDescriptor* FindDeclaredField(FieldRef ref, bool repeated) const {
    const FieldDescriptor* field = ref.descriptor();
    const bool is_declared =
        field != nullptr && field->containing_type() == descriptor_ &&
        !field->is_extension() && field->is_repeated() == repeated;
    return ABSL_PREDICT_TRUE(is_declared) ? field : nullptr;
  }
  template <typename T>
  const FieldDescriptor* FindDeclaredFieldOfType(FieldRef ref,
                                                 bool repeated) const {
    const FieldDescriptor* field = FindDeclaredField(ref, repeated);
    const bool type_matches =
        field != nullptr && field->cpp_type() == internal::kAccessors<T>.type;
    return ABSL_PREDICT_TRUE(type_matches) ? field : nullptr;
  }
  bool IsValidIndex(const FieldDescriptor* field, int64_t index) const {
    return index >= 0 && index < reflection_->FieldSize(*proto_, field);
  }

  absl::StatusOr<bool> HasFieldSlow(FieldRef field) const;
  template <typename T>
  absl::StatusOr<T> GetSlow(FieldRef field) const;
  template <typename T>
  absl::StatusOr<T> GetSlow(FieldRef field, int64_t index) const;
  absl::StatusOr<Value::Map> GetMapEntries(FieldRef field) const;

  // Returns an immutable snapshot of `submessage`, which is this message or a
  // descendant of it.
  virtual Message MakeSnapshot(
      const internal::MessageLayout& layout,
      const google::protobuf::Message& submessage) const = 0;

  // Returns the entry with `key` in `map`, a field of this message, or null.
  virtual const google::protobuf::Message* FindMapEntry(
      const internal::FieldInfo& map, const internal::Scalar& key) const = 0;
  // Whether this is known to be within a redacted field.
  virtual bool IsRedacted() const { return false; }

  // Fails if the message could not be serialized or parsed back.
  virtual absl::Status ValidateContent() const;

  const internal::MessageLayout* layout_;
  const google::protobuf::Message* proto_;
  // Both null if the type exceeds a limit and so has no prototype.
  const google::protobuf::Descriptor* descriptor_ = nullptr;
  const google::protobuf::Reflection* reflection_ = nullptr;
};

inline absl::StatusOr<bool> MessageOrBuilder::HasField(FieldRef field) const {
  if (const FieldDescriptor* declared =
          FindDeclaredField(field, /*repeated=*/false)) {
    return reflection_->HasField(*proto_, declared);
  }
  return HasFieldSlow(field);
}

template <typename T>
inline absl::StatusOr<T> MessageOrBuilder::Get(FieldRef field) const {
  if constexpr (internal::FieldCppType<T>) {
    if (const FieldDescriptor* declared =
            FindDeclaredFieldOfType<T>(field, /*repeated=*/false)) {
      return (reflection_->*internal::kAccessors<T>.get)(*proto_, declared);
    }
  }
  return GetSlow<T>(field);
}

template <typename T>
inline absl::StatusOr<T> MessageOrBuilder::Get(FieldRef field,
                                               int64_t index) const {
  if constexpr (internal::FieldCppType<T>) {
    const FieldDescriptor* declared =
        FindDeclaredFieldOfType<T>(field, /*repeated=*/true);
    if (declared != nullptr && IsValidIndex(declared, index)) {
      return (reflection_->*internal::kAccessors<T>.get_repeated)(
          *proto_, declared, static_cast<int>(index));
    }
  }
  return GetSlow<T>(field, index);
}

template <typename K, typename V>
absl::StatusOr<std::vector<std::pair<K, V>>> MessageOrBuilder::GetMap(
    FieldRef field) const {
  static_assert(!std::is_same_v<K, absl::string_view> &&
                    !std::is_same_v<V, absl::string_view>,
                "The result owns its strings: use std::string.");
  const absl::StatusOr<Value::Map> entries = GetMapEntries(field);
  if (!entries.ok()) return entries.status();
  std::vector<std::pair<K, V>> typed_entries;
  typed_entries.reserve(entries->size());
  for (const auto& [key, value] : *entries) {
    absl::StatusOr<K> typed_key = key.template As<K>();
    if (!typed_key.ok()) return typed_key.status();
    absl::StatusOr<V> typed_value = value.template As<V>();
    if (!typed_value.ok()) return typed_value.status();
    typed_entries.emplace_back(*std::move(typed_key), *std::move(typed_value));
  }
  return typed_entries;
}

}  // namespace dynmsg

#endif  // DYNMSG_MESSAGE_MESSAGE_OR_BUILDER_H_
