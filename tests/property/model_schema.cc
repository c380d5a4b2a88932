#include "tests/property/model_schema.h"

#include <cstdint>
#include <memory>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/string_view.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/descriptor.pb.h"
#include "google/protobuf/message.h"

namespace dynmsg::test {

ModelField::ModelField(uint32_t field_number, FieldType field_type)
    : number(field_number),
      type(field_type),
      tag(WireFormatLite::MakeTag(
          static_cast<int>(number),
          WireFormatLite::WireTypeForFieldType(
              static_cast<WireFormatLite::FieldType>(type)))),
      packed_tag(tag) {}

ModelField::ModelField(const google::protobuf::FieldDescriptor& field,
                       const ModelType& containing_type)
    : ModelField(static_cast<uint32_t>(field.number()), field.type()) {
  if (field.is_packable()) {
    packed_tag = WireFormatLite::MakeTag(
        field.number(), WireFormatLite::WIRETYPE_LENGTH_DELIMITED);
  }
  repeated = field.is_repeated();
  has_presence = field.has_presence();
  is_map = field.is_map();
  in_message_set = containing_type.is_message_set();
  if (const auto* real_oneof = field.real_containing_oneof()) {
    oneof = real_oneof->index();
  }
  if (field.enum_type() != nullptr && field.enum_type()->is_closed()) {
    closed_enum = field.enum_type();
  }
  descriptor = &field;
  parent = &containing_type;
}

const ModelType& ModelField::message() const {
  return parent->schema().GetType(*descriptor->message_type());
}

const ModelField& ModelField::map_key() const { return message().fields()[0]; }

const ModelField& ModelField::map_value() const {
  return message().fields()[1];
}

ModelType::ModelType(const google::protobuf::Descriptor& descriptor,
                     ModelSchema& schema)
    : descriptor_(descriptor), schema_(schema) {
  std::vector<const google::protobuf::FieldDescriptor*> declared;
  schema.pool().FindAllExtensions(&descriptor, &declared);
  for (int i = 0; i < descriptor.field_count(); ++i) {
    declared.push_back(descriptor.field(i));
  }
  absl::c_sort(declared, [](const auto* a, const auto* b) {
    return a->number() < b->number();
  });
  for (const auto* field : declared) fields_.emplace_back(*field, *this);
}

bool ModelType::is_message_set() const {
  return descriptor_.options().message_set_wire_format();
}

const ModelField* ModelType::FindField(uint32_t number) const {
  const auto match = absl::c_find_if(
      fields_, [&](const ModelField& field) { return field.number == number; });
  return match != fields_.end() ? &*match : nullptr;
}

const ModelType* ModelType::FindPayloadType(absl::string_view type_url) const {
  const auto* type = schema_.pool().FindMessageTypeByName(
      type_url.substr(type_url.rfind('/') + 1));
  return type != nullptr ? &schema_.GetType(*type) : nullptr;
}

const ModelType& ModelSchema::GetType(
    const google::protobuf::Descriptor& descriptor) {
  return types_.try_emplace(&descriptor, descriptor, *this).first->second;
}

std::unique_ptr<google::protobuf::Message> ModelSchema::NewMessage(
    const ModelType& type) {
  return std::unique_ptr<google::protobuf::Message>(
      factory_.GetPrototype(&type.descriptor())->New());
}

}  // namespace dynmsg::test
