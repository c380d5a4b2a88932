// BuilderNode's edits, which keep its children and map indexes consistent.

#include <cstdint>
#include <string>

#include "absl/functional/function_ref.h"
#include "dynmsg/message/internal/builder_node.h"
#include "dynmsg/message/internal/map_index.h"
#include "dynmsg/message/internal/private_access.h"
#include "dynmsg/message/internal/reflection_util.h"
#include "dynmsg/message/value.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {
namespace {

void WriteScalarCopy(Proto& proto, const FieldInfo& field, int index,
                     const Scalar& scalar) {
  std::string text(scalar.bytes);
  WriteScalar(*proto.GetReflection(), proto, field, index, scalar.bits, text);
}

ProtoFieldValue MakeProtoFieldValue(const Value& value) {
  const Message* message = value.message();
  return {ValueAccess::scalar(value),
          message == nullptr ? nullptr : &message->proto()};
}

}  // namespace

void BuilderNode::StoreValue(const FieldInfo& field, int index, Value& value) {
  if (field.is_message()) {
    return StoreValue(field, index, MakeProtoFieldValue(value));
  }
  ClearOtherOneofMembers(field);
  WriteScalar(reflection_, GetMutableProto(), field, index,
              ValueAccess::scalar(value).bits, ValueAccess::text(value));
}

void BuilderNode::StoreValue(const FieldInfo& field, int index,
                             const ProtoFieldValue& field_value) {
  ClearOtherOneofMembers(field);
  if (field.is_message()) {
    ReplaceSubmessage(field, index).MergeFrom(*field_value.message);
  } else {
    WriteScalarCopy(GetMutableProto(), field, index, field_value.scalar);
  }
}

Proto& BuilderNode::ReplaceSubmessage(const FieldInfo& field, int index) {
  const auto* descriptor = field.descriptor;
  if (index == kAppend) {
    return *reflection_.AddMessage(&GetMutableProto(), descriptor);
  }
  if (index == kSingular) {
    UnlinkSingularChild(GetMutableProto(), field);
    Proto& child = *reflection_.MutableMessage(&proto_, descriptor);
    child.Clear();
    return child;
  }
  // Only the last element can be released.
  const int last = reflection_.FieldSize(proto_, descriptor) - 1;
  reflection_.SwapElements(&GetMutableProto(), descriptor, index, last);
  RemoveLast(field);
  Proto& child = *reflection_.AddMessage(&proto_, descriptor);
  reflection_.SwapElements(&proto_, descriptor, index, last);
  return child;
}

void BuilderNode::UnlinkSingularChild(Proto& owner, const FieldInfo& field) {
  if (children_.empty() || !field.is_message()) return;
  const Reflection& reflection = *owner.GetReflection();
  if (UnlinkChild(reflection.GetMessage(owner, field.descriptor))) {
    reflection.UnsafeArenaReleaseMessage(&owner, field.descriptor);
  }
}

void BuilderNode::RemoveLast(const FieldInfo& field) {
  const auto* descriptor = field.descriptor;
  if (field.is_message()) {
    Proto& last = *reflection_.MutableRepeatedMessage(
        &proto_, descriptor, reflection_.FieldSize(proto_, descriptor) - 1);
    if (field.is_map) {
      const auto index = map_indexes_.find(&field);
      if (index != map_indexes_.end()) {
        index->second.erase(GetEntryKey(field, last));
      }
      UnlinkSingularChild(last, field.map_value());
    } else if (UnlinkChild(last)) {
      reflection_.UnsafeArenaReleaseLast(&proto_, descriptor);
      return;
    }
  }
  reflection_.RemoveLast(&proto_, descriptor);
}

void BuilderNode::UnlinkChildren(const FieldInfo& field) {
  if (!field.repeated) return UnlinkSingularChild(proto_, field);
  map_indexes_.erase(&field);
  for (int size = reflection_.FieldSize(proto_, field.descriptor);
       size > 0 && !children_.empty(); --size) {
    RemoveLast(field);
  }
}

void BuilderNode::ClearOtherOneofMembers(const FieldInfo& field) {
  if (field.oneof < 0) return;
  const auto* active_member = reflection_.GetOneofFieldDescriptor(
      proto_, field.descriptor->containing_oneof());
  if (active_member != nullptr && active_member != field.descriptor) {
    ClearField(
        *layout_.FindField(static_cast<uint32_t>(active_member->number())));
  }
}

void BuilderNode::Clear() {
  if (!children_.empty()) {
    VisitFields(layout_, proto_,
                [this](const FieldInfo& field) { ClearField(field); });
  }
  map_indexes_.clear();
  GetMutableProto().Clear();
}

