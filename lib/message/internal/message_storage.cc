#include "dynmsg/message/internal/message_storage.h"

#include <atomic>
#include <cstddef>

#include "absl/synchronization/mutex.h"
#include "dynmsg/message/internal/map_index.h"
#include "dynmsg/message/internal/private_access.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {

size_t MessageStorage::GetSerializedSize(const Proto& submessage) const {
  if (&submessage != &root_) return submessage.ByteSizeLong();
  size_t size = root_size_.load(std::memory_order_relaxed);
  if (size == kUnknownSize) {
    size = root_.ByteSizeLong();
    root_size_.store(size, std::memory_order_relaxed);
  }
  return size;
}

const Proto* MessageStorage::FindMapEntry(const Proto& submessage,
                                          const FieldInfo& map,
                                          const Scalar& key) const {
  if (submessage.GetReflection()->FieldSize(submessage, map.descriptor) <=
      kMaxScannedEntries) {
    return ScanForEntry(submessage, map, key);
  }
  {
    const absl::ReaderMutexLock lock(mutex_);
    const auto index = map_indexes_.find({&submessage, &map});
    if (index != map_indexes_.end()) return FindInIndex(index->second, key);
  }
  const absl::MutexLock lock(mutex_);
  MapIndex& index = map_indexes_[{&submessage, &map}];
  if (index.empty()) index = BuildMapIndex(submessage, map);
  return FindInIndex(index, key);
}

}  // namespace dynmsg::internal
