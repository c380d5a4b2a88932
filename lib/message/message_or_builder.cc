#include "dynmsg/message/message_or_builder.h"

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/internal/redaction.h"
#include "dynmsg/base/status.h"
#include "dynmsg/message/builder.h"
#include "dynmsg/message/field_ref.h"
#include "dynmsg/message/internal/field_lookup.h"
#include "dynmsg/message/internal/private_access.h"
#include "dynmsg/message/internal/reflection_util.h"
#include "dynmsg/message/internal/unknown_field_order.h"
#include "dynmsg/message/internal/value_converter.h"
#include "dynmsg/message/message.h"
#include "dynmsg/message/value.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/internal/debug_text.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/source/internal/required_fields.h"
#include "dynmsg/source/internal/view_access.h"
#include "dynmsg/source/view.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/empty.pb.h"

namespace dynmsg {
namespace internal {
namespace {

// Converts `field_value`, which was read from `owner` or a descendant of it.
Value MakeValue(const MessageOrBuilder& owner, const FieldInfo& field,
                const ProtoFieldValue& field_value) {
  if (!field.is_message()) {
    return ValueAccess::MakeScalarValue(field, field_value.scalar);
  }
  return ValueAccess::SetRedacted(
      MessageAccess::MakeSnapshot(owner, field.message(), *field_value.message),
      field.is_redacted);
}

Value ReadValue(const MessageOrBuilder& owner, const Proto& submessage,
                const FieldInfo& field, int index) {
  Value value = false;
  VisitValue(submessage, field, index, [&](const ProtoFieldValue& field_value) {
    value = MakeValue(owner, field, field_value);
  });
  return value;
}

template <typename T>
absl::StatusOr<T> ConvertFieldValue(const FieldInfo& field,
                                    const Value& value) {
  absl::StatusOr<T> typed = value.As<T>();
  if (!typed.ok()) return AnnotateWithField(field, typed.status());
  return typed;
}

Value::Map ReadMapEntries(const MessageOrBuilder& message,
                          const FieldInfo& map) {
  Value::Map entries;
  entries.reserve(static_cast<size_t>(GetElementCount(message, map)));
  VisitValues(message.proto(), map, [&](const ProtoFieldValue& entry) {
    entries.emplace_back(
        ReadValue(message, *entry.message, map.map_key(), kSingular),
        ReadValue(message, *entry.message, map.map_value(), kSingular));
  });
  return entries;
}

Value ReadField(const MessageOrBuilder& message, const FieldInfo& field) {
  if (field.is_map) {
    return ValueAccess::SetRedacted(ReadMapEntries(message, field),
                                    field.is_redacted);
  }
  if (!field.repeated) {
    return ReadValue(message, message.proto(), field, kSingular);
  }
  Value::List elements;
  elements.reserve(static_cast<size_t>(GetElementCount(message, field)));
  VisitValues(message.proto(), field, [&](const ProtoFieldValue& field_value) {
    elements.push_back(MakeValue(message, field, field_value));
  });
  return ValueAccess::SetRedacted(std::move(elements), field.is_redacted);
}

struct MapLookupResult {
  const FieldInfo* map;
  const Proto* entry;  // Null if the key is absent.
};

absl::StatusOr<MapLookupResult> LookUpMapEntry(const MessageOrBuilder& message,
                                               FieldRef ref, Value& key) {
  ABSL_ASSIGN_OR_RETURN(const FieldInfo* map,
                        FindField(message, ref, ExpectedFieldKind::kMap));
  ABSL_RETURN_IF_ERROR(
      ConvertMapKey(*map, key, MessageAccess::IsRedacted(message)));
  return MapLookupResult{map, MessageAccess::FindMapEntry(
                                  message, *map, ValueAccess::scalar(key))};
}

absl::Status MakeKeyNotFoundError(const FieldInfo& map, const Scalar& key,
                                  bool redact) {
  const FieldType type = map.map_key().type;
  std::string text =
      IsSigned(type) ? absl::StrCat(key.as_signed()) : absl::StrCat(key.bits);
  if (type == FieldType::TYPE_STRING) text = QuoteForError(key.bytes);
  if (type == FieldType::TYPE_BOOL) text = key.bits != 0 ? "true" : "false";
  return AnnotateWithField(
      map, absl::NotFoundError(absl::StrCat(
               "no key ", RedactIf(redact || map.is_redacted, text))));
}

}  // namespace
}  // namespace internal

using internal::ExpectedFieldKind;
using internal::FieldInfo;
using internal::FindField;
using internal::kSingular;

MessageOrBuilder::MessageOrBuilder(const internal::MessageLayout& layout)
    : layout_(&layout), proto_(&google::protobuf::Empty::default_instance()) {
  if (const auto prototype = layout.GetPrototype(); prototype.ok()) {
    proto_ = *prototype;
    descriptor_ = &layout.descriptor();
    reflection_ = proto_->GetReflection();
  }
}

MessageOrBuilder::MessageOrBuilder(const internal::MessageLayout& layout,
                                   const google::protobuf::Message& proto)
    : layout_(&layout),
      proto_(&proto),
      descriptor_(&layout.descriptor()),
      reflection_(proto.GetReflection()) {}

MessageOrBuilder::operator MessageView() const {
  if (reflection_ == nullptr) return MessageView(type(), "");
  return internal::ViewAccess::MakeMessage(*layout_, proto_);
}

absl::Status MessageOrBuilder::ValidateContent() const {
  return layout_->GetPrototype().status();
}

absl::StatusOr<bool> MessageOrBuilder::HasFieldSlow(FieldRef field) const {
  ABSL_ASSIGN_OR_RETURN(const FieldInfo* info,
                        FindField(*this, field, ExpectedFieldKind::kSingular));
  return reflection_->HasField(*proto_, info->descriptor);
}

absl::StatusOr<int> MessageOrBuilder::GetRepeatedFieldCount(
    FieldRef field) const {
  ABSL_ASSIGN_OR_RETURN(const FieldInfo* info,
                        FindField(*this, field, ExpectedFieldKind::kRepeated));
  return internal::GetElementCount(*this, *info);
}

template <typename T>
absl::StatusOr<T> MessageOrBuilder::GetSlow(FieldRef field) const {
  const ExpectedFieldKind expected_kind = std::same_as<T, Value>
                                              ? ExpectedFieldKind::kAny
                                              : ExpectedFieldKind::kSingular;
  ABSL_ASSIGN_OR_RETURN(const FieldInfo* info,
                        FindField(*this, field, expected_kind));
  if constexpr (internal::FieldCppType<T>) {
    if (FindDeclaredFieldOfType<T>(info->descriptor, /*repeated=*/false) !=
        nullptr) {
      return Get<T>(info->descriptor);
    }
  }
  return internal::ConvertFieldValue<T>(*info,
                                        internal::ReadField(*this, *info));
}

template <typename T>
absl::StatusOr<T> MessageOrBuilder::GetSlow(FieldRef field,
                                            int64_t index) const {
  ABSL_ASSIGN_OR_RETURN(const FieldInfo* info,
                        FindField(*this, field, ExpectedFieldKind::kRepeated));
  ABSL_RETURN_IF_ERROR(internal::CheckIndex(
      *info, index, internal::GetElementCount(*this, *info)));
  return internal::ConvertFieldValue<T>(
      *info,
      internal::ReadValue(*this, *proto_, *info, static_cast<int>(index)));
}

template <typename T>
absl::StatusOr<std::vector<T>> MessageOrBuilder::GetList(FieldRef field) const {
  ABSL_ASSIGN_OR_RETURN(const FieldInfo* info,
                        FindField(*this, field, ExpectedFieldKind::kRepeated));
  const int size = internal::GetElementCount(*this, *info);
  std::vector<T> elements;
  elements.reserve(static_cast<size_t>(size));
  for (int i = 0; i < size; ++i) {
    ABSL_ASSIGN_OR_RETURN(T element, Get<T>(info->descriptor, i));
    elements.push_back(std::move(element));
  }
  return elements;
}

template <typename T>
absl::StatusOr<T> MessageOrBuilder::GetMapValue(FieldRef field,
                                                Value key) const {
  ABSL_ASSIGN_OR_RETURN(const auto lookup,
                        internal::LookUpMapEntry(*this, field, key));
  if (lookup.entry == nullptr) {
    return internal::MakeKeyNotFoundError(
        *lookup.map, internal::ValueAccess::scalar(key), IsRedacted());
  }
  return internal::ConvertFieldValue<T>(
      *lookup.map, internal::ReadValue(*this, *lookup.entry,
                                       lookup.map->map_value(), kSingular));
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define DYNMSG_INSTANTIATE_GETTERS(T)                                         \
  template absl::StatusOr<T> MessageOrBuilder::GetSlow(FieldRef) const;       \
  template absl::StatusOr<T> MessageOrBuilder::GetSlow(FieldRef, int64_t)     \
      const;                                                                  \
  template absl::StatusOr<std::vector<T>> MessageOrBuilder::GetList(FieldRef) \
      const;                                                                  \
  template absl::StatusOr<T> MessageOrBuilder::GetMapValue(FieldRef, Value)   \
      const
// NOLINTEND(bugprone-macro-parentheses)
DYNMSG_INSTANTIATE_GETTERS(bool);
DYNMSG_INSTANTIATE_GETTERS(int32_t);
DYNMSG_INSTANTIATE_GETTERS(int64_t);
DYNMSG_INSTANTIATE_GETTERS(uint32_t);
DYNMSG_INSTANTIATE_GETTERS(uint64_t);
DYNMSG_INSTANTIATE_GETTERS(float);
DYNMSG_INSTANTIATE_GETTERS(double);
DYNMSG_INSTANTIATE_GETTERS(std::string);
DYNMSG_INSTANTIATE_GETTERS(Message);
DYNMSG_INSTANTIATE_GETTERS(Value);
#undef DYNMSG_INSTANTIATE_GETTERS

absl::StatusOr<Value> MessageOrBuilder::GetField(FieldRef field) const {
  return Get<Value>(field);
}

absl::StatusOr<Value> MessageOrBuilder::GetRepeatedField(FieldRef field,
                                                         int64_t index) const {
  return Get<Value>(field, index);
}

absl::StatusOr<Value::Map> MessageOrBuilder::GetMapEntries(
    FieldRef field) const {
  ABSL_ASSIGN_OR_RETURN(const FieldInfo* map,
                        FindField(*this, field, ExpectedFieldKind::kMap));
  return internal::ReadMapEntries(*this, *map);
}

absl::StatusOr<bool> MessageOrBuilder::ContainsMapKey(FieldRef field,
                                                      Value key) const {
  ABSL_ASSIGN_OR_RETURN(const auto lookup,
                        internal::LookUpMapEntry(*this, field, key));
  return lookup.entry != nullptr;
}

absl::StatusOr<Value> MessageOrBuilder::GetMapValueOr(FieldRef field, Value key,
                                                      Value fallback) const {
  ABSL_ASSIGN_OR_RETURN(const auto lookup,
                        internal::LookUpMapEntry(*this, field, key));
  if (lookup.entry == nullptr) return fallback;
  return internal::ReadValue(*this, *lookup.entry, lookup.map->map_value(),
                             kSingular);
}

absl::StatusOr<bool> MessageOrBuilder::HasOneof(OneofRef oneof) const {
  ABSL_ASSIGN_OR_RETURN(const FieldDescriptor* member, GetOneofField(oneof));
  return member != nullptr;
}

absl::StatusOr<const google::protobuf::FieldDescriptor*>
MessageOrBuilder::GetOneofField(OneofRef oneof) const {
  ABSL_ASSIGN_OR_RETURN(const FieldInfo* member,
                        internal::FindActiveOneofMember(*this, oneof));
  return member == nullptr ? nullptr : member->descriptor;
}

std::vector<std::pair<const google::protobuf::FieldDescriptor*, Value>>
MessageOrBuilder::GetAllFields() const {
  std::vector<std::pair<const FieldDescriptor*, Value>> fields;
  internal::VisitFields(*layout_, *proto_, [&](const FieldInfo& field) {
    fields.emplace_back(field.descriptor, internal::ReadField(*this, field));
  });
  return fields;
}

std::string MessageOrBuilder::GetUnknownFields() const {
  return internal::SerializeSortedUnknownFields(*proto_);
}

absl::StatusOr<Builder> MessageOrBuilder::NewBuilderForField(
    FieldRef field) const {
  ABSL_ASSIGN_OR_RETURN(
      const FieldInfo* info,
      FindField(*this, field, ExpectedFieldKind::kAnyMessage));
  return Builder(Type(info->message()));
}

std::string MessageOrBuilder::ToString() const {
  return internal::FormatDebugMessage(*this, /*redact=*/false);
}

std::ostream& operator<<(std::ostream& out, const MessageOrBuilder& message) {
  return out << MessageView(message);
}

bool MessageOrBuilder::IsInitialized() const {
  // Called by every Build and parse; libprotobuf's check does not allocate.
  return proto_->IsInitialized() || FindInitializationErrors().empty();
}

std::vector<std::string> MessageOrBuilder::FindInitializationErrors() const {
  std::vector<std::string> paths;
  const auto add_path = [&](const internal::FieldLocation& field) {
    paths.push_back(internal::FormatFieldPath(field.path_node));
    return true;
  };
  internal::VisitMissingRequiredFields(
      internal::ViewAccess::MakeMessage(*layout_, proto_),
      {.on_missing = add_path, .treats_maps_as_lists = true});
  return paths;
}

std::string MessageOrBuilder::InitializationErrorString() const {
  return absl::StrJoin(FindInitializationErrors(), ", ");
}

}  // namespace dynmsg
