// Resolves and validates the field, oneof and index arguments of a method
// before they are passed to Reflection.

#ifndef DYNMSG_MESSAGE_INTERNAL_FIELD_LOOKUP_H_
#define DYNMSG_MESSAGE_INTERNAL_FIELD_LOOKUP_H_

#include <cstdint>

#include "absl/base/attributes.h"
#include "absl/base/optimization.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/message/field_ref.h"
#include "dynmsg/message/internal/private_access.h"
#include "dynmsg/message/message_or_builder.h"
#include "dynmsg/schema/internal/layout.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg::internal {

// The kinds of field that a method accepts.
enum class ExpectedFieldKind {
  kAny,
  kSingular,
  kRepeated,  // Lists and maps.
  kList,
  kMap,
  kAnyMessage,
  kSingularMessage,
  kMessageList,
  kMessageMap,
};

ABSL_ATTRIBUTE_ALWAYS_INLINE inline bool HasFieldKind(
    const FieldInfo& field, ExpectedFieldKind expected_kind) {
  switch (expected_kind) {
    case ExpectedFieldKind::kAny:
      break;
    case ExpectedFieldKind::kSingular:
      return !field.repeated;
    case ExpectedFieldKind::kRepeated:
      return field.repeated;
    case ExpectedFieldKind::kList:
      return field.repeated && !field.is_map;
    case ExpectedFieldKind::kMap:
      return field.is_map;
    case ExpectedFieldKind::kAnyMessage:
      return field.is_message();
    case ExpectedFieldKind::kSingularMessage:
      return field.is_message() && !field.repeated;
    case ExpectedFieldKind::kMessageList:
      return field.is_message() && field.repeated && !field.is_map;
    case ExpectedFieldKind::kMessageMap:
      return field.is_map && field.map_value().is_message();
  }
  return true;
}

// Returns the field if `ref` is the descriptor of a field of `message` that has
// `expected_kind`; otherwise null.
ABSL_ATTRIBUTE_ALWAYS_INLINE inline const FieldInfo* FindFieldByDescriptor(
    const MessageOrBuilder& message, FieldRef ref,
    ExpectedFieldKind expected_kind) {
  const google::protobuf::FieldDescriptor* descriptor = ref.descriptor();
  if (descriptor == nullptr) return nullptr;
  const FieldInfo* field = MessageAccess::layout(message).FindField(
      static_cast<uint32_t>(descriptor->number()));
  const bool valid = field != nullptr && field->descriptor == descriptor &&
                     HasFieldKind(*field, expected_kind) &&
                     MessageAccess::reflection(message) != nullptr;
  return ABSL_PREDICT_TRUE(valid) ? field : nullptr;
}

// The slow path of FindField: resolves names and generates the errors.
absl::StatusOr<const FieldInfo*> FindFieldSlow(const MessageOrBuilder& message,
                                               FieldRef ref,
                                               ExpectedFieldKind expected_kind);

// Returns the field of `message` that `ref` identifies, if it has
// `expected_kind`. Success also implies that the type has a prototype.
ABSL_ATTRIBUTE_ALWAYS_INLINE inline absl::StatusOr<const FieldInfo*> FindField(
    const MessageOrBuilder& message, FieldRef ref,
    ExpectedFieldKind expected_kind) {
  if (const FieldInfo* field =
          FindFieldByDescriptor(message, ref, expected_kind)) {
    return field;
  }
  return FindFieldSlow(message, ref, expected_kind);
}

// Returns the member of the oneof `ref` that is set, or null.
absl::StatusOr<const FieldInfo*> FindActiveOneofMember(
    const MessageOrBuilder& message, OneofRef ref);

// Returns the element count of `field`, a list or map of `message`.
inline int GetElementCount(const MessageOrBuilder& message,
                           const FieldInfo& field) {
  return MessageAccess::reflection(message)->FieldSize(message.proto(),
                                                       field.descriptor);
}

// CheckIndex requires `index` in [0, size), and CheckInsertIndex in [0, size].
absl::Status CheckIndex(const FieldInfo& field, int64_t index, int size);
absl::Status CheckInsertIndex(const FieldInfo& field, int64_t index, int size);

// Returns `status` with the full name of `field` as its location.
absl::Status AnnotateWithField(const FieldInfo& field,
                               const absl::Status& status);

// Fails with the paths of the required fields that `message` lacks.
absl::Status CheckInitialized(const MessageOrBuilder& message);

}  // namespace dynmsg::internal

#endif  // DYNMSG_MESSAGE_INTERNAL_FIELD_LOOKUP_H_
