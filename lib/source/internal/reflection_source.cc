#include "dynmsg/source/internal/reflection_source.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/source.h"
#include "dynmsg/wire/internal/record.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"
#include "google/protobuf/unknown_field_set.h"

namespace dynmsg::internal {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Reflection;
using google::protobuf::UnknownField;
using Node = ReflectionSource::Node;

constexpr int kSingularIndex = -1;

// Reads a singular field, or the element at `index`. The bytes of a Cord are
// copied to `scratch`.
FieldValue<Node> ReadReflectedValue(Node node, const FieldInfo& info, int index,
                                    Reflection::ScratchSpace& scratch) {
  const Reflection& reflection = *node->GetReflection();
  const FieldDescriptor* field = info.descriptor;
  const auto get = [&](auto singular, auto repeated) {
    return index == kSingularIndex
               ? (reflection.*singular)(*node, field)
               : (reflection.*repeated)(*node, field, index);
  };
  using R = Reflection;
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
      return {MakeSignedScalar(get(&R::GetInt32, &R::GetRepeatedInt32))};
    case FieldDescriptor::CPPTYPE_INT64:
      return {MakeSignedScalar(get(&R::GetInt64, &R::GetRepeatedInt64))};
    case FieldDescriptor::CPPTYPE_ENUM:
      return {
          MakeSignedScalar(get(&R::GetEnumValue, &R::GetRepeatedEnumValue))};
    case FieldDescriptor::CPPTYPE_UINT32:
      return {{get(&R::GetUInt32, &R::GetRepeatedUInt32)}};
    case FieldDescriptor::CPPTYPE_UINT64:
      return {{get(&R::GetUInt64, &R::GetRepeatedUInt64)}};
    case FieldDescriptor::CPPTYPE_BOOL:
      return {{get(&R::GetBool, &R::GetRepeatedBool) ? 1U : 0U}};
    case FieldDescriptor::CPPTYPE_FLOAT:
      return {MakeFloatScalar(get(&R::GetFloat, &R::GetRepeatedFloat))};
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return {MakeDoubleScalar(get(&R::GetDouble, &R::GetRepeatedDouble))};
    case FieldDescriptor::CPPTYPE_STRING:
      return {{.bytes = index == kSingularIndex
                            ? reflection.GetStringView(*node, field, scratch)
                            : reflection.GetRepeatedStringView(
                                  *node, field, index, scratch)}};
    case FieldDescriptor::CPPTYPE_MESSAGE:
      break;
  }
  return {.message = index == kSingularIndex
                         ? &reflection.GetMessage(*node, field)
                         : &reflection.GetRepeatedMessage(*node, field, index)};
}

bool VisitReflectedValue(Node node, const FieldInfo& field, int index,
                         ReflectionSource::OnValue on_value) {
  Reflection::ScratchSpace scratch;
  return on_value(ReadReflectedValue(node, field, index, scratch));
}

int GetFieldSize(Node node, const FieldInfo& field) {
  return node->GetReflection()->FieldSize(*node, field.descriptor);
}

struct ReflectedMapEntry {
  Scalar key;
  Node message;
  int index;
};

ReflectedMapEntry GetMapEntry(Node node, const FieldInfo& field, int index) {
  Reflection::ScratchSpace unused;  // A key is never a Cord.
  const Node entry = &node->GetReflection()->GetRepeatedMessage(
      *node, field.descriptor, index);
  return {
      ReadReflectedValue(entry, field.map_key(), kSingularIndex, unused).scalar,
      entry, index};
}

// A caller's own DynamicMessage may hold a key twice; the last entry is used.
absl::InlinedVector<ReflectedMapEntry, 8> ListSortedEntries(
    Node node, const FieldInfo& field) {
  absl::InlinedVector<ReflectedMapEntry, 8> entries(GetFieldSize(node, field));
  for (size_t i = 0; i < entries.size(); ++i) {
    entries[i] = GetMapEntry(node, field, static_cast<int>(i));
  }
  const FieldType type = field.map_key().type;
  std::sort(entries.begin(), entries.end(),
            [type](const ReflectedMapEntry& a, const ReflectedMapEntry& b) {
              const auto order = CompareKeys(type, a.key, b.key);
              return order != 0 ? order < 0 : a.index > b.index;
            });
  entries.erase(
      std::unique(entries.begin(), entries.end(),
                  [](const ReflectedMapEntry& a, const ReflectedMapEntry& b) {
                    return a.key == b.key;
                  }),
      entries.end());
  return entries;
}

