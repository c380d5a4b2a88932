#include "dynmsg/edit/internal/text/text_applier.h"

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/status.h"
#include "dynmsg/edit/internal/plan/plan_node.h"
#include "dynmsg/edit/internal/text/overridden_entries.h"
#include "dynmsg/edit/internal/text/syntax_tree.h"
#include "dynmsg/edit/internal/text/syntax_tree_editor.h"
#include "dynmsg/edit/internal/text/syntax_tree_reader.h"
#include "dynmsg/edit/internal/text/text_pruner.h"
#include "dynmsg/edit/internal/text/text_rewriter.h"
#include "dynmsg/edit/internal/text/text_values.h"
#include "dynmsg/edit/internal/wire/bytes_applier.h"
#include "dynmsg/format/format.h"
#include "dynmsg/format/internal/text/text_tokens.h"
#include "dynmsg/format/parse.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {
namespace {

FieldValues GetFieldValues(const PlanNode& plan_node) {
  const PlanValue& value = *plan_node.value;
  return {plan_node.field,
          {value.items.begin(), value.items.end()},
          {value.keys.begin(), value.keys.end()}};
}

// The plan for the payload of an expanded Any, or null if `any` changes
// anything else.
const PlanNode* FindPayloadPlan(const PlanNode& any, const TextBlock& block) {
  const PlanNode* value = any.first_child;
  if (block.payload == nullptr || !block.fields.empty() || value == nullptr ||
      value->next != nullptr || value->action != PlanAction::kEnter ||
      value->field != &block.layout.fields()[1]) {
    return nullptr;
  }
  const MessageLayout* payload_layout = block.FindPayloadType();
  return value->first_child->payload == payload_layout ? value->first_child
                                                       : nullptr;
}

// Traverses a plan and a syntax tree together, recording changes in the tree.
class TextApplier {
 public:
  absl::StatusOr<std::string> ApplyPlan(const PlanResult& plan_result,
                                        absl::string_view text,
                                        size_t header_size) {
    const PlanNode& root = plan_result.plan.root();
    TextNode tree = BuildSyntaxTree(text, header_size);
    const TextBlock block = ResolveBlock(tree, *root.payload, 0);
    if (root.action == PlanAction::kEnter) {
      ABSL_RETURN_IF_ERROR(EditMessage(root, block));
    } else if (root.action == PlanAction::kSet) {
      ABSL_RETURN_IF_ERROR(
          editor_.SetMessage(block, root.value->items.front().bytes));
    } else {
      for (TextNode& child : tree.children) child.removed = true;
    }
    if (plan_result.keep_selection != nullptr) {
      ABSL_RETURN_IF_ERROR(
          PruneText(plan_result.keep_selection->root(), block, editor_));
    }
    if (plan_result.removal_path != nullptr) {
      ABSL_RETURN_IF_ERROR(RemoveOverriddenEntriesOnPath(
          *plan_result.removal_path, block, editor_));
    }
    return RewriteText(tree);
  }

 private:
  absl::Status EditMessage(const PlanNode& parent, const TextBlock& block) {
    if (const PlanNode* payload = FindPayloadPlan(parent, block)) {
      return EditMessage(
          *payload,
          ResolveBlock(*block.payload, *payload->payload, block.depth + 1));
    }
    if (block.layout.is_any() &&
        (block.payload != nullptr || block.fields.empty())) {
      return EditAsBytes(parent, block);
    }
    for (const PlanNode* first = parent.first_child; first != nullptr;) {
      const PlanNode* const end = FindNextField(*first);
      if (first->field->is_unknown()) {
        // Text has no unknown fields, so any other action would add one.
        if (first->action != PlanAction::kRemove) {
          return UnknownFieldInTextError(block.layout, first->field->number);
        }
      } else if (first->kind == FieldPathNode::Kind::kField) {
        ABSL_RETURN_IF_ERROR(EditField(*first, block, *first->field));
      } else if (first->kind == FieldPathNode::Kind::kElement) {
        ABSL_RETURN_IF_ERROR(EditElements(*first, end, block));
      } else {
        ABSL_RETURN_IF_ERROR(EditEntries(*first, end, block));
      }
      first = end;
    }
    return absl::OkStatus();
  }

  // For an Any whose `type_url` and `value` fields are not written in the text.
  absl::Status EditAsBytes(const PlanNode& plan_node, const TextBlock& block) {
    ABSL_ASSIGN_OR_RETURN(const std::string old_value,
                          ParseToBinary(Type(block.layout), Format::kText,
                                        block.depth == 0 ? block.node.value
                                                         : block.node.content(),
                                        {.partial = true}));
    ABSL_ASSIGN_OR_RETURN(
        const Scalar bytes,
        ApplyChildrenToBytes(plan_node, block.layout, old_value));
    return editor_.SetEditedMessage(block, bytes.bytes);
  }

  // `field` is that of `plan_node`, or the value field of its map entry.
  absl::Status EditField(const PlanNode& plan_node, const TextBlock& block,
                         const FieldInfo& field) {
    switch (plan_node.action) {
      case PlanAction::kRemove:
        SyntaxTreeEditor::RemoveField(block, field);
        return absl::OkStatus();
      case PlanAction::kSet:
        return editor_.SetField(block, GetFieldValues(plan_node));
      case PlanAction::kInsert:
        SyntaxTreeEditor::InsertValues(block, block.ListValueSlots(field),
                                       plan_node.index,
                                       GetFieldValues(plan_node));
        return absl::OkStatus();
      case PlanAction::kEnter:
        break;
    }
    const absl::Span<const TextBlock::Occurrence> found =
        block.FindOccurrences(field);
    if (!found.empty()) {
      return EditNestedValue(plan_node,
                             block.node.children[found.back().child_index],
                             block.depth);
    }
    ABSL_ASSIGN_OR_RETURN(const Scalar value, CreateValue(plan_node));
    return editor_.SetField(block, {&field, {value}});
  }

