// The storage that a Message shares with its copies and its submessages.

#ifndef DYNMSG_MESSAGE_INTERNAL_MESSAGE_STORAGE_H_
#define DYNMSG_MESSAGE_INTERNAL_MESSAGE_STORAGE_H_

#include <atomic>
#include <cstddef>
#include <memory>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_map.h"
#include "absl/synchronization/mutex.h"
#include "dynmsg/message/internal/map_index.h"
#include "dynmsg/message/internal/private_access.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/arena.h"

namespace dynmsg::internal {

// Thread-safe.
class MessageStorage {
 public:
  // `root` is owned by `owned`, `arena` or, for a default instance, `schema`.
  MessageStorage(Schema schema, const Proto& root, std::unique_ptr<Proto> owned,
                 std::unique_ptr<google::protobuf::Arena> arena)
      : schema_(std::move(schema)),
        root_(root),
        owned_proto_(std::move(owned)),
        arena_(std::move(arena)) {}

  // Returns the serialized size of `submessage`. The root's size is cached.
  size_t GetSerializedSize(const Proto& submessage) const;

  // Returns the entry with `key` in `map`, a field of `submessage`, or null. A
  // large map is indexed on its first lookup.
  const Proto* FindMapEntry(const Proto& submessage, const FieldInfo& map,
                            const Scalar& key) const;

 private:
  static constexpr size_t kUnknownSize = ~size_t{0};

  Schema schema_;  // First, so that it outlives the messages.
  const Proto& root_;
  std::unique_ptr<Proto> owned_proto_;
  std::unique_ptr<google::protobuf::Arena> arena_;
  mutable std::atomic<size_t> root_size_ = kUnknownSize;
  mutable absl::Mutex mutex_;
  mutable absl::flat_hash_map<std::pair<const Proto*, const FieldInfo*>,
                              MapIndex>
      map_indexes_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_MESSAGE_INTERNAL_MESSAGE_STORAGE_H_
