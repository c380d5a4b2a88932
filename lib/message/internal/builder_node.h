// The shared state of Builders: one node for each message that a builder edits,
// in a tree that mirrors the message tree.
//
// Nodes are reference counted: a node is pinned by each of its Builders and by
// each pinned child, so a child keeps its parent alive. A root is destroyed
// when unpinned. Any other unpinned node is retained by its parent only while
// it or a descendant has a map index.
//
// Message addresses are stable. When a pinned node's message is removed from
// its parent, it is released rather than cleared, and the node becomes the root
// of its own tree.
//
// Arguments are not validated: fields, indexes and values must be valid.

#ifndef DYNMSG_MESSAGE_INTERNAL_BUILDER_NODE_H_
#define DYNMSG_MESSAGE_INTERNAL_BUILDER_NODE_H_

#include <cstddef>
#include <memory>

#include "absl/base/optimization.h"
#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "dynmsg/message/internal/map_index.h"
#include "dynmsg/message/internal/private_access.h"
#include "dynmsg/message/internal/reflection_util.h"
#include "dynmsg/message/value.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {

class BuilderNode {
 public:
  // These create a root node, which the caller must pin.
  static BuilderNode& CreateOwningRoot(const MessageLayout& layout,
                                       std::unique_ptr<Proto> proto);
  static BuilderNode& CreateBorrowingRoot(const MessageLayout& layout,
                                          Proto& proto);

  void Pin();
  void Unpin();  // May destroy this node.

  const MessageLayout& layout() const { return layout_; }
  const Proto& proto() const { return proto_; }
  const Reflection& reflection() const { return reflection_; }
  int depth() const { return depth_; }

  // Whether the message is, or was, within a redacted field.
  bool is_redacted() const { return is_redacted_; }
  void MarkRedacted() { is_redacted_ = true; }
  // Whether the content came from Builder::Wrap, and so is not validated.
  bool is_external() const { return is_external_; }

  // Whether the message is empty and the node has no children or map indexes.
  bool IsEmptyAndUntracked() const;

  // Releases the message if only one builder references it; otherwise returns
  // null. After a release, the only valid call is Unpin().
  std::unique_ptr<Proto> ReleaseIfUnique();

  // Succeeds if the whole tree can grow by `bytes`, and reserves them.
  absl::Status ReserveBytes(size_t bytes) {
    return TryReserveBytes(bytes) ? absl::OkStatus()
                                  : ComputeSizeAndReserveBytes(bytes);
  }
  bool TryReserveBytes(size_t bytes) {
    if (ABSL_PREDICT_FALSE(bytes > root_->remaining_bytes_)) return false;
    root_->remaining_bytes_ -= bytes;
    return true;
  }

  void ReleaseReservedBytes(size_t bytes) { root_->remaining_bytes_ += bytes; }

  // Whether the message is inside a map value, so that each mutation must call
  // GetMutableProto().
  bool is_inside_map() const { return is_inside_map_; }

  // Returns the message, for a mutation that removes no child and modifies no
  // map.
  Proto& GetMutableProto() {
    if (ABSL_PREDICT_FALSE(is_inside_map_)) MarkAncestorMapsDirty();
    return proto_;
  }

  // Whether setting the singular `field` would remove no child with a node.
  bool CanOverwrite(const FieldInfo& field) const {
    return field.oneof < 0 || children_.empty();
  }

  // Stores a value at `index`, which may be kSingular or kAppend. Not for maps.
  void StoreValue(const FieldInfo& field, int index, Value& value);
  void StoreValue(const FieldInfo& field, int index,
                  const ProtoFieldValue& field_value);

  void ClearField(const FieldInfo& field) {
    if (field.is_message()) UnlinkChildren(field);
    reflection_.ClearField(&GetMutableProto(), field.descriptor);
  }
  // Clears the active member of `field`'s oneof, unless it is `field`.
  void ClearOtherOneofMembers(const FieldInfo& field);
  void Clear();

  // Moves the last `count` elements of a list to just before `index`.
  void MoveLastElements(const FieldInfo& field, int count, int index);

  // Removes elements of a list or map. `should_remove` is called once for each
  // index from `first_index`, while that element is still at that index.
  void RemoveElementsIf(const FieldInfo& field, int first_index,
                        absl::FunctionRef<bool(int index)> should_remove);

  const Proto* FindMapEntry(const FieldInfo& map, const Scalar& key);
  void PutMapValue(const FieldInfo& map, const Scalar& key, const Value& value);
  void PutMapEntry(const FieldInfo& map, const Proto& entry);
  void SetMapEntry(const FieldInfo& map, int index, const Proto& entry);

  // These return the node of a submessage, creating both if absent. The caller
  // must pin it. `index` may be kSingular or kAppend.
  BuilderNode& GetOrCreateChild(const FieldInfo& field, int index);
  BuilderNode& GetOrCreateMapValueChild(const FieldInfo& map,
                                        const Scalar& key);

 private:
  // The bytes that may be added to a tree before its size is first computed. It
  // is less than the margin between kMaxMessageBytes and libprotobuf's limit.
  static constexpr size_t kInitialRemainingBytes = size_t{512} << 10;

  BuilderNode(const MessageLayout& layout, Proto& proto);

  absl::Status ComputeSizeAndReserveBytes(size_t bytes);
  void MarkAncestorMapsDirty();
  void ResolveExternalMapKeys();

  BuilderNode& LinkChild(const FieldInfo& field, Proto& child);
  // Removes the node of `child` from children_. Returns true if that node is
  // pinned and has taken ownership of `child`, which the caller must then
  // release from its parent message.
  bool UnlinkChild(const Proto& child);
  void SetParent(BuilderNode* parent);

  // Unlinks the message in a singular field of `owner`, which is this node's
  // message or one of its map entries.
  void UnlinkSingularChild(Proto& owner, const FieldInfo& field);
  // Removes the nodes and the map index of `field` before it is cleared.
  void UnlinkChildren(const FieldInfo& field);
  void RemoveLast(const FieldInfo& field);
  // Returns an empty message at `index`, replacing any existing one.
  Proto& ReplaceSubmessage(const FieldInfo& field, int index);
  Proto& FindOrAddEntry(const FieldInfo& map, const Scalar& key);
  void StoreInEntry(const FieldInfo& map, Proto& entry,
                    const ProtoFieldValue& value);

  const MessageLayout& layout_;
  Proto& proto_;
  const Reflection& reflection_;
  // Set in a root whose message is on the heap.
  std::unique_ptr<Proto> owned_proto_;

  BuilderNode* parent_ = nullptr;
  BuilderNode* root_ = this;
  const FieldInfo* field_ = nullptr;  // The parent's field that holds proto_.
  int depth_ = 0;
  int pin_count_ = 0;
  bool is_inside_map_ = false;
  bool is_external_ = false;
  bool is_redacted_ = false;
  size_t remaining_bytes_ = kInitialRemainingBytes;  // Used in a root.

  absl::flat_hash_map<const Proto*, std::unique_ptr<BuilderNode>> children_;
  absl::flat_hash_map<const FieldInfo*, MapIndex> map_indexes_;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_MESSAGE_INTERNAL_BUILDER_NODE_H_
