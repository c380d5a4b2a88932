// The search plan of `..`: for each message type, the fields that can contain a
// match. All other subtrees are skipped.

#ifndef DYNMSG_PATH_INTERNAL_DESCENT_H_
#define DYNMSG_PATH_INTERNAL_DESCENT_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/node_hash_map.h"
#include "absl/functional/any_invocable.h"
#include "absl/synchronization/mutex.h"
#include "dynmsg/schema/internal/layout.h"

namespace dynmsg::internal {

struct BoundStep;

// The search plan for one message type.
struct DescentNode {
  struct Child {
    const FieldInfo* field;
    const DescentNode* descent;
  };

  bool can_match() const {
    return step != nullptr || !children.empty() || layout->is_any();
  }

  const MessageLayout* layout = nullptr;
  const BoundStep* step = nullptr;  // Runs on the message itself. May be null.
  std::vector<Child> children;      // By field number.
  uint64_t children_presence_mask = 0;  // The GetPresenceBit of each.
};

// The nodes of one `..`. An Any can hold any type, so the graph grows as
// payload types are encountered.
class DescentGraph {
 public:
  using BindStep = absl::AnyInvocable<const BoundStep*(const MessageLayout&)>;

  // `mutex` guards all state that `bind_step` modifies.
  DescentGraph(BindStep bind_step, absl::Mutex& mutex)
      : bind_step_(std::move(bind_step)), mutex_(mutex) {}

  // Adds `layout` and the types reachable from it. Requires exclusive access.
  const DescentNode& AddType(const MessageLayout& layout) const;

  // As AddType, for use during evaluation. Thread-safe.
  const DescentNode& GetPayloadNode(const MessageLayout& layout) const;

 private:
  mutable BindStep bind_step_;
  absl::Mutex& mutex_;
  mutable absl::node_hash_map<const MessageLayout*, DescentNode> nodes_;
};

// Whether a node that satisfies `predicate` is reachable from `root`.
bool IsNodeReachable(const DescentNode& root,
                     bool (*predicate)(const DescentNode&));

}  // namespace dynmsg::internal

#endif  // DYNMSG_PATH_INTERNAL_DESCENT_H_
