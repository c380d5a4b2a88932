// This layer's access to private members of Value, Message and Builder.

#ifndef DYNMSG_MESSAGE_INTERNAL_PRIVATE_ACCESS_H_
#define DYNMSG_MESSAGE_INTERNAL_PRIVATE_ACCESS_H_

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <variant>

#include "dynmsg/message/builder.h"
#include "dynmsg/message/message.h"
#include "dynmsg/message/value.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"

namespace dynmsg::internal {

using Proto = google::protobuf::Message;

// The state shared by copies of a Value. For an enum value it is the Schema,
// which keeps the descriptor alive.
struct ValueContent {
  std::variant<Schema, Message, Value::List, Value::Map> data;
  bool from_builder = false;
};

constexpr Value::Kind GetValueKind(FieldType type) {
  switch (type) {
    case FieldType::TYPE_INT32:
    case FieldType::TYPE_SINT32:
    case FieldType::TYPE_SFIXED32:
      return Value::Kind::kInt32;
    case FieldType::TYPE_INT64:
    case FieldType::TYPE_SINT64:
    case FieldType::TYPE_SFIXED64:
      return Value::Kind::kInt64;
    case FieldType::TYPE_UINT32:
    case FieldType::TYPE_FIXED32:
      return Value::Kind::kUint32;
    case FieldType::TYPE_UINT64:
    case FieldType::TYPE_FIXED64:
      return Value::Kind::kUint64;
    case FieldType::TYPE_FLOAT:
      return Value::Kind::kFloat;
    case FieldType::TYPE_DOUBLE:
      return Value::Kind::kDouble;
    case FieldType::TYPE_BOOL:
      return Value::Kind::kBool;
    case FieldType::TYPE_ENUM:
      return Value::Kind::kEnum;
    case FieldType::TYPE_STRING:
      return Value::Kind::kString;
    case FieldType::TYPE_BYTES:
      return Value::Kind::kBytes;
    default:
      return Value::Kind::kMessage;
  }
}

struct ValueAccess {
  // Creates a typed scalar value.
  static Value MakeScalarValue(
      FieldType type, const Scalar& scalar,
      const google::protobuf::EnumDescriptor* enum_type) {
    Value value(GetValueKind(type), scalar.bits, /*is_typed=*/true);
    if (!scalar.bytes.empty()) value.text_ = scalar.bytes;
    value.enum_type_ = enum_type;
    return value;
  }
  // Creates a scalar value of `field`. An enum value keeps its schema alive.
  static Value MakeScalarValue(const FieldInfo& field, const Scalar& scalar);

  // Returns `value`, marked as redacted in debug output if `is_redacted`.
  static Value SetRedacted(Value value, bool is_redacted) {
    value.is_redacted_ = is_redacted;
    return value;
  }

  static bool is_redacted(const Value& value) { return value.is_redacted_; }
  static bool is_typed(const Value& value) { return value.is_typed_; }
  static bool from_builder(const Value& message) {
    return message.content_->from_builder;
  }
  static Scalar scalar(const Value& value) {
    return {value.bits_, value.text_};
  }
  static std::string& text(Value& value) { return value.text_; }
  static void SetBits(Value& value, uint64_t bits) {
    value.bits_ = bits;
    value.text_.clear();
  }

  // Returns the field type of `value`, which must not be a list or a map.
  static FieldType GetFieldType(const Value& value);
  // Returns "a list", "a value of type string" and so on, for error messages.
  static std::string DescribeValue(const Value& value);
};

struct MessageAccess {
  static bool IsRedacted(const MessageOrBuilder& message) {
    return message.IsRedacted();
  }
  // Makes `builder` redact values in its errors, as within a redacted field.
  static void MarkRedacted(Builder& builder);

  static const MessageLayout& layout(const MessageOrBuilder& message) {
    return *message.layout_;
  }
  static const google::protobuf::Reflection* reflection(
      const MessageOrBuilder& message) {
    return message.reflection_;
  }
  static Message MakeSnapshot(const MessageOrBuilder& owner,
                              const MessageLayout& layout,
                              const Proto& submessage) {
    return owner.MakeSnapshot(layout, submessage);
  }
  static const Proto* FindMapEntry(const MessageOrBuilder& message,
                                   const FieldInfo& map, const Scalar& key) {
    return message.FindMapEntry(map, key);
  }

  static const MessageStorage& storage(const Message& message) {
    return *message.storage_;
  }
  static Message MakeMessage(const MessageLayout& layout, const Proto& proto,
                             std::shared_ptr<const MessageStorage> storage) {
    return Message(layout, proto, std::move(storage));
  }
  static Builder MakeBuilder(Schema schema, BuilderNode& node) {
    return Builder(std::move(schema), node);
  }
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_MESSAGE_INTERNAL_PRIVATE_ACCESS_H_
