#include "dynmsg/inspect/sizes.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/inspect/internal/payload_classifier.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/source/internal/wire_source.h"
#include "dynmsg/wire/internal/record.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg {
namespace {

using internal::FieldInfo;
using internal::FieldPathNode;
using internal::FieldType;
using internal::MessageLayout;
using internal::Record;
using internal::WireSource;
using internal::WireType;

// Beyond these limits, bytes are attributed to the parent row or to "[*]".
constexpr size_t kMaxRows = 100'000;
constexpr size_t kMaxKeyRowsPerMap = 256;
constexpr size_t kMaxKeyBytes = 200;

struct SizeNode {
  SizeNode* parent = nullptr;
  const void* source = nullptr;  // The FieldInfo or payload type, if any.
  std::string path_segment;      // Appended to the path of `parent`.
  uint64_t own_bytes = 0;
  uint64_t count = 0;
  bool is_recursive = false;
  bool aggregates_remaining_keys = false;
  size_t index = 0;  // Greater than that of `parent`.
  // The node for each child: a descendant, or an ancestor for a recursive
  // field.
  absl::flat_hash_map<const void*, SizeNode*> by_source;
  absl::flat_hash_map<uint32_t, SizeNode*> by_unknown_number;
  absl::flat_hash_map<std::string, SizeNode*> by_key;
};

bool HasKeyRows(const FieldInfo& field) {
  return field.is_map && field.map_key().type == FieldType::TYPE_STRING;
}

std::string FormatPathSegment(const FieldInfo& field) {
  const FieldPathNode path_node = FieldPathNode::MakeField(nullptr, field);
  const bool is_message_list = field.repeated && field.is_message();
  return absl::StrCat(".", FormatFieldPath(&path_node),
                      is_message_list && !HasKeyRows(field) ? "[*]" : "");
}

uint64_t CountValues(const FieldInfo& field, const Record& record) {
  if (record.tag == field.tag || field.is_message()) return 1;
  if (field.wire_type() == WireType::kFixed32) return record.payload.size() / 4;
  if (field.wire_type() == WireType::kFixed64) return record.payload.size() / 8;
  return static_cast<uint64_t>(absl::c_count_if(
      record.payload, [](char byte) { return (byte & 0x80) == 0; }));
}

class SizeTree {
 public:
  SizeTree() { nodes_.emplace_back(); }

  SizeNode& root() { return nodes_.front(); }
  const std::deque<SizeNode>& nodes() const { return nodes_; }

  // These return null if adding a node would exceed kMaxRows.

  template <typename FormatSegment>
  SizeNode* FindOrAddChild(SizeNode& parent, const void* source,
                           FormatSegment format_segment) {
    if (auto entry = parent.by_source.find(source);
        entry != parent.by_source.end()) {
      return entry->second;
    }
    SizeNode* node = &parent;
    while (node != nullptr && node->source != source) node = node->parent;
    if (node != nullptr) {
      node->is_recursive = true;
    } else {
      node = AddNode(parent, format_segment());
      if (node == nullptr) return nullptr;
      node->source = source;
    }
    return parent.by_source[source] = node;
  }

  SizeNode* FindOrAddUnknownField(SizeNode& parent, uint32_t number) {
    if (auto entry = parent.by_unknown_number.find(number);
        entry != parent.by_unknown_number.end()) {
      return entry->second;
    }
    SizeNode* node = AddNode(parent, absl::StrCat(".#", number));
    if (node != nullptr) parent.by_unknown_number[number] = node;
    return node;
  }

  SizeNode* FindOrAddMapKey(SizeNode& map, absl::string_view key) {
    if (key.size() <= kMaxKeyBytes) {
      if (auto entry = map.by_key.find(key); entry != map.by_key.end()) {
        return entry->second;
      }
      if (map.by_key.size() < kMaxKeyRowsPerMap) {
        const std::string text =
            internal::FormatMapKey(FieldType::TYPE_STRING, {.bytes = key});
        return map.by_key[key] = AddNode(map, absl::StrCat("[", text, "]"));
      }
    }
    SizeNode* other_keys = FindOrAddChild(map, &map, [] { return "[*]"; });
    if (other_keys != nullptr) other_keys->aggregates_remaining_keys = true;
    return other_keys;
  }

