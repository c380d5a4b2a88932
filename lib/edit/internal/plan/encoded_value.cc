#include "dynmsg/edit/internal/plan/encoded_value.h"

#include <memory>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/memory/memory.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/status.h"
#include "dynmsg/edit/edit.h"
#include "dynmsg/format/value_text.h"
#include "dynmsg/message/builder.h"
#include "dynmsg/message/internal/private_access.h"
#include "dynmsg/message/message.h"
#include "dynmsg/message/value.h"
#include "dynmsg/path/internal/step.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/internal/canonical.h"
#include "dynmsg/source/internal/reflection_source.h"
#include "dynmsg/source/internal/source.h"
#include "dynmsg/source/internal/view_access.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg::internal {
namespace {

using google::protobuf::FieldDescriptor;

absl::StatusOr<Value> ResolveOperand(const FieldInfo& field,
                                     const EditValue& operand,
                                     bool is_collection, bool redact) {
  const auto* typed = std::get_if<Typed>(&operand.content);
  if (typed == nullptr) return std::get<Value>(operand.content);
  return ParseValue(
      Type(*field.parent), *field.descriptor, typed->text,
      {.bytes = typed->bytes, .whole = is_collection, .redact = redact});
}

// Returns the name of the well-known wrapper type for values of `type`.
absl::string_view GetWrapperTypeName(FieldType type) {
  switch (FieldDescriptor::TypeToCppType(type)) {
    case FieldDescriptor::CPPTYPE_INT32:
      return "Int32Value";
    case FieldDescriptor::CPPTYPE_INT64:
      return "Int64Value";
    case FieldDescriptor::CPPTYPE_UINT32:
      return "UInt32Value";
    case FieldDescriptor::CPPTYPE_UINT64:
      return "UInt64Value";
    case FieldDescriptor::CPPTYPE_FLOAT:
      return "FloatValue";
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return "DoubleValue";
    case FieldDescriptor::CPPTYPE_BOOL:
      return "BoolValue";
    default:
      return type == FieldType::TYPE_STRING ? "StringValue" : "BytesValue";
  }
}

}  // namespace

absl::StatusOr<std::unique_ptr<EncodedValue>> EncodedValue::Encode(
    const BoundStep& terminal_step, absl::Span<const EditValue> operands,
    bool as_elements) {
  auto encoded = absl::WrapUnique(new EncodedValue(terminal_step.is_redacted));
  const bool is_collection = terminal_step.kind == BoundStep::Kind::kContainer;
  if (terminal_step.field == nullptr) {
    ABSL_RETURN_IF_ERROR(
        encoded->AddMessage(*terminal_step.message, operands.front()));
  } else if (terminal_step.field->is_unknown()) {
    for (const EditValue& operand : operands) {
      ABSL_RETURN_IF_ERROR(
          encoded->AddUnknownField(*terminal_step.field, operand));
    }
  } else {
    ABSL_RETURN_IF_ERROR(encoded->AddField(
        *terminal_step.field, operands,
        terminal_step.field->repeated && (as_elements || !is_collection)));
  }
  encoded->value_ = {encoded->items_, encoded->keys_};
  if (is_collection) {
    encoded->canonical_form_ = SerializeCanonicalCollection(
        *terminal_step.field, encoded->keys_, encoded->items_);
  } else if (terminal_step.message != nullptr) {
    encoded->canonical_form_ = SerializeCanonical(ViewAccess::MakeMessage(
        *terminal_step.message, WireNode(&encoded->items_.front().bytes, 1)));
  }
  return encoded;
}

absl::Status EncodedValue::AddMessage(const MessageLayout& type,
                                      const EditValue& operand) {
  Builder builder((Type(type)));
  if (const auto* typed = std::get_if<Typed>(&operand.content)) {
    ABSL_ASSIGN_OR_RETURN(
        const Message message,
        ParseMessageValue(builder.type(), typed->text, redact_));
    return AddProto(type, &message.proto());
  }
  ABSL_ASSIGN_OR_RETURN(const Message message,
                        std::get<Value>(operand.content).As<Message>());
  ABSL_RETURN_IF_ERROR(builder.MergeFrom(message));
  return AddProto(type, &builder.proto());
}

