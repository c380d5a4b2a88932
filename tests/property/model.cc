#include "tests/property/model.h"

#include <bit>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"
#include "google/protobuf/unknown_field_set.h"
#include "tests/property/model_schema.h"
#include "tests/property/reference_wire.h"

namespace dynmsg::test {
namespace {

using google::protobuf::FieldDescriptor;
using ProtoMessage = google::protobuf::Message;

ModelValue ParseEmbeddedMessage(const ModelType& type,
                                absl::string_view bytes) {
  ModelValue message = ParseModelMessage(type, bytes);
  message.bytes = bytes;
  return message;
}

ModelValue ReadMessage(const ModelType& type, const ProtoMessage& proto);

// Reads element `index` of a list, or for -1 a singular field or its default.
ModelValue ReadValue(const ModelField& field, const ProtoMessage& proto,
                     int index) {
  using google::protobuf::Reflection;
  const Reflection& reflection = *proto.GetReflection();
  const FieldDescriptor* descriptor = field.descriptor;
  const auto get = [&](auto get_singular, auto get_repeated) {
    return index < 0 ? (reflection.*get_singular)(proto, descriptor)
                     : (reflection.*get_repeated)(proto, descriptor, index);
  };
  const auto from_signed = [](int64_t number) {
    return ModelValue{static_cast<uint64_t>(number)};
  };
  switch (descriptor->cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
      return from_signed(
          get(&Reflection::GetInt32, &Reflection::GetRepeatedInt32));
    case FieldDescriptor::CPPTYPE_INT64:
      return from_signed(
          get(&Reflection::GetInt64, &Reflection::GetRepeatedInt64));
    case FieldDescriptor::CPPTYPE_ENUM:
      return from_signed(
          get(&Reflection::GetEnumValue, &Reflection::GetRepeatedEnumValue));
    case FieldDescriptor::CPPTYPE_UINT32:
      return {get(&Reflection::GetUInt32, &Reflection::GetRepeatedUInt32)};
    case FieldDescriptor::CPPTYPE_UINT64:
      return {get(&Reflection::GetUInt64, &Reflection::GetRepeatedUInt64)};
    case FieldDescriptor::CPPTYPE_BOOL:
      return {get(&Reflection::GetBool, &Reflection::GetRepeatedBool) ? 1U
                                                                      : 0U};
    case FieldDescriptor::CPPTYPE_FLOAT:
      return {std::bit_cast<uint32_t>(
          get(&Reflection::GetFloat, &Reflection::GetRepeatedFloat))};
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return {std::bit_cast<uint64_t>(
          get(&Reflection::GetDouble, &Reflection::GetRepeatedDouble))};
    case FieldDescriptor::CPPTYPE_STRING: {
      std::string bytes =
          get(&Reflection::GetString, &Reflection::GetRepeatedString);
      const ModelType* embedded = FindContainedType(field);
      return embedded != nullptr ? ParseEmbeddedMessage(*embedded, bytes)
                                 : ModelValue{0, std::move(bytes)};
    }
    default:
      return ReadMessage(
          field.message(),
          index < 0 ? reflection.GetMessage(proto, descriptor)
                    : reflection.GetRepeatedMessage(proto, descriptor, index));
  }
}

// The last entry of each key, by ascending key.
std::vector<ModelValue> ReadEntries(const ModelField& map,
                                    const ProtoMessage& proto) {
  const google::protobuf::Reflection& reflection = *proto.GetReflection();
  std::map<std::tuple<int64_t, uint64_t, std::string>, ModelValue> by_key;
  for (int i = 0; i < reflection.FieldSize(proto, map.descriptor); ++i) {
    const ProtoMessage& entry =
        reflection.GetRepeatedMessage(proto, map.descriptor, i);
    const ModelValue key = ReadValue(map.map_key(), entry, -1);
    const int64_t signed_key =
        IsSignedType(map.map_key().type) ? key.scalar().as_signed() : 0;
    by_key[{signed_key, key.bits, key.bytes}] = {
        .type = &map.message(),
        .fields = {{1, {key}}, {2, {ReadValue(map.map_value(), entry, -1)}}}};
  }
  std::vector<ModelValue> entries;
  entries.reserve(by_key.size());
  for (auto& [key, entry] : by_key) entries.push_back(std::move(entry));
  return entries;
}

std::vector<ModelValue> ReadField(const ModelField& field,
                                  const ProtoMessage& proto) {
  if (field.is_map) return ReadEntries(field, proto);
  if (!field.repeated) return {ReadValue(field, proto, -1)};
  const int size = proto.GetReflection()->FieldSize(proto, field.descriptor);
  std::vector<ModelValue> values;
  values.reserve(static_cast<size_t>(size));
  for (int i = 0; i < size; ++i) values.push_back(ReadValue(field, proto, i));
  return values;
}

void ReadUnknownFields(const ProtoMessage& proto, ModelValue& message) {
  std::string bytes;
  if (!proto.GetReflection()->GetUnknownFields(proto).SerializeToString(
          &bytes)) {
    throw std::runtime_error("cannot serialize the unknown fields");
  }
  for (const WireRecord& record : SplitRecords(*message.type, bytes)) {
    const auto number =
        static_cast<uint32_t>(WireFormatLite::GetTagFieldNumber(record.tag));
    if (number == kUnknownInt) {
      message.fields[number].push_back({record.varint});
    } else if (number == kUnknownString) {
      message.fields[number].push_back({0, std::string(record.payload)});
    } else {
      message.other_unknown.emplace(record.tag, record.bytes);
    }
  }
}

ModelValue ReadMessage(const ModelType& type, const ProtoMessage& proto) {
  ModelValue message = {.type = &type};
  std::vector<const FieldDescriptor*> present;
  proto.GetReflection()->ListFields(proto, &present);
  for (const FieldDescriptor* descriptor : present) {
    const auto number = static_cast<uint32_t>(descriptor->number());
    message.fields[number] = ReadField(*type.FindField(number), proto);
  }
  ReadUnknownFields(proto, message);
  if (!type.is_any() || message.GetValues(1).empty()) return message;
  if (const auto* payload = type.FindPayloadType(message.fields[1][0].bytes)) {
    message.fields[2].resize(1);
    message.fields[2][0] =
        ParseEmbeddedMessage(*payload, message.fields[2][0].bytes);
  }
  return message;
}

void EncodeValue(const ModelField& field, const ModelValue& value,
                 std::string& out) {
  const std::string bytes =
      value.type != nullptr ? SerializeModelMessage(value) : value.bytes;
  if (!field.repeated && !field.has_presence && value.bits == 0 &&
      bytes.empty()) {
    return;
  }
  if (!field.in_message_set) {
    out +=
        EncodeRecord(field.tag, GetWireNumber(field.type, value.bits), bytes);
    return;
  }
  out += EncodeRecord(
      WireFormatLite::kMessageSetItemStartTag, 0,
      EncodeRecord(WireFormatLite::kMessageSetTypeIdTag, field.number, "") +
          EncodeRecord(WireFormatLite::kMessageSetMessageTag, 0, bytes));
}

std::string FormatKey(FieldType type, const ModelValue& key) {
  if (type == FieldType::TYPE_STRING) {
    return absl::StrCat(
        "\"",
        absl::StrReplaceAll(key.bytes,
                            {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}}),
        "\"");
  }
  if (type == FieldType::TYPE_BOOL) return key.bits != 0 ? "true" : "false";
  return IsSignedType(type) ? absl::StrCat(key.scalar().as_signed())
                            : absl::StrCat(key.bits);
}

}  // namespace

