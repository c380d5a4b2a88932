// The state shared by the copies of a Schema, its types and its messages.

#ifndef DYNMSG_SCHEMA_INTERNAL_STATE_H_
#define DYNMSG_SCHEMA_INTERNAL_STATE_H_

#include <array>
#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/container/node_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/synchronization/mutex.h"
#include "dynmsg/schema/internal/catalog.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/internal/type_chains.h"
#include "dynmsg/schema/schema.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/dynamic_message.h"
#include "google/protobuf/message.h"

namespace dynmsg::internal {

// All methods are thread-safe. Descriptors passed in belong to pool().
class SchemaState : public std::enable_shared_from_this<SchemaState> {
 public:
  // Clamps `options.max_depth` to [0, kHighestMaxDepth].
  static Schema MakeSchema(std::unique_ptr<const DescriptorCatalog> catalog,
                           const SchemaOptions& options,
                           std::vector<std::string> source_paths = {});
  static const SchemaState& FromSchema(const Schema& schema) {
    return *schema.state_;
  }

  // Use MakeSchema.
  SchemaState(std::unique_ptr<const DescriptorCatalog> catalog, int max_depth,
              std::vector<std::string> source_paths);

  const DescriptorCatalog& catalog() const { return *catalog_; }
  const google::protobuf::DescriptorPool& pool() const { return pool_; }
  int max_depth() const { return max_depth_; }
  const std::vector<std::string>& source_paths() const { return source_paths_; }

  // The schema's only factory, for libprotobuf's parsers. To create a message,
  // use MessageLayout::GetPrototype, which checks the type chain limit.
  google::protobuf::MessageFactory& factory() const { return factory_; }

  const MessageLayout& GetLayout(
      const google::protobuf::Descriptor& type) const;

  // As in MessageLayout. A cache hit takes no lock.
  const MessageLayout* FindPayloadType(absl::string_view type_url) const;
  absl::StatusOr<const google::protobuf::Message*> GetPrototype(
      const google::protobuf::Descriptor& type) const;

 private:
  std::unique_ptr<const DescriptorCatalog> catalog_;
  const google::protobuf::DescriptorPool& pool_;
  int max_depth_;
  std::vector<std::string> source_paths_;
  mutable google::protobuf::DynamicMessageFactory factory_;

  mutable absl::Mutex mutex_;
  mutable absl::node_hash_map<const google::protobuf::Descriptor*,
                              MessageLayout>
      layouts_ ABSL_GUARDED_BY(mutex_);
  mutable TypeChainAnalyzer chain_analyzer_ ABSL_GUARDED_BY(mutex_);
  // Direct-mapped cache, indexed by the hash of the full name.
  mutable std::array<std::atomic<const MessageLayout*>, 256>
      payload_type_cache_{};
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_SCHEMA_INTERNAL_STATE_H_
