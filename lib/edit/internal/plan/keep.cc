// Plans the verb keep: marks the selected values, then removes all other
// values, and the unknown fields and superseded records within the kept ones.

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/btree_set.h"
#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/strings/str_join.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/status.h"
#include "dynmsg/edit/edit.h"
#include "dynmsg/edit/internal/plan/edit_step.h"
#include "dynmsg/edit/internal/plan/plan.h"
#include "dynmsg/edit/internal/plan/plan_node.h"
#include "dynmsg/path/internal/evaluate.h"
#include "dynmsg/path/internal/message_walker.h"
#include "dynmsg/path/internal/parser.h"
#include "dynmsg/path/internal/program.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/source/internal/reflection_source.h"
#include "dynmsg/source/internal/source.h"
#include "dynmsg/source/internal/values.h"
#include "dynmsg/source/internal/view_access.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/source/view.h"
#include "dynmsg/wire/internal/record.h"
#include "google/protobuf/message.h"

namespace dynmsg::internal {
namespace {

// In PlanResult::keep_selection, marks a whole subtree as kept.
constexpr PlanAction kKept = PlanAction::kSet;

// The tags of the unknown fields that paths select, by the field path of their
// message. Tag 0 selects all.
using SelectedUnknownTags =
    absl::flat_hash_map<std::string, absl::btree_set<uint32_t>>;

// Adds the tags that the unknown `field` selects: every wire type, unless the
// path specifies a type.
void AddSelectedTags(const FieldInfo& field, absl::btree_set<uint32_t>& tags) {
  for (uint32_t wire_type = 0; wire_type < 8; ++wire_type) {
    const uint32_t tag = (field.number << 3) | wire_type;
    if (!field.has_presence || field.AcceptsTag(tag)) tags.insert(tag);
  }
}

// A DynamicMessage that libprotobuf has parsed retains overridden map entries.
bool HasDuplicateKeys(ProtoNode message, const MessageLayout& layout) {
  return absl::c_any_of(layout.fields(), [&](const FieldInfo& field) {
    size_t key_count = 0;
    return field.is_map &&
           ReflectionSource::CountElements(message, field, key_count) &&
           key_count != static_cast<size_t>(message->GetReflection()->FieldSize(
                            *message, field.descriptor));
  });
}

class KeepPlanner {
 public:
  KeepPlanner(const MessageView& root,
              const SelectedUnknownTags& selected_unknown_tags,
              PlanResult& plan_result)
      : sources_(root),
        root_layout_(ViewAccess::layout(root)),
        selected_unknown_tags_(selected_unknown_tags),
        plan_result_(plan_result) {
    sources_.wire().set_observer(&plan_result.superseded);
  }

  absl::Status GetStatus() { return sources_.wire().status(); }

  template <typename Node>
  bool PruneMessage(Node node, const MessageLayout& layout,
                    const PlanNode& marks, const FieldPathNode* path_node) {
    if (marks.action == kKept) {
      return MakeWalker().WalkMessage(node, layout, path_node);
    }
    const PlanNode* mark = marks.first_child;
    // A payload cannot be interpreted without its type URL.
    const bool keeps_type_url = layout.is_any() &&
                                marks.last_child != nullptr &&
                                marks.last_child->action != kKept;
    return PruneSupersededAndUnknown(node, layout, path_node) &&
           sources_.GetSource(node).VisitFields(
               node, layout,
               [&](const FieldInfo& field, Node field_node) {
                 while (mark != nullptr && mark->field->number < field.number) {
                   mark = mark->next;
                 }
                 if (mark != nullptr && mark->field == &field) {
                   return PruneField(field_node, field, mark, path_node);
                 }
                 if (!keeps_type_url) {
                   PlanRemoval(FieldPathNode::MakeField(path_node, field));
                 }
                 return true;
               },
               [](const Record&) { return true; });
  }

 private:
  // Visits each message within a kept value.
  struct KeptMessageVisitor {
    template <typename Node>
    bool operator()(Node node, const MessageLayout& layout,
                    const FieldPathNode* path_node) const {
      return planner->PruneSupersededAndUnknown(node, layout, path_node);
    }

    KeepPlanner* planner;
  };

  MessageWalker<KeptMessageVisitor> MakeWalker() { return {sources_, {this}}; }

  template <typename Node>
  bool PruneField(Node node, const FieldInfo& field, const PlanNode* mark,
                  const FieldPathNode* parent) {
    if (mark->kind == FieldPathNode::Kind::kField && mark->action == kKept) {
      return MakeWalker().WalkField(node, field, parent);
    }
    return ForEachValue(
        sources_.GetSource(node), node, field, parent,
        [&](const FieldValue<Node>& item, const FieldPathNode& path_node) {
          if (mark == nullptr || !MatchesPathNode(*mark, path_node)) {
            PlanRemoval(path_node);
            return true;
          }
          return PruneValue(item, *std::exchange(mark, mark->next), path_node);
        });
  }

