#include "dynmsg/edit/internal/text/overridden_entries.h"

#include <cstddef>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/types/span.h"
#include "dynmsg/base/status.h"
#include "dynmsg/edit/internal/text/syntax_tree.h"
#include "dynmsg/edit/internal/text/syntax_tree_editor.h"
#include "dynmsg/edit/internal/text/syntax_tree_reader.h"
#include "dynmsg/path/internal/descent.h"
#include "dynmsg/path/internal/slice_range.h"
#include "dynmsg/path/internal/step.h"
#include "dynmsg/schema/internal/layout.h"

namespace dynmsg::internal {
namespace {

class OverriddenEntryRemover {
 public:
  explicit OverriddenEntryRemover(SyntaxTreeEditor& editor) : editor_(editor) {}

  absl::Status FollowStep(const BoundStep& step, const TextBlock& block) {
    const auto follow_next = [&](const TextBlock& inner) {
      return FollowStep(*step.next, inner);
    };
    switch (step.kind) {
      case BoundStep::Kind::kField:
      case BoundStep::Kind::kElements:
      case BoundStep::Kind::kSlice:
      case BoundStep::Kind::kEntries:
      case BoundStep::Kind::kEntry:
        return VisitMessages(block, *step.field, &step, follow_next);
      case BoundStep::Kind::kOneof:
        return FollowOneof(step, block);
      case BoundStep::Kind::kAny:
        return VisitPayload(block, [&](const TextBlock& payload) {
          return &payload.layout == step.payload ? follow_next(payload)
                                                 : absl::OkStatus();
        });
      case BoundStep::Kind::kDescend:
        return Descend(*step.graph, *step.descent, block);
      case BoundStep::Kind::kFilter:
        return follow_next(block);
      default:
        // Other steps end the path or lead to bytes, which the plan covers.
        return absl::OkStatus();
    }
  }

 private:
  using BlockVisitor = absl::FunctionRef<absl::Status(const TextBlock&)>;

  absl::Status FollowOneof(const BoundStep& step, const TextBlock& block) {
    for (const TextBlock::Occurrence& occurrence : block.fields) {
      const FieldInfo& member = *occurrence.info;
      if (member.oneof != step.oneof) continue;
      const BoundStep* branch =
          step.branches[member.descriptor->index_in_oneof()];
      if (branch == nullptr) break;
      return VisitMessages(block, member, nullptr, [&](const TextBlock& inner) {
        return FollowStep(*branch, inner);
      });
    }
    return absl::OkStatus();
  }

  absl::Status Descend(const DescentGraph& graph, const DescentNode& node,
                       const TextBlock& block) {
    if (node.step != nullptr) {
      ABSL_RETURN_IF_ERROR(FollowStep(*node.step, block));
    }
    for (const DescentNode::Child& child : node.children) {
      ABSL_RETURN_IF_ERROR(VisitMessages(
          block, *child.field, nullptr, [&](const TextBlock& inner) {
            return Descend(graph, *child.descent, inner);
          }));
    }
    return VisitPayload(block, [&](const TextBlock& payload) {
      return Descend(graph, graph.GetPayloadNode(payload.layout), payload);
    });
  }

  static absl::Status VisitPayload(const TextBlock& block, BlockVisitor visit) {
    const MessageLayout* type = block.FindPayloadType();
    return type == nullptr
               ? absl::OkStatus()
               : visit(ResolveBlock(*block.payload, *type, block.depth + 1));
  }

  // Visits the message values of `field` that `step` selects, or all of them if
  // `step` is null.
  absl::Status VisitMessages(const TextBlock& block, const FieldInfo& field,
                             const BoundStep* step, BlockVisitor visit) {
    if (field.is_map) return VisitMapValues(block, field, step, visit);
    if (!field.is_message()) return absl::OkStatus();
    const std::vector<TextSlot> slots = block.ListValueSlots(field);
    const bool is_slice =
        step != nullptr && step->kind == BoundStep::Kind::kSlice;
    for (size_t i = 0; i < slots.size(); ++i) {
      if (is_slice && !SliceRange(*step, slots.size()).Contains(i)) continue;
      ABSL_RETURN_IF_ERROR(visit(
          ResolveBlock(slots[i].node(), field.message(), block.depth + 1)));
    }
    return absl::OkStatus();
  }

  absl::Status VisitMapValues(const TextBlock& block, const FieldInfo& field,
                              const BoundStep* step, BlockVisitor visit) {
    ABSL_ASSIGN_OR_RETURN(const TextMap map, editor_.IndexMap(block, field));
    const absl::Span<const TextMapEntry> entries =
        step != nullptr && step->kind == BoundStep::Kind::kEntry
            ? map.FindEntries(step->key)
            : absl::MakeConstSpan(map.entries);
    for (size_t i = 0; i < entries.size(); ++i) {
      TextNode& entry = entries[i].slot.node();
      if (i + 1 < entries.size() && entries[i + 1].key == entries[i].key) {
        entry.removed = true;
      } else if (field.map_value().is_message()) {
        ABSL_RETURN_IF_ERROR(
            VisitMessages(ResolveBlock(entry, field.message(), block.depth + 1),
                          field.map_value(), nullptr, visit));
      }
    }
    return absl::OkStatus();
  }

  SyntaxTreeEditor& editor_;
};

}  // namespace

absl::Status RemoveOverriddenEntriesOnPath(const BoundStep& first_step,
                                           const TextBlock& block,
                                           SyntaxTreeEditor& editor) {
  return OverriddenEntryRemover(editor).FollowStep(first_step, block);
}

}  // namespace dynmsg::internal
