#include "dynmsg/schema/internal/state.h"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/hash/hash.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/synchronization/mutex.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/schema/internal/catalog.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/schema.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"

namespace dynmsg::internal {

using google::protobuf::Descriptor;

Schema SchemaState::MakeSchema(std::unique_ptr<const DescriptorCatalog> catalog,
                               const SchemaOptions& options,
                               std::vector<std::string> source_paths) {
  return Schema(std::make_shared<SchemaState>(
      std::move(catalog), std::clamp(options.max_depth, 0, kHighestMaxDepth),
      std::move(source_paths)));
}

SchemaState::SchemaState(std::unique_ptr<const DescriptorCatalog> catalog,
                         int max_depth, std::vector<std::string> source_paths)
    : catalog_(std::move(catalog)),
      pool_(catalog_->pool()),
      max_depth_(max_depth),
      source_paths_(std::move(source_paths)) {
  // Affects only the generated pool: its prototypes are then generated
  // messages.
  factory_.SetDelegateToGeneratedFactory(true);
}

const MessageLayout& SchemaState::GetLayout(const Descriptor& type) const {
  {
    const absl::ReaderMutexLock lock(mutex_);
    const auto found = layouts_.find(&type);
    if (found != layouts_.end()) return found->second;
  }
  const absl::MutexLock lock(mutex_);
  return layouts_.try_emplace(&type, *this, type).first->second;
}

const MessageLayout* SchemaState::FindPayloadType(
    absl::string_view type_url) const {
  const size_t slash_index = type_url.rfind('/');
  if (slash_index == absl::string_view::npos) return nullptr;
  const absl::string_view name = type_url.substr(slash_index + 1);
  auto& slot =
      payload_type_cache_[absl::HashOf(name) % payload_type_cache_.size()];
  const MessageLayout* layout = slot.load(std::memory_order_acquire);
  if (layout != nullptr && layout->descriptor().full_name() == name) {
    return layout;
  }
  const Descriptor* type = pool_.FindMessageTypeByName(name);
  if (type == nullptr) return nullptr;
  layout = &GetLayout(*type);
  slot.store(layout, std::memory_order_release);
  return layout;
}

absl::StatusOr<const google::protobuf::Message*> SchemaState::GetPrototype(
    const Descriptor& type) const {
  const absl::MutexLock lock(mutex_);
  if (chain_analyzer_.ComputeMaxChainLength(type) > kMaxTypeChain) {
    return absl::ResourceExhaustedError(
        absl::StrCat("the fields of ", EscapeForError(type.full_name()),
                     " reference more nested message types than the type chain "
                     "limit of ",
                     kMaxTypeChain));
  }
  return factory_.GetPrototype(&type);
}

}  // namespace dynmsg::internal
