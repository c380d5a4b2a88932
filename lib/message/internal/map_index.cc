#include "dynmsg/message/internal/map_index.h"

#include <cstddef>

#include "absl/container/flat_hash_map.h"
#include "dynmsg/message/internal/adopt_proto.h"
#include "dynmsg/message/internal/private_access.h"
#include "dynmsg/message/internal/reflection_util.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {
namespace {

bool AddMissingMapValue(const FieldInfo& map, Proto& entry) {
  const FieldInfo& value = map.map_value();
  if (!value.is_message()) return false;
  const Reflection& reflection = *entry.GetReflection();
  if (reflection.HasField(entry, value.descriptor)) return false;
  reflection.MutableMessage(&entry, value.descriptor);
  return true;
}

}  // namespace

Scalar GetEntryKey(const FieldInfo& map, const Proto& entry) {
  Scalar key;
  // A key is never a Cord, so its bytes outlive the visit.
  VisitValue(
      entry, map.map_key(), kSingular,
      [&key](const ProtoFieldValue& field_value) { key = field_value.scalar; });
  return key;
}

const Proto* ScanForEntry(const Proto& proto, const FieldInfo& map,
                          const Scalar& key) {
  const Reflection& reflection = *proto.GetReflection();
  for (int i = reflection.FieldSize(proto, map.descriptor); i-- > 0;) {
    const Proto& entry =
        reflection.GetRepeatedMessage(proto, map.descriptor, i);
    if (GetEntryKey(map, entry) == key) return &entry;
  }
  return nullptr;
}

const Proto* FindInIndex(const MapIndex& index, const Scalar& key) {
  const auto found = index.find(key);
  return found == index.end() ? nullptr : found->second;
}

MapIndex BuildMapIndex(const Proto& proto, const FieldInfo& map) {
  MapIndex index;
  index.reserve(static_cast<size_t>(
      proto.GetReflection()->FieldSize(proto, map.descriptor)));
  VisitValues(proto, map, [&](const ProtoFieldValue& entry) {
    index.emplace(GetEntryKey(map, *entry.message), entry.message);
  });
  return index;
}

void ResolveDuplicateKeysInMap(Proto& proto, const FieldInfo& map) {
  const Reflection& reflection = *proto.GetReflection();
  const int size = reflection.FieldSize(proto, map.descriptor);
  if (size < 2) return;
  // Entries overridden by a duplicate key are swapped to the end.
  absl::flat_hash_map<Scalar, int, MapKeyHash> index_by_key;
  index_by_key.reserve(static_cast<size_t>(size));
  for (int i = 0; i < size; ++i) {
    const Scalar key = GetEntryKey(
        map, reflection.GetRepeatedMessage(proto, map.descriptor, i));
    const int target_index =
        index_by_key.try_emplace(key, static_cast<int>(index_by_key.size()))
            .first->second;
    if (target_index != i) {
      reflection.SwapElements(&proto, map.descriptor, target_index, i);
    }
  }
  for (int i = static_cast<int>(index_by_key.size()); i < size; ++i) {
    reflection.RemoveLast(&proto, map.descriptor);
  }
}

bool ResolveDuplicateKeys(const MessageLayout& layout, Proto& proto) {
  for (const FieldInfo& field : layout.fields()) {
    if (field.is_map) ResolveDuplicateKeysInMap(proto, field);
  }
  bool added_value = false;
  VisitChildren(layout, proto, [&](const FieldInfo& field, const Proto& child) {
    // A child that is present belongs to `proto`, which is not const.
    auto& mutable_child = const_cast<Proto&>(child);
    if (field.is_map) added_value |= AddMissingMapValue(field, mutable_child);
    added_value |= ResolveDuplicateKeys(field.message(), mutable_child);
    return true;
  });
  return added_value;
}

}  // namespace dynmsg::internal
