#include "dynmsg/edit/internal/text/text_pruner.h"

#include <cstddef>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/types/span.h"
#include "dynmsg/base/status.h"
#include "dynmsg/edit/internal/plan/plan_node.h"
#include "dynmsg/edit/internal/text/syntax_tree.h"
#include "dynmsg/edit/internal/text/syntax_tree_editor.h"
#include "dynmsg/edit/internal/text/syntax_tree_reader.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/field_path_node.h"

namespace dynmsg::internal {
namespace {

constexpr PlanNode kKeepNothing;
constexpr PlanNode kKeepAll = [] {
  PlanNode node;
  node.action = PlanAction::kSet;
  return node;
}();

// The first child of `kept` for `field`, or null if no part of `field` is kept.
const PlanNode* FindKeptChild(const PlanNode& kept, const FieldInfo& field) {
  if (kept.action != PlanAction::kEnter) return &kKeepAll;
  const PlanNode* child = kept.first_child;
  while (child != nullptr && child->field != &field) child = child->next;
  return child;
}

// Whether `kept` represents a whole field rather than an element or entry.
bool CoversField(const PlanNode& kept) {
  return kept.kind != FieldPathNode::Kind::kElement &&
         kept.kind != FieldPathNode::Kind::kEntry;
}

// `node` is a value of `field` in `block`; for a map, an entry.
absl::Status PruneTextValue(const PlanNode& kept, const TextBlock& block,
                            const FieldInfo& field, TextNode& node,
                            SyntaxTreeEditor& editor) {
  if (node.removed || !field.value_field().is_message()) {
    return absl::OkStatus();
  }
  const TextBlock nested_block =
      ResolveBlock(node, field.message(), block.depth + 1);
  if (!field.is_map) return PruneText(kept, nested_block, editor);
  for (const TextSlot& value : nested_block.ListValueSlots(field.map_value())) {
    ABSL_RETURN_IF_ERROR(PruneTextValue(kept, nested_block, field.map_value(),
                                        value.node(), editor));
  }
  return absl::OkStatus();
}

// `first` is the result of FindKeptChild for `field`.
absl::Status PruneTextField(const PlanNode& first, const TextBlock& block,
                            const FieldInfo& field, SyntaxTreeEditor& editor) {
  const std::vector<TextSlot> slots = block.ListValueSlots(field);
  const PlanNode* const end =
      CoversField(first) ? &first : FindNextField(first);
  if (field.is_map) {
    ABSL_ASSIGN_OR_RETURN(const TextMap map, editor.IndexMap(block, field));
    for (size_t i = 1; i < map.entries.size(); ++i) {
      const TextMapEntry& previous = map.entries[i - 1];
      if (previous.key == map.entries[i].key) {
        previous.slot.node().removed = true;
      }
    }
    for (const PlanNode* kept = &first; kept != end; kept = kept->next) {
      for (const TextMapEntry& entry : map.FindEntries(*kept->key)) {
        ABSL_RETURN_IF_ERROR(
            PruneTextValue(*kept, block, field, entry.slot.node(), editor));
      }
    }
  } else {
    for (const PlanNode* kept = &first; kept != end; kept = kept->next) {
      ABSL_RETURN_IF_ERROR(PruneTextValue(*kept, block, field,
                                          slots[kept->index].node(), editor));
    }
  }
  if (CoversField(first)) {
    for (const TextSlot& slot : slots) {
      ABSL_RETURN_IF_ERROR(
          PruneTextValue(first, block, field, slot.node(), editor));
    }
    return absl::OkStatus();
  }
  // A list that contains no kept element is removed too, with its comments.
  for (const TextBlock::Occurrence& occurrence : block.FindOccurrences(field)) {
    TextNode& list = block.node.children[occurrence.child_index];
    list.removed |= list.syntax_kind == TextNode::SyntaxKind::kList &&
                    list.changes == nullptr &&
                    absl::c_all_of(list.children, [](const TextNode& element) {
                      return element.removed;
                    });
  }
  return absl::OkStatus();
}

// Prunes the payload of an expanded Any. The plan handles `type_url` and
// `value`.
absl::Status PruneTextPayload(const PlanNode& kept, const TextBlock& block,
                              SyntaxTreeEditor& editor) {
  const MessageLayout* type = block.FindPayloadType();
  if (type == nullptr) return absl::OkStatus();
  const PlanNode* payload = FindKeptChild(kept, block.layout.fields()[1]);
  if (payload == nullptr) {
    payload = &kKeepNothing;
  } else if (payload->action == PlanAction::kEnter) {
    // A path that casts the payload to another type selects no field of `type`.
    payload = payload->first_child->payload == type ? payload->first_child
                                                    : &kKeepAll;
  }
  return PruneText(
      *payload, ResolveBlock(*block.payload, *type, block.depth + 1), editor);
}

}  // namespace

absl::Status PruneText(const PlanNode& kept, const TextBlock& block,
                       SyntaxTreeEditor& editor) {
  if (block.layout.is_any()) return PruneTextPayload(kept, block, editor);
  for (size_t i = 0; i < block.fields.size();) {
    const FieldInfo& field = *block.fields[i].info;
    i += block.FindOccurrences(field).size();
    if (const PlanNode* first = FindKeptChild(kept, field)) {
      ABSL_RETURN_IF_ERROR(PruneTextField(*first, block, field, editor));
    } else {
      SyntaxTreeEditor::RemoveField(block, field);
    }
  }
  return absl::OkStatus();
}

}  // namespace dynmsg::internal