// The payload of a group is stored in `scratch`.
Record MakeUnknownRecord(const UnknownField& field, std::string& scratch) {
  Record record;
  WireType type = WireType::kVarint;
  switch (field.type()) {
    case UnknownField::TYPE_VARINT:
      record.raw = field.varint();
      break;
    case UnknownField::TYPE_FIXED32:
      type = WireType::kFixed32;
      record.raw = field.fixed32();
      break;
    case UnknownField::TYPE_FIXED64:
      type = WireType::kFixed64;
      record.raw = field.fixed64();
      break;
    case UnknownField::TYPE_LENGTH_DELIMITED:
      type = WireType::kLength;
      record.payload = field.length_delimited();
      break;
    case UnknownField::TYPE_GROUP:
      type = WireType::kStartGroup;
      // Writing to a string cannot fail.
      std::ignore = field.group().SerializeToString(&scratch);
      record.payload = scratch;
      break;
  }
  record.tag = MakeTag(static_cast<uint32_t>(field.number()), type);
  return record;
}

}  // namespace

bool ReflectionSource::VisitSingular(Node node, const FieldInfo& field,
                                     OnValue on_value) {
  return !node->GetReflection()->HasField(*node, field.descriptor) ||
         VisitReflectedValue(node, field, kSingularIndex, on_value);
}

bool ReflectionSource::VisitElements(Node node, const FieldInfo& field,
                                     OnValue on_value) {
  const int size = GetFieldSize(node, field);
  for (int i = 0; i < size; ++i) {
    if (!VisitReflectedValue(node, field, i, on_value)) return false;
  }
  return true;
}

bool ReflectionSource::VisitElement(Node node, const FieldInfo& field,
                                    size_t index, OnValue on_value) {
  return VisitReflectedValue(node, field, static_cast<int>(index), on_value);
}

bool ReflectionSource::VisitEntries(
    Node node, const FieldInfo& field,
    absl::FunctionRef<bool(const Scalar&, const FieldValue<Node>&)> on_entry) {
  for (const ReflectedMapEntry& entry : ListSortedEntries(node, field)) {
    Reflection::ScratchSpace scratch;
    if (!on_entry(entry.key,
                  ReadReflectedValue(entry.message, field.map_value(),
                                     kSingularIndex, scratch))) {
      return false;
    }
  }
  return true;
}

bool ReflectionSource::VisitEntry(Node node, const FieldInfo& field,
                                  const Scalar& key, OnValue on_value) {
  for (int i = GetFieldSize(node, field); i-- > 0;) {
    const ReflectedMapEntry entry = GetMapEntry(node, field, i);
    if (entry.key == key) {
      return VisitReflectedValue(entry.message, field.map_value(),
                                 kSingularIndex, on_value);
    }
  }
  return true;
}

bool ReflectionSource::CountElements(Node node, const FieldInfo& field,
                                     size_t& count) {
  count = field.is_map ? ListSortedEntries(node, field).size()
                       : static_cast<size_t>(GetFieldSize(node, field));
  return true;
}

bool ReflectionSource::FindActiveMember(Node node, const MessageLayout& layout,
                                        int oneof, const FieldInfo*& member) {
  const FieldDescriptor* field = node->GetReflection()->GetOneofFieldDescriptor(
      *node, layout.descriptor().oneof_decl(oneof));
  member = field == nullptr
               ? nullptr
               : layout.FindField(static_cast<uint32_t>(field->number()));
  return true;
}

bool ReflectionSource::VisitFields(
    Node node, const MessageLayout& layout,
    absl::FunctionRef<bool(const FieldInfo&, Node)> on_field,
    OnRecord on_record) {
  std::vector<const FieldDescriptor*> fields;
  node->GetReflection()->ListFields(*node, &fields);
  for (const FieldDescriptor* field : fields) {
    const FieldInfo* info =
        layout.FindField(static_cast<uint32_t>(field->number()));
    if (info != nullptr && !on_field(*info, node)) return false;
  }
  return VisitUnknownFields(node, layout, on_record);
}

bool ReflectionSource::VisitUnknownFields(Node node,
                                          const MessageLayout& /*layout*/,
                                          OnRecord on_record) {
  const google::protobuf::UnknownFieldSet& unknown =
      node->GetReflection()->GetUnknownFields(*node);
  for (int i = 0; i < unknown.field_count(); ++i) {
    std::string scratch;
    if (!on_record(MakeUnknownRecord(unknown.field(i), scratch))) return false;
  }
  return true;
}

}  // namespace dynmsg::internal