bool IsSignedType(FieldType type) {
  const auto cpp_type = FieldDescriptor::TypeToCppType(type);
  return cpp_type == FieldDescriptor::CPPTYPE_INT32 ||
         cpp_type == FieldDescriptor::CPPTYPE_INT64 ||
         cpp_type == FieldDescriptor::CPPTYPE_ENUM;
}

const std::vector<ModelValue>& ModelValue::GetValues(uint32_t number) const {
  static const absl::NoDestructor<std::vector<ModelValue>> kNone;
  const auto match = fields.find(number);
  return match != fields.end() ? match->second : *kNone;
}

std::vector<const ModelField*> ListFields(const ModelType& type) {
  std::vector<const ModelField*> fields;
  for (const ModelField& field : type.fields()) fields.push_back(&field);

  return fields;
}

const ModelField& FindRecordField(const ModelType& type, uint32_t number) {
  static const ModelField kInt(kUnknownInt, FieldType::TYPE_INT64);
  static const ModelField kString(kUnknownString, FieldType::TYPE_STRING);
  if (number == kUnknownInt) return kInt;
  return number == kUnknownString ? kString : *type.FindField(number);
}

const ModelField& GetValueField(const ModelField& field) {
  return *(field.is_map ? &field.map_value() : &field);
}