  absl::Status EditElements(const PlanNode& first, const PlanNode* end,
                            const TextBlock& block) {
    const std::vector<TextSlot> slots = block.ListValueSlots(*first.field);
    for (const PlanNode* plan_node = &first; plan_node != end;
         plan_node = plan_node->next) {
      TextNode& node = slots[plan_node->index].node();
      if (plan_node->action == PlanAction::kRemove) {
        node.removed = true;
      } else if (plan_node->action == PlanAction::kSet) {
        ABSL_RETURN_IF_ERROR(editor_.SetValue(node, *plan_node->field,
                                              plan_node->value->items.front(),
                                              block.depth));
      } else {
        ABSL_RETURN_IF_ERROR(EditNestedValue(*plan_node, node, block.depth));
      }
    }
    return absl::OkStatus();
  }

  absl::Status EditEntries(const PlanNode& first, const PlanNode* end,
                           const TextBlock& block) {
    ABSL_ASSIGN_OR_RETURN(const TextMap map,
                          editor_.IndexMap(block, *first.field));
    for (const PlanNode* plan_node = &first; plan_node != end;
         plan_node = plan_node->next) {
      ABSL_RETURN_IF_ERROR(EditEntry(*plan_node, map));
    }
    return absl::OkStatus();
  }

  absl::Status EditEntry(const PlanNode& plan_node, const TextMap& map) {
    if (plan_node.action == PlanAction::kSet) {
      return editor_.PutMapEntry(map, *plan_node.key,
                                 plan_node.value->items.front());
    }
    const absl::Span<const TextMapEntry> found =
        map.FindEntries(*plan_node.key);
    if (plan_node.action == PlanAction::kRemove) {
      for (const TextMapEntry& entry : found) entry.slot.node().removed = true;
      return absl::OkStatus();
    }
    if (found.empty()) {
      ABSL_ASSIGN_OR_RETURN(const Scalar value, CreateValue(plan_node));
      return editor_.PutMapEntry(map, *plan_node.key, value);
    }
    SyntaxTreeEditor::RemoveOverriddenEntries(found);
    return EditField(plan_node,
                     ResolveBlock(found.back().slot.node(), map.field.message(),
                                  map.block.depth + 1),
                     map.field.map_value());
  }

  // `node` is the value at `plan_node`, in a message at nesting depth `depth`.
  absl::Status EditNestedValue(const PlanNode& plan_node, TextNode& node,
                               int depth) {
    const FieldInfo& field = plan_node.value_field();
    if (field.is_message()) {
      return EditMessage(plan_node,
                         ResolveBlock(node, field.message(), depth + 1));
    }
    const PlanNode& payload = *plan_node.first_child;
    ABSL_ASSIGN_OR_RETURN(const Scalar old_value,
                          reader_.ReadScalar(field, node));
    ABSL_ASSIGN_OR_RETURN(
        const Scalar bytes,
        ApplyChildrenToBytes(payload, *payload.payload, old_value.bytes));
    return editor_.SetValue(node, field, bytes, depth);
  }

  // Returns the value created by applying `plan_node` to an absent field.
  absl::StatusOr<Scalar> CreateValue(const PlanNode& plan_node) {
    const FieldInfo& field = plan_node.value_field();
    if (field.is_message()) {
      return ApplyChildrenToBytes(plan_node, field.message(), "");
    }
    return ApplyChildrenToBytes(*plan_node.first_child,
                                *plan_node.first_child->payload, "");
  }

  // Applies the children of `plan_node` to `bytes`, a message of `layout`.
  absl::StatusOr<Scalar> ApplyChildrenToBytes(const PlanNode& plan_node,
                                              const MessageLayout& layout,
                                              absl::string_view bytes) {
    PlanNode root;
    root.payload = &layout;
    root.value = plan_node.value;
    root.first_child = plan_node.first_child;
    root.last_child = plan_node.last_child;
    ABSL_ASSIGN_OR_RETURN(std::string edited, ApplyToBytes(root, bytes));
    return store_.StoreBytes(std::move(edited));
  }

  ByteStore store_;
  SyntaxTreeReader reader_{store_};
  SyntaxTreeEditor editor_{reader_, store_};
};

}  // namespace

absl::StatusOr<std::string> ApplyToText(const PlanResult& plan_result,
                                        absl::string_view text,
                                        absl::string_view original) {
  // The two removals may change text even if the message is unchanged.
  if (plan_result.plan.empty() && plan_result.keep_selection == nullptr &&
      plan_result.removal_path == nullptr) {
    return std::string(text);
  }
  const absl::string_view body = StripByteOrderMark(text);
  const size_t header_size = GetHeaderSize(StripByteOrderMark(original));
  ABSL_ASSIGN_OR_RETURN(
      std::string edited,
      TextApplier().ApplyPlan(plan_result, body, header_size));
  edited.insert(0, text.substr(0, text.size() - body.size()));
  return edited;
}

}  // namespace dynmsg::internal
