#include "dynmsg/path/internal/descent.h"

#include <algorithm>
#include <cstddef>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/synchronization/mutex.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/source.h"

namespace dynmsg::internal {

const DescentNode& DescentGraph::AddType(const MessageLayout& layout) const {
  std::vector<DescentNode*> added;
  const auto find_or_add = [&](const MessageLayout& type) {
    const auto [entry, is_new] = nodes_.try_emplace(&type);
    if (is_new) {
      entry->second.layout = &type;
      added.push_back(&entry->second);
    }
    return &entry->second;
  };
  const DescentNode& root = *find_or_add(layout);

  // Types may be recursive, so first collect the incoming edges of each.
  struct IncomingEdge {
    DescentNode* descent;
    const FieldInfo* field;
  };
  absl::flat_hash_map<const DescentNode*, std::vector<IncomingEdge>>
      incoming_edges;
  for (size_t i = 0; i < added.size(); ++i) {
    DescentNode* descent = added[i];
    descent->step = bind_step_(*descent->layout);
    for (const auto fields :
         {descent->layout->fields(), descent->layout->extensions()}) {
      for (const FieldInfo& field : fields) {
        const FieldInfo& value = field.value_field();
        if (!value.is_message()) continue;
        incoming_edges[find_or_add(value.message())].push_back(
            {descent, &field});
      }
    }
  }

  // Then link backwards from the types that can match.
  std::vector<const DescentNode*> pending;
  for (const auto& [descent, unused] : incoming_edges) {
    if (descent->can_match()) pending.push_back(descent);
  }
  while (!pending.empty()) {
    const DescentNode* child = pending.back();
    pending.pop_back();
    for (const IncomingEdge& edge : incoming_edges[child]) {
      if (!edge.descent->can_match()) pending.push_back(edge.descent);
      edge.descent->children.push_back({edge.field, child});
      edge.descent->children_presence_mask |=
          GetPresenceBit(edge.field->number);
    }
  }
  for (DescentNode* descent : added) {
    std::sort(descent->children.begin(), descent->children.end(),
              [](const DescentNode::Child& a, const DescentNode::Child& b) {
                return a.field->number < b.field->number;
              });
  }
  return root;
}

const DescentNode& DescentGraph::GetPayloadNode(
    const MessageLayout& layout) const {
  {
    const absl::ReaderMutexLock lock(mutex_);
    const auto existing = nodes_.find(&layout);
    if (existing != nodes_.end()) return existing->second;
  }
  const absl::MutexLock lock(mutex_);
  return AddType(layout);
}

bool IsNodeReachable(const DescentNode& root,
                     bool (*predicate)(const DescentNode&)) {
  absl::flat_hash_set<const DescentNode*> visited = {&root};
  std::vector<const DescentNode*> pending = {&root};
  while (!pending.empty()) {
    const DescentNode& descent = *pending.back();
    pending.pop_back();
    if (predicate(descent)) return true;
    for (const DescentNode::Child& child : descent.children) {
      if (visited.insert(child.descent).second) {
        pending.push_back(child.descent);
      }
    }
  }
  return false;
}

}  // namespace dynmsg::internal
