// BuilderNode's lifetime and parent links. The mutations are in
// builder_node_edits.cc.

#include "dynmsg/message/internal/builder_node.h"

#include <cstddef>
#include <memory>
#include <utility>

#include "absl/status/status.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/message/internal/map_index.h"
#include "dynmsg/message/internal/private_access.h"
#include "dynmsg/message/internal/reflection_util.h"
#include "dynmsg/schema/internal/layout.h"
#include "google/protobuf/message.h"

namespace dynmsg::internal {

BuilderNode::BuilderNode(const MessageLayout& layout, Proto& proto)
    : layout_(layout), proto_(proto), reflection_(*proto.GetReflection()) {}

BuilderNode& BuilderNode::CreateOwningRoot(const MessageLayout& layout,
                                           std::unique_ptr<Proto> proto) {
  auto* node = new BuilderNode(layout, *proto);
  node->owned_proto_ = std::move(proto);
  return *node;
}

BuilderNode& BuilderNode::CreateBorrowingRoot(const MessageLayout& layout,
                                              Proto& proto) {
  auto* node = new BuilderNode(layout, proto);
  node->is_external_ = true;
  node->ResolveExternalMapKeys();
  return *node;
}

void BuilderNode::Pin() {
  if (pin_count_++ == 0 && parent_ != nullptr) parent_->Pin();
}

void BuilderNode::Unpin() {
  if (--pin_count_ > 0) return;
  BuilderNode* parent = parent_;
  if (parent == nullptr) {
    delete this;
    return;
  }
  if (children_.empty() && map_indexes_.empty()) {
    parent->children_.erase(&proto_);
  }
  parent->Unpin();
}

bool BuilderNode::IsEmptyAndUntracked() const {
  return children_.empty() && map_indexes_.empty() &&
         reflection_.IsEmpty(proto_);
}

std::unique_ptr<Proto> BuilderNode::ReleaseIfUnique() {
  return pin_count_ == 1 && !is_external_ ? std::move(owned_proto_) : nullptr;
}

absl::Status BuilderNode::ComputeSizeAndReserveBytes(size_t bytes) {
  const size_t size = root_->proto_.ByteSizeLong() + bytes;
  if (size > kMaxMessageBytes) return MakeMessageTooLargeError(size);
  root_->remaining_bytes_ = kMaxMessageBytes - size;
  return absl::OkStatus();
}

// libprotobuf stores a map both as a hash table and as the repeated field that
// is edited here. Each mutation must mark the hash table as stale.
void BuilderNode::MarkAncestorMapsDirty() {
  for (BuilderNode* node = this; node->is_inside_map_; node = node->parent_) {
    if (!node->field_->is_map) continue;
    BuilderNode& owner = *node->parent_;
    static_cast<void>(owner.reflection_.MutableRepeatedMessage(
        &owner.proto_, node->field_->descriptor, 0));
  }
}

void BuilderNode::ResolveExternalMapKeys() {
  // Only a DynamicMessage keeps duplicates.
  if (reflection_.GetMessageFactory() ==
      google::protobuf::MessageFactory::generated_factory()) {
    return;
  }
  for (const FieldInfo& field : layout_.fields()) {
    if (!field.is_map) continue;
    ResolveDuplicateKeysInMap(GetMutableProto(), field);
    // An index keeps the node alive, so a large map is resolved only once.
    if (reflection_.FieldSize(proto_, field.descriptor) > kMaxScannedEntries) {
      map_indexes_.emplace(&field, BuildMapIndex(proto_, field));
    }
  }
}

BuilderNode& BuilderNode::LinkChild(const FieldInfo& field, Proto& child) {
  std::unique_ptr<BuilderNode>& node = children_[&child];
  if (node == nullptr) {
    const FieldInfo& value_field = field.value_field();
    node.reset(new BuilderNode(value_field.message(), child));
    node->field_ = &field;
    node->is_external_ = is_external_;
    node->SetParent(this);
    if (is_external_) node->ResolveExternalMapKeys();
  }
  return *node;
}

bool BuilderNode::UnlinkChild(const Proto& child) {
  auto extracted = children_.extract(&child);
  if (extracted.empty() || extracted.mapped()->pin_count_ == 0) return false;
  BuilderNode& node = *extracted.mapped().release();
  if (node.proto_.GetArena() == nullptr) node.owned_proto_.reset(&node.proto_);
  node.SetParent(nullptr);
  --pin_count_;  // Stays positive: the caller has also pinned this node.
  return true;
}

void BuilderNode::SetParent(BuilderNode* parent) {
  parent_ = parent;
  root_ = this;
  depth_ = 0;
  is_inside_map_ = false;
  if (parent != nullptr) {
    root_ = parent->root_;
    depth_ = parent->depth_ + GetValueNestingLevels(*field_);
    is_inside_map_ = parent->is_inside_map_ || field_->is_map;
    is_redacted_ = parent->is_redacted_ || field_->is_redacted;
  }
  for (const auto& [proto, child] : children_) child->SetParent(this);
}

}  // namespace dynmsg::internal
