#include "dynmsg/edit/internal/plan/plan.h"

#include <algorithm>
#include <compare>
#include <cstdint>
#include <tuple>
#include <vector>

#include "absl/base/attributes.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/status.h"
#include "dynmsg/edit/internal/plan/plan_node.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/wire/internal/record.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {
namespace {

using Kind = FieldPathNode::Kind;

constexpr absl::string_view kTypeUrlPrefix = "type.googleapis.com/";

// Returns the message type of `plan_node`, or null if it is not a message.
const MessageLayout* GetMessageLayout(const PlanNode& plan_node) {
  if (plan_node.kind == Kind::kPayload) return plan_node.payload;
  const FieldInfo& value = plan_node.value_field();
  return value.is_message() ? &value.message() : nullptr;
}

// Orders siblings. A whole list or map precedes its elements or entries.
std::strong_ordering CompareSiblings(const PlanNode& a, const PlanNode& b) {
  if (a.kind == Kind::kPayload || b.kind == Kind::kPayload) {
    return b.kind <=> a.kind;
  }
  const auto get_sort_key = [](const PlanNode& plan_node) {
    return std::tuple(plan_node.field->number, plan_node.field->is_unknown(),
                      plan_node.field->tag, plan_node.kind);
  };
  const auto order = get_sort_key(a) <=> get_sort_key(b);
  if (order != 0 || a.kind == Kind::kField) return order;
  if (a.kind == Kind::kElement) return a.index <=> b.index;
  return CompareKeys(a.field->map_key().type, *a.key, *b.key);
}

void AppendChildren(PlanNode& parent, PlanNode* first, PlanNode* last) {
  (parent.first_child == nullptr ? parent.first_child
                                 : parent.last_child->next) = first;
  parent.last_child = last;
}

// Merges `other` into `destination`. Both have the same field path.
absl::Status MergeNodes(PlanNode& destination, const PlanNode& other) {
  if (destination.kind == Kind::kPayload &&
      destination.payload != other.payload) {
    return absl::InvalidArgumentError(
        absl::StrCat("the same bytes cannot be edited both as ",
                     destination.payload->descriptor().full_name(), " and as ",
                     other.payload->descriptor().full_name()));
  }
  if (destination.action != PlanAction::kEnter) return absl::OkStatus();
  if (destination.value == nullptr) destination.value = other.value;
  if (other.first_child != nullptr) {
    AppendChildren(destination, other.first_child, other.last_child);
  }
  return absl::OkStatus();
}

absl::Status SortChildren(PlanNode& parent) {
  std::vector<PlanNode*> children;
  std::vector<const PlanNode*> new_oneof_members;
  for (PlanNode* child = parent.first_child; child != nullptr;
       child = child->next) {
    children.push_back(child);
    if (child->is_new && child->kind == Kind::kField &&
        child->field->oneof >= 0) {
      new_oneof_members.push_back(child);
    }
  }
  std::stable_sort(children.begin(), children.end(),
                   [](const PlanNode* a, const PlanNode* b) {
                     // For equal field paths, a target sorts first and is
                     // retained.
                     const auto order = CompareSiblings(*a, *b);
                     return order != 0 ? order < 0 : a->action > b->action;
                   });

  parent.first_child = parent.last_child = nullptr;
  for (PlanNode* child : children) {
    child->next = nullptr;
    PlanNode* last = parent.last_child;
    if (last != nullptr && CompareSiblings(*last, *child) == 0) {
      ABSL_RETURN_IF_ERROR(MergeNodes(*last, *child));
      continue;
    }
    const bool is_within_last = last != nullptr && last->kind == Kind::kField &&
                                last->field == child->field;
    // The first new member of a oneof takes precedence, because it belongs to
    // the outermost target.
    const auto active_member =
        std::find_if(new_oneof_members.begin(), new_oneof_members.end(),
                     [&](const PlanNode* member) {
                       return child->field->oneof == member->field->oneof;
                     });
    const bool is_displaced = active_member != new_oneof_members.end() &&
                              (*active_member)->field != child->field;
    if (!is_within_last && !is_displaced) AppendChildren(parent, child, child);
  }
  return absl::OkStatus();
}

absl::Status NormalizeSubtree(PlanNode& parent) {
  if (parent.action != PlanAction::kEnter) {
    parent.first_child = parent.last_child = nullptr;
  }
  if (parent.first_child != parent.last_child) {
    ABSL_RETURN_IF_ERROR(SortChildren(parent));
  }
  for (PlanNode* child = parent.first_child; child != nullptr;
       child = child->next) {
    ABSL_RETURN_IF_ERROR(NormalizeSubtree(*child));
  }
  return absl::OkStatus();
}

}  // namespace