  template <typename Node>
  bool PruneValue(const FieldValue<Node>& item, const PlanNode& mark,
                  const FieldPathNode& path_node) {
    const FieldInfo& field = mark.value_field();
    if (field.is_message()) {
      return PruneMessage(item.message, field.message(), mark, &path_node);
    }
    if (mark.action == kKept) return true;
    const PlanNode& payload = *mark.first_child;
    // In a field path, the payload of an Any follows the Any itself.
    const FieldPathNode payload_path_node = FieldPathNode::MakePayload(
        field.parent->is_any() ? path_node.parent : &path_node,
        *payload.payload);
    return sources_.wire().VisitPayload(
        payload_path_node, item.scalar.bytes, [&] {
          return PruneMessage(WireNode(&item.scalar.bytes, 1), *payload.payload,
                              payload, &payload_path_node);
        });
  }

  // Removes the superseded records of `node` and its unselected unknown fields.
  template <typename Node>
  bool PruneSupersededAndUnknown(Node node, const MessageLayout& layout,
                                 const FieldPathNode* path_node) {
    plan_result_.superseded.AddMessage(node, layout);
    if constexpr (std::same_as<Node, ProtoNode>) {
      // A Builder deduplicates the map keys of each message that the plan
      // enters.
      if (HasDuplicateKeys(node, layout)) plan_result_.plan.Add(path_node);
    }
    absl::btree_set<uint32_t> tags;
    if (!sources_.GetSource(node).VisitUnknownFields(node, layout,
                                                     [&](const Record& record) {
                                                       tags.insert(record.tag);
                                                       return true;
                                                     })) {
      return false;
    }
    if (tags.empty()) return true;
    const auto selected =
        selected_unknown_tags_.empty()
            ? selected_unknown_tags_.end()
            : selected_unknown_tags_.find(FormatFieldPath(path_node));
    if (selected == selected_unknown_tags_.end()) {
      tags = {0};
    } else if (selected->second.contains(0)) {
      return true;
    } else {
      for (const uint32_t tag : selected->second) tags.erase(tag);
    }
    for (const uint32_t tag : tags) {
      PlanRemoval(FieldPathNode::MakeField(
          path_node, plan_result_.plan.MakeUnknownField(layout, tag)));
    }
    return true;
  }

  void PlanRemoval(const FieldPathNode& path_node) {
    plan_result_.required_fields.RecordRemoval(&path_node, root_layout_);
    plan_result_.plan.Add(&path_node).action = PlanAction::kRemove;
  }

  SourcePair sources_;
  const MessageLayout& root_layout_;
  const SelectedUnknownTags& selected_unknown_tags_;
  PlanResult& plan_result_;
};

class KeepStep final : public EditStep {
 public:
  KeepStep(const Type& type, absl::string_view paths,
           std::vector<std::shared_ptr<const PathProgram>> programs,
           const EditOptions& options)
      : EditStep(type, EditVerb::kKeep, paths, options),
        programs_(std::move(programs)) {}

  absl::Status MakePlan(const MessageView& message, const PlanContext& context,
                        PlanResult& plan_result) const override {
    plan_result.keep_selection = std::make_unique<Plan>(type().layout());
    Plan& marks = *plan_result.keep_selection;
    SelectedUnknownTags selected_unknown_tags;
    for (const auto& program : programs_) {
      EvaluationContext evaluation;
      if (context.report != nullptr) {
        evaluation.first_unsearched_path =
            &context.report->selection.first_unsearched_path;
      }
      ABSL_RETURN_IF_ERROR(Evaluate(
          *program, message,
          [&](const Match& match) {
            ++plan_result.matched_count;
            const FieldPathNode* path_node =
                MatchState::FromMatch(match).path_node;
            marks.Add(path_node).action = kKept;
            if (path_node != nullptr && path_node->field != nullptr &&
                path_node->field->is_unknown()) {
              AddSelectedTags(
                  *path_node->field,
                  selected_unknown_tags[FormatFieldPath(path_node->parent)]);
            }
            return true;
          },
          evaluation));
    }
    ABSL_RETURN_IF_ERROR(marks.Finish(true));

    KeepPlanner planner(message, selected_unknown_tags, plan_result);
    ViewAccess::VisitNode(message, [&](auto node) {
      return planner.PruneMessage(node, type().layout(), marks.root(), nullptr);
    });
    ABSL_RETURN_IF_ERROR(planner.GetStatus());
    // Removals of unknown fields by tag are added out of order and need
    // sorting.
    return plan_result.superseded.FinishPlan(true);
  }

 private:
  std::vector<std::shared_ptr<const PathProgram>> programs_;
};

}  // namespace

EditStepOrError MakeKeepStep(const Type& type,
                             absl::Span<const std::string> paths,
                             const EditOptions& options) {
  if (paths.empty()) {
    return absl::InvalidArgumentError("keep requires at least one path");
  }
  std::vector<std::shared_ptr<const PathProgram>> programs;
  for (const std::string& path_list : paths) {
    ABSL_ASSIGN_OR_RETURN(const auto path_texts,
                          SplitPaths(path_list, type.layout().max_depth()));
    for (const absl::string_view text : path_texts) {
      ABSL_ASSIGN_OR_RETURN(
          programs.emplace_back(),
          PathProgram::Compile(type, text, ParsePath, {.containers = true}));
    }
  }
  return std::make_shared<KeepStep>(type, absl::StrJoin(paths, " "),
                                    std::move(programs), options);
}

}  // namespace dynmsg::internal