const ModelType& GetMessageType(const ModelType& any_type, size_t index) {
  return *any_type.FindPayloadType(absl::StrCat("x/p.M", index));
}

const ModelType* FindContainedType(const ModelField& field) {
  if (field.is_message()) return &field.message();
  const bool is_blob =
      field.type == FieldType::TYPE_BYTES &&
      (absl::StartsWith(field.descriptor->name(), "blob") ||
       absl::StartsWith(field.parent->descriptor().name(), "Blob"));
  return is_blob ? &GetMessageType(*field.parent, 1) : nullptr;
}

ModelValue GetDefaultValue(const ModelField& field) {
  if (field.descriptor == nullptr || field.repeated || field.is_message()) {
    return {.type = FindContainedType(field)};
  }
  return ReadValue(field, *field.parent->schema().NewMessage(*field.parent),
                   -1);
}

ModelValue ParseModelMessage(const ModelType& type, absl::string_view bytes) {
  const std::unique_ptr<ProtoMessage> proto = type.schema().NewMessage(type);
  if (!proto->ParsePartialFromString(bytes)) {
    throw std::runtime_error(absl::StrCat("libprotobuf cannot parse ",
                                          absl::BytesToHexString(bytes)));
  }
  return ReadMessage(type, *proto);
}

std::string SerializeModelMessage(const ModelValue& message) {
  std::string out;
  for (const auto& [number, values] : message.fields) {
    for (const ModelValue& value : values) {
      if (!value.erased) {
        EncodeValue(FindRecordField(*message.type, number), value, out);
      }
    }
  }
  for (const auto& [tag, record] : message.other_unknown) out += record;
  return out;
}

std::string ComputeFingerprint(const ModelValue& value) {
  return value.type != nullptr ? SerializeModelMessage(value)
                               : absl::StrCat(value.bits, " ", value.bytes);
}

std::string FormatModelMessage(const ModelValue& message,
                               const std::string& path) {
  std::string lines;
  for (const auto& [number, values] : message.fields) {
    for (size_t i = 0; i < values.size(); ++i) {
      const ModelValue& value = values[i];
      const std::string inner = absl::StrCat(path, ".", number, "[", i, "]");
      absl::StrAppend(
          &lines, inner,
          value.type != nullptr
              ? "\n" + FormatModelMessage(value, inner)
              : " = " + absl::CEscape(ComputeFingerprint(value)) + "\n");
    }
  }
  for (const auto& [tag, record] : message.other_unknown) {
    absl::StrAppend(&lines, path, " has ", absl::CEscape(record), "\n");
  }
  return lines;
}

ConcreteStep MakeConcreteStep(const ModelField& field,
                              const std::vector<ModelValue>& values,
                              size_t index) {
  if (field.is_map) {
    return {.field = &field, .key = values[index].GetValues(1)[0]};
  }
  return field.repeated ? ConcreteStep{&field, index} : ConcreteStep{&field};
}

std::string AppendPathStep(absl::string_view path,
                           const ConcreteStep& concrete_step) {
  std::string text = absl::StrCat(path, path.empty() ? "" : ".");
  if (concrete_step.field == nullptr) {
    return absl::StrCat(text, "(",
                        concrete_step.payload->descriptor().full_name(), ")");
  }
  const auto* const field = concrete_step.field->descriptor;
  if (field == nullptr) {
    text += concrete_step.field->number == kUnknownInt ? "#900:int64"
                                                       : "#901:string";
  } else if (field->is_extension()) {
    absl::StrAppend(&text, "(", field->full_name(), ")");
  } else {
    text += field->name();
  }
  if (concrete_step.index.has_value()) {
    absl::StrAppend(&text, "[", *concrete_step.index, "]");
  }
  if (concrete_step.key.has_value()) {
    absl::StrAppend(
        &text, "[",
        FormatKey(concrete_step.field->map_key().type, *concrete_step.key),
        "]");
  }
  return text;
}

std::string FormatConcretePath(const std::vector<ConcreteStep>& concrete_path) {
  std::string text;
  for (const ConcreteStep& concrete_step : concrete_path) {
    text = AppendPathStep(text, concrete_step);
  }
  return text;
}

bool IsWithin(absl::string_view path, absl::string_view outer) {
  return outer.empty() || (absl::ConsumePrefix(&path, outer) &&
                           (path.empty() || path[0] == '.' || path[0] == '['));
}

}  // namespace dynmsg::test
