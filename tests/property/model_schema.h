// The reference model's view of a schema, derived from descriptors alone.

#ifndef DYNMSG_TESTS_PROPERTY_MODEL_SCHEMA_H_
#define DYNMSG_TESTS_PROPERTY_MODEL_SCHEMA_H_

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "absl/strings/string_view.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/dynamic_message.h"
#include "google/protobuf/message.h"
#include "google/protobuf/wire_format_lite.h"

namespace dynmsg::test {

using google::protobuf::internal::WireFormatLite;
using FieldType = google::protobuf::FieldDescriptor::Type;

class ModelSchema;
class ModelType;

// A field, an extension, or the unknown fields of one number.
struct ModelField {
  // A list of unknown fields.
  ModelField(uint32_t field_number, FieldType field_type);
  ModelField(const google::protobuf::FieldDescriptor& field,
             const ModelType& containing_type);

  bool is_message() const {
    return type == FieldType::TYPE_MESSAGE || type == FieldType::TYPE_GROUP;
  }
  bool is_string_or_bytes() const {
    return type == FieldType::TYPE_STRING || type == FieldType::TYPE_BYTES;
  }
  WireFormatLite::WireType wire_type() const {
    return WireFormatLite::GetTagWireType(tag);
  }
  // For a map, the type of its entries.
  const ModelType& message() const;
  const ModelField& map_key() const;
  const ModelField& map_value() const;

  uint32_t number;
  FieldType type;
  uint32_t tag;
  uint32_t packed_tag;  // Equal to `tag` unless the field is packable.
  bool repeated = true;
  bool has_presence = true;
  bool is_map = false;
  bool in_message_set = false;
  int oneof = -1;  // The index of its real oneof.
  const google::protobuf::EnumDescriptor* closed_enum = nullptr;
  const google::protobuf::FieldDescriptor* descriptor = nullptr;
  const ModelType* parent = nullptr;
};

class ModelType {
 public:
  ModelType(const google::protobuf::Descriptor& descriptor,
            ModelSchema& schema);
  ModelType(const ModelType&) = delete;
  ModelType& operator=(const ModelType&) = delete;

  const google::protobuf::Descriptor& descriptor() const { return descriptor_; }
  ModelSchema& schema() const { return schema_; }
  bool is_any() const {
    return descriptor_.full_name() == "google.protobuf.Any";
  }
  bool is_message_set() const;
  // With the extensions, by number.
  const std::vector<ModelField>& fields() const { return fields_; }

  // These return null if the schema lacks the field or the type.
  const ModelField* FindField(uint32_t number) const;
  const ModelType* FindPayloadType(absl::string_view type_url) const;

 private:
  const google::protobuf::Descriptor& descriptor_;
  ModelSchema& schema_;
  std::vector<ModelField> fields_;
};

// Owns the types of one descriptor pool, which must outlive it.
class ModelSchema {
 public:
  explicit ModelSchema(const google::protobuf::DescriptorPool& pool)
      : pool_(pool) {}

  const google::protobuf::DescriptorPool& pool() const { return pool_; }
  const ModelType& GetType(const google::protobuf::Descriptor& descriptor);
  std::unique_ptr<google::protobuf::Message> NewMessage(const ModelType& type);

 private:
  const google::protobuf::DescriptorPool& pool_;
  google::protobuf::DynamicMessageFactory factory_;
  std::map<const google::protobuf::Descriptor*, ModelType> types_;
};

}  // namespace dynmsg::test

#endif  // DYNMSG_TESTS_PROPERTY_MODEL_SCHEMA_H_