 private:
  SizeNode* AddNode(SizeNode& parent, std::string path_segment) {
    if (nodes_.size() >= kMaxRows) return nullptr;
    SizeNode& node = nodes_.emplace_back();
    node.parent = &parent;
    node.path_segment = std::move(path_segment);
    node.index = nodes_.size() - 1;
    return &node;
  }

  std::deque<SizeNode> nodes_;
};

// Attributes the bytes of one message. They are first assigned to the root, and
// each record transfers its bytes to its node, so the sum is correct even after
// an error.
class SizeCounter {
 public:
  SizeCounter(SizeTree& tree, const MessageLayout& layout,
              const absl::string_view& root)
      : tree_(tree),
        source_(layout, {&root, 1}),
        max_depth_(layout.max_depth()) {}

  bool AddMessage(const MessageLayout& layout, absl::string_view bytes,
                  SizeNode& node, int depth) {
    if (depth > max_depth_ && !bytes.empty()) {
      return source_.Fail(bytes.data(), MakeDepthLimitError(max_depth_));
    }
    const MessageLayout* payload_type =
        layout.is_any() ? FindPayloadType(layout, bytes) : nullptr;
    return source_.VisitRecords({&bytes, 1}, [&](Record record) {
      const FieldInfo* field = FindRecordField(layout, record);
      if (field == nullptr) return AddUnknown(record, node, depth);
      if (payload_type != nullptr && field->number == 2) {
        return AddPayload(*payload_type, record, node, depth);
      }
      return AddField(*field, record, node, depth);
    });
  }

  const absl::Status& status() const { return source_.status(); }

 private:
  static bool TransferBytes(const Record& record, uint64_t count,
                            SizeNode& from, SizeNode* to) {
    if (to == nullptr) return false;
    from.own_bytes -= record.bytes().size();
    to->own_bytes += record.bytes().size();
    to->count += count;
    return true;
  }

  bool AddField(const FieldInfo& field, const Record& record, SizeNode& parent,
                int depth) {
    SizeNode* node = tree_.FindOrAddChild(
        parent, &field, [&] { return FormatPathSegment(field); });
    if (!TransferBytes(record, CountValues(field, record), parent, node)) {
      return true;
    }
    if (field.is_map) return AddEntry(field, record, *node, depth + 1);
    return !field.is_message() ||
           AddMessage(field.message(), record.payload, *node, depth + 1);
  }

  bool AddEntry(const FieldInfo& field, const Record& record, SizeNode& map,
                int depth) {
    SizeNode* node = &map;
    if (HasKeyRows(field)) {
      WireSource::MapEntry entry;
      if (!source_.ReadEntry(record.payload, field, entry)) return false;
      node = tree_.FindOrAddMapKey(map, entry.key.bytes);
      if (!TransferBytes(record, 1, map, node)) return true;
    }
    const FieldInfo& value = field.map_value();
    return !value.is_message() ||
           source_.VisitRecords({&record.payload, 1}, [&](const Record& inner) {
             return inner.tag != value.tag ||
                    AddMessage(value.message(), inner.payload, *node,
                               depth + 1);
           });
  }

  const MessageLayout* FindPayloadType(const MessageLayout& any,
                                       absl::string_view bytes) {
    const MessageLayout* type = nullptr;
    source_.VisitSingular({&bytes, 1}, any.fields()[0], [&](const auto& url) {
      type = any.FindPayloadType(url.scalar.bytes);
      return true;
    });
    return type;
  }

  bool AddPayload(const MessageLayout& type, const Record& record,
                  SizeNode& parent, int depth) {
    SizeNode* node = tree_.FindOrAddChild(parent, &type, [&] {
      const FieldPathNode path_node = FieldPathNode::MakePayload(nullptr, type);
      return "." + FormatFieldPath(&path_node);
    });
    return !TransferBytes(record, 1, parent, node) ||
           AddMessage(type, record.payload, *node, depth + 1);
  }

