// Finds map entries by key. Reflection exposes a map only as a repeated field
// of entry messages, which this layer keeps in insertion order.

#ifndef DYNMSG_MESSAGE_INTERNAL_MAP_INDEX_H_
#define DYNMSG_MESSAGE_INTERNAL_MAP_INDEX_H_

#include <cstddef>

#include "absl/container/flat_hash_map.h"
#include "absl/hash/hash.h"
#include "dynmsg/message/internal/private_access.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {

// Up to this many entries, a linear scan is faster than an index.
inline constexpr int kMaxScannedEntries = 8;

struct MapKeyHash {
  size_t operator()(const Scalar& key) const {
    return key.bytes.empty() ? absl::HashOf(key.bits) : absl::HashOf(key.bytes);
  }
};

// A string key points into its entry message.
using MapIndex = absl::flat_hash_map<Scalar, const Proto*, MapKeyHash>;

// Returns the key of `entry`, valid until `entry` is modified.
Scalar GetEntryKey(const FieldInfo& map, const Proto& entry);

// These return the entry with `key`, or null.
const Proto* ScanForEntry(const Proto& proto, const FieldInfo& map,
                          const Scalar& key);
const Proto* FindInIndex(const MapIndex& index, const Scalar& key);

MapIndex BuildMapIndex(const Proto& proto, const FieldInfo& map);

// ResolveDuplicateKeys for `map` only, without recursion.
void ResolveDuplicateKeysInMap(Proto& proto, const FieldInfo& map);

}  // namespace dynmsg::internal

#endif  // DYNMSG_MESSAGE_INTERNAL_MAP_INDEX_H_