bool MatchesPathNode(const PlanNode& plan_node,
                     const FieldPathNode& path_node) {
  if (plan_node.kind != path_node.kind) return false;
  switch (path_node.kind) {
    case Kind::kPayload:
      return plan_node.payload == path_node.payload;
    case Kind::kField:
      return plan_node.field == path_node.field;
    case Kind::kElement:
      return plan_node.field == path_node.field &&
             plan_node.index == path_node.index;
    default:
      return plan_node.field == path_node.field &&
             *plan_node.key == *path_node.key;
  }
}

PlanNode& Plan::Add(const FieldPathNode* path_node,
                    const FieldPathNode* first_absent) {
  if (path_node == nullptr) return root_;
  PlanNode& parent = path_node->kind == Kind::kPayload
                         ? AddPayloadField(*path_node, first_absent)
                         : Add(path_node->parent, first_absent);
  PlanNode& plan_node = GetOrAddChild(parent, *path_node);
  plan_node.is_new = parent.is_new || path_node == first_absent;
  return plan_node;
}

PlanNode& Plan::AddPayloadField(const FieldPathNode& path_node,
                                const FieldPathNode* first_absent) {
  PlanNode& parent = Add(path_node.parent, first_absent);
  const MessageLayout* any_layout = GetMessageLayout(parent);
  if (any_layout == nullptr) return parent;
  const bool is_new = parent.is_new || &path_node == first_absent;
  if (is_new && parent.first_child == nullptr) {
    PlanNode& type_url = GetOrAddChild(
        parent, FieldPathNode::MakeField(nullptr, any_layout->fields()[0]));
    type_url.action = PlanAction::kSet;
    type_url.value = &StoreBytes(absl::StrCat(
        kTypeUrlPrefix, path_node.payload->descriptor().full_name()));
  }
  PlanNode& payload_field = GetOrAddChild(
      parent, FieldPathNode::MakeField(nullptr, any_layout->fields()[1]));
  payload_field.is_new = is_new;
  return payload_field;
}

ABSL_ATTRIBUTE_ALWAYS_INLINE inline PlanNode& Plan::GetOrAddChild(
    PlanNode& parent, const FieldPathNode& path_node) {
  if (parent.last_child != nullptr &&
      MatchesPathNode(*parent.last_child, path_node)) {
    return *parent.last_child;
  }
  PlanNode& plan_node = AllocateObject<PlanNode>();
  plan_node.kind = path_node.kind;
  if (path_node.kind == Kind::kPayload) {
    plan_node.payload = path_node.payload;
  } else {
    plan_node.field = path_node.field;
  }
  if (path_node.kind == Kind::kElement) plan_node.index = path_node.index;
  if (path_node.kind == Kind::kEntry) {
    // Copied because editing a mutable message may invalidate its keys.
    plan_node.key = &AllocateObject<Scalar>(
        Scalar{path_node.key->bits, CopyBytes(path_node.key->bytes)});
  }
  AppendChildren(parent, &plan_node, &plan_node);
  return plan_node;
}

void Plan::AttachSharedChildren(PlanNode& plan_node, PlanNode* children) {
  plan_node.action = PlanAction::kSet;  // Takes precedence over nested targets.
  shared_children_.emplace_back(&plan_node, children);
}

absl::Status Plan::Finish(bool may_overlap) {
  if (may_overlap) {
    ABSL_RETURN_IF_ERROR(NormalizeSubtree(root_));
  }
  for (const auto& [plan_node, children] : shared_children_) {
    plan_node->action = PlanAction::kEnter;
    plan_node->first_child = children;
  }
  return absl::OkStatus();
}

absl::string_view Plan::CopyBytes(absl::string_view bytes) {
  if (bytes.empty()) return {};
  auto* copy = static_cast<char*>(arena_.allocate(bytes.size(), 1));
  return {copy, bytes.copy(copy, bytes.size())};
}

const PlanValue& Plan::MakeValueReference(const Scalar& item) {
  return AllocateObject<PlanValue>(PlanValue{.items = {&item, 1}, .keys = {}});
}

const PlanValue& Plan::StoreBytes(absl::string_view bytes) {
  return MakeValueReference(
      AllocateObject<Scalar>(Scalar{.bytes = CopyBytes(bytes)}));
}

const FieldInfo& Plan::MakeUnknownField(const MessageLayout& parent,
                                        uint32_t tag) {
  FieldInfo& field = AllocateObject<UnknownFieldInfo>(tag >> 3);
  field.has_presence = tag != 0;
  if (tag != 0) field.packed_tag = field.tag = tag;
  field.repeated = true;
  field.parent = &parent;
  return field;
}

}  // namespace dynmsg::internal