absl::Status EncodedValue::AddField(const FieldInfo& field,
                                    absl::Span<const EditValue> operands,
                                    bool as_elements) {
  // A Builder validates the operands, which are then read from its message.
  Builder builder((Type(*field.parent)));
  if (redact_) MessageAccess::MarkRedacted(builder);
  for (const EditValue& operand : operands) {
    ABSL_ASSIGN_OR_RETURN(
        Value value, ResolveOperand(field, operand,
                                    field.repeated && !as_elements, redact_));
    ABSL_RETURN_IF_ERROR(
        as_elements
            ? builder.AddRepeatedField(field.descriptor, std::move(value))
            : builder.SetField(field.descriptor, std::move(value)));
  }
  absl::Status status;
  const auto add_item = [&](const FieldValue<ProtoNode>& item) {
    status = AddItem(field.value_field(), item);
    return status.ok();
  };
  if (field.is_map) {
    ReflectionSource::VisitEntries(
        &builder.proto(), field,
        [&](const Scalar& key, const FieldValue<ProtoNode>& item) {
          keys_.push_back(CopyScalar(key));
          return add_item(item);
        });
  } else if (field.repeated) {
    ReflectionSource::VisitElements(&builder.proto(), field, add_item);
  } else {
    ReflectionSource::VisitSingular(&builder.proto(), field, add_item);
    if (items_.empty()) items_.emplace_back();  // Implicit-presence zero.
  }
  return status;
}

absl::Status EncodedValue::AddUnknownField(const FieldInfo& field,
                                           const EditValue& operand) {
  if (field.is_message()) {
    return absl::InvalidArgumentError(
        "an unknown message is written as bytes, as in #5:bytes");
  }
  ABSL_ASSIGN_OR_RETURN(
      const Type wrapper,
      Schema::WellKnown().FindType(
          absl::StrCat("google.protobuf.", GetWrapperTypeName(field.type))));
  const auto* typed = std::get_if<Typed>(&operand.content);
  ABSL_ASSIGN_OR_RETURN(
      const Value value,
      typed != nullptr
          ? ParseScalarValue(field.type, typed->text, typed->bytes, redact_)
          : std::get<Value>(operand.content));
  const bool is_list = value.kind() == Value::Kind::kList && field.repeated;
  for (const Value& element :
       is_list ? value.list() : absl::MakeConstSpan(&value, 1)) {
    EncodedValue encoded_element(redact_);
    ABSL_RETURN_IF_ERROR(encoded_element.AddField(wrapper.layout().fields()[0],
                                                  {EditValue(element)}, false));
    items_.push_back(CopyScalar(encoded_element.items_.front()));
  }
  return absl::OkStatus();
}

absl::Status EncodedValue::AddItem(const FieldInfo& field,
                                   const FieldValue<ProtoNode>& item) {
  if (field.is_message()) return AddProto(field.message(), item.message);
  items_.push_back(CopyScalar(item.scalar));
  return absl::OkStatus();
}

absl::Status EncodedValue::AddProto(const MessageLayout& type,
                                    ProtoNode message) {
  ABSL_ASSIGN_OR_RETURN(
      const Message copy,
      Message::CopyOf(ViewAccess::MakeMessage(type, message)));
  if (missing_field_path_.empty() && !copy.IsInitialized()) {
    missing_field_path_ = copy.FindInitializationErrors().front();
  }
  ABSL_ASSIGN_OR_RETURN(storage_.emplace_back(),
                        copy.Serialize({.deterministic = true}));
  items_.push_back({.bytes = storage_.back()});
  return absl::OkStatus();
}

Scalar EncodedValue::CopyScalar(const Scalar& scalar) {
  if (scalar.bytes.empty()) return {scalar.bits};
  return {.bytes = storage_.emplace_back(scalar.bytes)};
}

}  // namespace dynmsg::internal