  bool AddUnknown(const Record& record, SizeNode& parent, int depth) {
    SizeNode* node = tree_.FindOrAddUnknownField(parent, record.number());
    const bool should_recurse =
        TransferBytes(record, 1, parent, node) && depth < max_depth_ &&
        record.wire_type() == WireType::kLength &&
        classifier_.Classify(record.payload) == internal::PayloadKind::kMessage;
    return !should_recurse ||
           source_.VisitRecords({&record.payload, 1}, [&](const Record& inner) {
             return AddUnknown(inner, *node, depth + 1);
           });
  }

  SizeTree& tree_;
  WireSource source_;
  int max_depth_;
  internal::PayloadClassifier classifier_;
};

// Selects the largest nodes and converts them to rows.
class SizeRowBuilder {
 public:
  SizeRowBuilder(const std::deque<SizeNode>& nodes, const SizeOptions& options)
      : nodes_(nodes), totals_(nodes.size()), children_(nodes.size()) {
    for (size_t i = nodes.size(); i-- > 0;) {
      totals_[i] += nodes[i].own_bytes;
      if (i > 0) totals_[nodes[i].parent->index] += totals_[i];
    }
    for (const size_t i : SelectLargestNodes(options)) {
      children_[nodes[i].parent->index].push_back(i);
    }
  }

  void AppendRows(size_t index, const std::string& path, int depth,
                  std::vector<SizeRow>& rows) const {
    const SizeNode& node = nodes_[index];
    uint64_t own_bytes = totals_[index];
    for (const size_t child : children_[index]) own_bytes -= totals_[child];
    rows.push_back({path.empty() ? "." : path.substr(1), depth, totals_[index],
                    own_bytes, node.count, node.is_recursive,
                    node.aggregates_remaining_keys});
    for (const size_t child : children_[index]) {
      AppendRows(child, path + nodes_[child].path_segment, depth + 1, rows);
    }
  }

 private:
  // A parent is at least as large as its child and has a lower index, so it
  // sorts first.
  std::vector<size_t> SelectLargestNodes(const SizeOptions& options) const {
    const int max_depth = options.depth > 0 ? options.depth : kHighestMaxDepth;
    std::vector<int> depths(nodes_.size());
    std::vector<size_t> selected;
    for (size_t i = 1; i < nodes_.size(); ++i) {
      depths[i] = depths[nodes_[i].parent->index] + 1;
      if (totals_[i] > 0 && depths[i] <= max_depth) {
        selected.push_back(i);
      }
    }
    absl::c_sort(selected, [&](size_t a, size_t b) {
      return std::pair(totals_[b], a) < std::pair(totals_[a], b);
    });
    if (options.top > 0) {
      selected.resize(std::min(selected.size(), options.top));
    }
    return selected;
  }

  const std::deque<SizeNode>& nodes_;
  std::vector<uint64_t> totals_;
  std::vector<std::vector<size_t>> children_;
};

}  // namespace

class SizeProfile::State {
 public:
  explicit State(Type root_type) : type(std::move(root_type)) {
    framing =
        tree.FindOrAddChild(tree.root(), this, [] { return ".(framing)"; });
  }

  Type type;
  SizeTree tree;
  SizeNode* framing;
};

SizeProfile::SizeProfile(Type type)
    : state_(std::make_unique<State>(std::move(type))) {}
SizeProfile::SizeProfile(SizeProfile&&) noexcept = default;
SizeProfile& SizeProfile::operator=(SizeProfile&&) noexcept = default;
SizeProfile::~SizeProfile() = default;

absl::Status SizeProfile::Add(absl::string_view bytes) {
  SizeNode& root = state_->tree.root();
  root.own_bytes += bytes.size();
  ++root.count;
  if (bytes.size() > kMaxMessageBytes) {
    return MakeMessageTooLargeError(bytes.size());
  }
  SizeCounter counter(state_->tree, state_->type.layout(), bytes);
  counter.AddMessage(state_->type.layout(), bytes, root, 0);
  return counter.status();
}

void SizeProfile::AddFraming(uint64_t bytes) {
  state_->framing->own_bytes += bytes;
  if (bytes > 0) ++state_->framing->count;
}

std::vector<SizeRow> SizeProfile::GetRows(const SizeOptions& options) const {
  std::vector<SizeRow> rows;
  SizeRowBuilder(state_->tree.nodes(), options).AppendRows(0, "", 0, rows);
  return rows;
}

}  // namespace dynmsg