void BuilderNode::MoveLastElements(const FieldInfo& field, int count,
                                   int index) {
  const int size = reflection_.FieldSize(proto_, field.descriptor);
  if (count == 0) return;
  // A rotation by block swaps, which takes fewer swaps than there are elements.
  int tail = size - count;
  for (int front = index, next = tail; front != next;) {
    reflection_.SwapElements(&proto_, field.descriptor, front++, next++);
    if (next == size) {
      next = tail;
    } else if (front == tail) {
      tail = next;
    }
  }
}

void BuilderNode::RemoveElementsIf(
    const FieldInfo& field, int first_index,
    absl::FunctionRef<bool(int index)> should_remove) {
  const int size = reflection_.FieldSize(GetMutableProto(), field.descriptor);
  int kept_count = first_index;
  for (int i = first_index; i < size; ++i) {
    if (should_remove(i)) continue;
    if (kept_count != i) {
      reflection_.SwapElements(&proto_, field.descriptor, kept_count, i);
    }
    ++kept_count;
  }
  for (int i = kept_count; i < size; ++i) RemoveLast(field);
}

const Proto* BuilderNode::FindMapEntry(const FieldInfo& map,
                                       const Scalar& key) {
  auto index = map_indexes_.find(&map);
  if (index == map_indexes_.end()) {
    if (reflection_.FieldSize(proto_, map.descriptor) <= kMaxScannedEntries) {
      return ScanForEntry(proto_, map, key);
    }
    index = map_indexes_.emplace(&map, BuildMapIndex(proto_, map)).first;
  }
  return FindInIndex(index->second, key);
}

Proto& BuilderNode::FindOrAddEntry(const FieldInfo& map, const Scalar& key) {
  if (const Proto* entry = FindMapEntry(map, key)) {
    // Marks the map dirty, as in MarkAncestorMapsDirty. The const_cast is safe:
    // `entry` belongs to this node's mutable message.
    static_cast<void>(reflection_.MutableRepeatedMessage(&GetMutableProto(),
                                                         map.descriptor, 0));
    return const_cast<Proto&>(*entry);
  }
  Proto& entry = *reflection_.AddMessage(&GetMutableProto(), map.descriptor);
  WriteScalarCopy(entry, map.map_key(), kSingular, key);
  const auto index = map_indexes_.find(&map);
  if (index != map_indexes_.end()) {
    index->second.emplace(GetEntryKey(map, entry), &entry);
  }
  return entry;
}

void BuilderNode::StoreInEntry(const FieldInfo& map, Proto& entry,
                               const ProtoFieldValue& value) {
  const FieldInfo& field = map.map_value();
  if (!field.is_message()) {
    return WriteScalarCopy(entry, field, kSingular, value.scalar);
  }
  UnlinkSingularChild(entry, field);
  Proto& child =
      *entry.GetReflection()->MutableMessage(&entry, field.descriptor);
  child.Clear();
  child.MergeFrom(*value.message);
}

void BuilderNode::PutMapValue(const FieldInfo& map, const Scalar& key,
                              const Value& value) {
  StoreInEntry(map, FindOrAddEntry(map, key), MakeProtoFieldValue(value));
}

void BuilderNode::PutMapEntry(const FieldInfo& map, const Proto& entry) {
  VisitValue(
      entry, map.map_value(), kSingular, [&](const ProtoFieldValue& value) {
        StoreInEntry(map, FindOrAddEntry(map, GetEntryKey(map, entry)), value);
      });
}

void BuilderNode::SetMapEntry(const FieldInfo& map, int index,
                              const Proto& entry) {
  const auto get_entry = [&](int i) {
    return &reflection_.GetRepeatedMessage(proto_, map.descriptor, i);
  };
  const Proto* old_entry = get_entry(index);
  PutMapEntry(map, entry);
  const Proto* new_entry = FindMapEntry(map, GetEntryKey(map, entry));
  if (new_entry == old_entry) return;
  int new_index = reflection_.FieldSize(proto_, map.descriptor) - 1;
  while (get_entry(new_index) != new_entry) --new_index;
  reflection_.SwapElements(&proto_, map.descriptor, index, new_index);
  RemoveElementsIf(map, new_index,
                   [new_index](int i) { return i == new_index; });
}

BuilderNode& BuilderNode::GetOrCreateChild(const FieldInfo& field, int index) {
  ClearOtherOneofMembers(field);
  const auto* descriptor = field.descriptor;
  if (index == kSingular) {
    return LinkChild(
        field, *reflection_.MutableMessage(&GetMutableProto(), descriptor));
  }
  return LinkChild(
      field, index == kAppend
                 ? *reflection_.AddMessage(&GetMutableProto(), descriptor)
                 : *reflection_.MutableRepeatedMessage(&GetMutableProto(),
                                                       descriptor, index));
}

BuilderNode& BuilderNode::GetOrCreateMapValueChild(const FieldInfo& map,
                                                   const Scalar& key) {
  Proto& entry = FindOrAddEntry(map, key);
  return LinkChild(map, *entry.GetReflection()->MutableMessage(
                            &entry, map.map_value().descriptor));
}

}  // namespace dynmsg::internal
