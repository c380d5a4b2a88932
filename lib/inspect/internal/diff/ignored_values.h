// The values of one message that a diff ignores, as a trie of path segments.

#ifndef DYNMSG_INSPECT_INTERNAL_DIFF_IGNORED_VALUES_H_
#define DYNMSG_INSPECT_INTERNAL_DIFF_IGNORED_VALUES_H_

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {

class IgnoredValues {
 public:
  // A position in the trie. It is null if no descendant is ignored, and then
  // moving it needs no lookup.
  class Cursor {
   public:
    Cursor() = default;

    bool is_ignored() const {
      return trie_ != nullptr && trie_->nodes_[node_].is_ignored;
    }
    bool contains_ignored() const { return trie_ != nullptr; }

    // The type that a path reads these bytes as, or null.
    const MessageLayout* payload_type() const {
      return trie_ == nullptr ? nullptr : trie_->nodes_[node_].payload_type;
    }

    Cursor EnterField(uint32_t number) const {
      return FollowEdge(false, {number});
    }
    Cursor EnterPayload() const { return EnterField(0); }
    // `key` is a map key, or has a list index in `bits`.
    Cursor EnterElement(const Scalar& key) const {
      return FollowEdge(true, key);
    }

   private:
    friend class IgnoredValues;

    Cursor(const IgnoredValues* trie, uint32_t node)
        : trie_(trie), node_(node) {}

    Cursor FollowEdge(bool is_element, const Scalar& key) const {
      if (trie_ == nullptr || is_ignored()) return *this;
      const auto edge =
          trie_->edges_.find(Edge(node_, is_element, key.bits, key.bytes));
      return edge == trie_->edges_.end() ? Cursor()
                                         : Cursor(trie_, edge->second);
    }

    const IgnoredValues* trie_ = nullptr;
    uint32_t node_ = 0;
  };

  void Add(const FieldPathNode* path_node) {
    if (nodes_.empty()) nodes_.emplace_back();
    const uint32_t node = FindOrAddNode(path_node);
    nodes_[node].is_ignored = true;
  }

  Cursor root() const { return nodes_.empty() ? Cursor() : Cursor(this, 0); }

 private:
  struct TrieNode {
    bool is_ignored = false;
    const MessageLayout* payload_type = nullptr;
  };
  // The parent, whether the edge leads to an element, and its number or key.
  using Edge = std::tuple<uint32_t, bool, uint64_t, std::string>;

  uint32_t FindOrAddNode(const FieldPathNode* path_node) {
    if (path_node == nullptr) return 0;
    const uint32_t parent = FindOrAddNode(path_node->parent);
    if (path_node->kind == FieldPathNode::Kind::kPayload) {
      nodes_[parent].payload_type = path_node->payload;
      return FindOrAddChild(parent, false, {});
    }
    const uint32_t field =
        FindOrAddChild(parent, false, {path_node->field->number});
    if (path_node->kind == FieldPathNode::Kind::kField) return field;
    return FindOrAddChild(field, true,
                          path_node->kind == FieldPathNode::Kind::kEntry
                              ? *path_node->key
                              : Scalar{path_node->index});
  }

  uint32_t FindOrAddChild(uint32_t parent, bool is_element, const Scalar& key) {
    const auto [edge, is_new] =
        edges_.try_emplace(Edge(parent, is_element, key.bits, key.bytes),
                           static_cast<uint32_t>(nodes_.size()));
    if (is_new) nodes_.emplace_back();
    return edge->second;
  }

  std::vector<TrieNode> nodes_;
  absl::flat_hash_map<Edge, uint32_t> edges_;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_INSPECT_INTERNAL_DIFF_IGNORED_VALUES_H_
