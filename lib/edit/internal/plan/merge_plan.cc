#include "dynmsg/edit/internal/plan/merge_plan.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/string_view.h"
#include "dynmsg/edit/internal/plan/plan_node.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/source/internal/source.h"
#include "dynmsg/source/internal/values.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/wire/internal/record.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {

MergePlan::MergePlan(const MessageLayout& type, absl::string_view message)
    : source_(type, {}), plan_(type) {
  AddFields({&message, 1}, type, nullptr);
}

void MergePlan::AddFields(WireNode node, const MessageLayout& type,
                          const FieldPathNode* path_node) {
  // Unknown fields are added first, because they sort as field number 0.
  std::string unknown_records;
  source_.VisitUnknownFields(node, type, [&](const Record& record) {
    unknown_records.append(record.bytes());
    return true;
  });
  if (!unknown_records.empty()) {
    AddWriteNode(
        FieldPathNode::MakeField(path_node, plan_.MakeUnknownField(type, 0)),
        PlanAction::kInsert, {plan_.StoreBytes(unknown_records).items.front()});
  }
  source_.VisitFields(
      node, type,
      [&](const FieldInfo& field, WireNode field_node) {
        AddField(field_node, field, path_node);
        return true;
      },
      [](const Record&) { return true; });
}

void MergePlan::AddField(WireNode node, const FieldInfo& field,
                         const FieldPathNode* parent) {
  std::vector<Scalar> elements;
  ForEachValue(
      source_, node, field, parent,
      [&](const FieldValue<WireNode>& item, const FieldPathNode& path_node) {
        // A message serialized in one call has exactly one part.
        const Scalar value = !field.value_field().is_message()
                                 ? item.scalar
                                 : Scalar{.bytes = item.message.front()};
        if (path_node.kind == FieldPathNode::Kind::kElement) {
          elements.push_back(value);
        } else if (field.is_message() && !field.is_map) {
          plan_.Add(&path_node);
          AddFields(item.message, field.message(), &path_node);
        } else {
          AddWriteNode(path_node, PlanAction::kSet, {value});
        }
        return true;
      });
  if (!elements.empty()) {
    AddWriteNode(FieldPathNode::MakeField(parent, field), PlanAction::kInsert,
                 std::move(elements));
  }
}

void MergePlan::AddWriteNode(const FieldPathNode& path_node, PlanAction action,
                             std::vector<Scalar> items) {
  PlanNode& plan_node = plan_.Add(&path_node);
  plan_node.action = action;
  if (action == PlanAction::kInsert) plan_node.index = kAppend;
  plan_node.value = &values_.emplace_back(
      PlanValue{.items = items_.emplace_back(std::move(items)), .keys = {}});
}

}  // namespace dynmsg::internal
