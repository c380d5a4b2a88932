// Builds a tree of plan nodes from the field paths of selected values.

#ifndef DYNMSG_EDIT_INTERNAL_PLAN_PLAN_H_
#define DYNMSG_EDIT_INTERNAL_PLAN_PLAN_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/edit/internal/plan/plan_node.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {

// Whether `plan_node` matches the last component of the path `path_node`.
bool MatchesPathNode(const PlanNode& plan_node, const FieldPathNode& path_node);

// Owns its plan nodes and every object that its methods return.
class Plan {
 public:
  explicit Plan(const MessageLayout& type) { root_.payload = &type; }
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  const PlanNode& root() const { return root_; }
  bool empty() const {
    return root_.action == PlanAction::kEnter && root_.first_child == nullptr &&
           root_.value == nullptr;
  }

  // Returns the plan node for `path_node`, adding it and its ancestors as
  // needed. See MatchState for `first_absent`.
  PlanNode& Add(const FieldPathNode* path_node,
                const FieldPathNode* first_absent = nullptr);

  // Like Add, for the bytes field that contains the payload at `path_node`.
  PlanNode& AddPayloadField(const FieldPathNode& path_node,
                            const FieldPathNode* first_absent);

  // Marks `plan_node` as a target. Finish sets its children to `children`,
  // which other plan nodes may share.
  void AttachSharedChildren(PlanNode& plan_node, PlanNode* children);

  // Call after the last modification. If `may_overlap`, sorts the plan nodes
  // and discards targets nested in other targets.
  //   InvalidArgument: the same bytes are read as two types.
  absl::Status Finish(bool may_overlap);

  // Return a PlanValue that references `item` or a copy of `bytes`,
  // respectively.
  const PlanValue& MakeValueReference(const Scalar& item);
  const PlanValue& StoreBytes(absl::string_view bytes);

  // Returns a synthetic field for the unknown fields of `parent` that have
  // `tag`, or for all of them if `tag` is 0.
  const FieldInfo& MakeUnknownField(const MessageLayout& parent, uint32_t tag);

 private:
  // The destructors of arena objects are never called.
  template <typename T, typename... Args>
  T& AllocateObject(Args&&... args) {
    return *new (arena_.allocate(sizeof(T), alignof(T)))
        T(std::forward<Args>(args)...);
  }
  absl::string_view CopyBytes(absl::string_view bytes);

  PlanNode& GetOrAddChild(PlanNode& parent, const FieldPathNode& path_node);

  // Large enough to plan a typical stream record without heap allocation.
  std::array<std::byte, 1024> first_block_;
  std::pmr::monotonic_buffer_resource arena_{first_block_.data(),
                                             first_block_.size()};
  PlanNode root_;
  std::vector<std::pair<PlanNode*, PlanNode*>> shared_children_;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_EDIT_INTERNAL_PLAN_PLAN_H_
