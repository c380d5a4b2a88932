#include "dynmsg/edit/internal/builder/builder_applier.h"

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/status.h"
#include "dynmsg/edit/internal/plan/plan_node.h"
#include "dynmsg/edit/internal/wire/bytes_applier.h"
#include "dynmsg/message/builder.h"
#include "dynmsg/message/message.h"
#include "dynmsg/message/value.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/source/internal/reflection_source.h"
#include "dynmsg/source/internal/source.h"
#include "dynmsg/source/internal/view_access.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/source/view.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {
namespace {

using Kind = FieldPathNode::Kind;

bool IsUnknownField(const PlanNode& plan_node) {
  return plan_node.field->is_unknown();
}

// The new bytes of a plan's payloads and unknown fields, in traversal order.
// They cannot be keyed by plan node, since subtrees are shared.
using EncodedPayloads = std::deque<std::string>;

// The first pass: performs every operation that can fail, and modifies nothing.
class PayloadEncoder {
 public:
  // `message` is null if it does not exist yet.
  absl::Status VisitMessage(const PlanNode& parent, const MessageLayout& layout,
                            ProtoNode message) {
    std::vector<PlanNode> unknown_nodes;
    for (const PlanNode* first = parent.first_child; first != nullptr;) {
      const PlanNode* const end = FindNextField(*first);
      if (IsUnknownField(*first)) {
        for (; first != end; first = first->next) {
          unknown_nodes.push_back(*first);
        }
      } else {
        ABSL_RETURN_IF_ERROR(VisitField(*first, end, message));
        first = end;
      }
    }
    return unknown_nodes.empty()
               ? absl::OkStatus()
               : EncodeUnknownFields(unknown_nodes, layout, message);
  }

  EncodedPayloads TakePayloads() && { return std::move(payloads_); }

 private:
  absl::Status VisitField(const PlanNode& first, const PlanNode* end,
                          ProtoNode message) {
    const PlanNode* plan_node = &first;
    absl::Status status;
    const auto visit = [&](const FieldValue<ProtoNode>& item) {
      status = VisitValue(*plan_node, item);
      plan_node = plan_node->next;
      return status.ok() && plan_node != end;
    };
    if (message != nullptr) VisitPresentValues(plan_node, end, message, visit);
    while (status.ok() && plan_node != end) visit({});
    return status;
  }

  // Each call of `visit` advances `plan_node`. Trailing plan nodes for absent
  // values may remain unvisited.
  template <typename Visit>
  static void VisitPresentValues(const PlanNode* const& plan_node,
                                 const PlanNode* end, ProtoNode message,
                                 const Visit& visit) {
    const FieldInfo& field = *plan_node->field;
    if (plan_node->kind == Kind::kField) {
      if (plan_node->action == PlanAction::kEnter) {
        ReflectionSource::VisitSingular(message, field, visit);
      }
    } else if (plan_node->kind == Kind::kElement) {
      while (ReflectionSource::VisitElement(message, field, plan_node->index,
                                            visit)) {
      }
    } else if (plan_node->next == end) {
      ReflectionSource::VisitEntry(message, field, *plan_node->key, visit);
    } else {
      ReflectionSource::VisitEntries(
          message, field,
          [&](const Scalar& key, const FieldValue<ProtoNode>& item) {
            while (CompareKeys(field.map_key().type, *plan_node->key, key) <
                   0) {
              if (!visit({})) return false;
            }
            return *plan_node->key != key || visit(item);
          });
    }
  }

  absl::Status VisitValue(const PlanNode& plan_node,
                          const FieldValue<ProtoNode>& item) {
    if (plan_node.action != PlanAction::kEnter) return absl::OkStatus();
    const FieldInfo& field = plan_node.value_field();
    if (field.is_message()) {
      return VisitMessage(plan_node, field.message(), item.message);
    }
    return EncodePayload(*plan_node.first_child, item.scalar.bytes);
  }

  absl::Status EncodeUnknownFields(std::vector<PlanNode>& plan_nodes,
                                   const MessageLayout& layout,
                                   ProtoNode message) {
    for (PlanNode& plan_node : plan_nodes) plan_node.next = &plan_node + 1;
    plan_nodes.back().next = nullptr;
    PlanNode root;
    root.payload = &layout;
    root.first_child = &plan_nodes.front();
    root.last_child = &plan_nodes.back();
    // Serialized in parse order, to which the plan's indexes refer.
    std::string bytes;
    if (message != nullptr) {
      std::ignore = message->GetReflection()
                        ->GetUnknownFields(*message)
                        .SerializeToString(&bytes);
    }
    return EncodePayload(root, bytes);
  }

  absl::Status EncodePayload(const PlanNode& payload, absl::string_view bytes) {
    ABSL_ASSIGN_OR_RETURN(payloads_.emplace_back(),
                          ApplyToBytes(payload, bytes));
    return absl::OkStatus();
  }

  EncodedPayloads payloads_;
};

absl::StatusOr<Value> MakeValue(const FieldInfo& field, const Scalar& scalar) {
  return Value::CopyOf(ViewAccess::MakeValue(
      field, FieldValue<WireNode>{scalar, WireNode(&scalar.bytes, 1)}));
}

// The second pass: modifies the builder, in the first pass's traversal order.
class BuilderApplier {
 public:
  explicit BuilderApplier(EncodedPayloads bytes)
      : payloads_(std::move(bytes)) {}

  absl::Status EditMessage(const PlanNode& parent, Builder& builder) {
    bool has_unknown_fields = false;
    for (const PlanNode* first = parent.first_child; first != nullptr;) {
      const PlanNode* const end = FindNextField(*first);
      if (IsUnknownField(*first)) {
        has_unknown_fields = true;
      } else if (first->kind == Kind::kField) {
        ABSL_RETURN_IF_ERROR(EditField(*first, builder));
      } else if (first->kind == Kind::kElement) {
        ABSL_RETURN_IF_ERROR(EditElements(*first, end, builder));
      } else {
        ABSL_RETURN_IF_ERROR(EditEntries(*first, end, builder));
      }
      first = end;
    }
    return has_unknown_fields ? ReplaceUnknownFields(builder)
                              : absl::OkStatus();
  }

 private:
  static bool EntersMessage(const PlanNode& plan_node) {
    return plan_node.action == PlanAction::kEnter &&
           plan_node.value_field().is_message();
  }

  absl::Status ReplaceUnknownFields(Builder& builder) {
    const std::string bytes = TakeNextPayload();
    if (!builder.type().layout().is_message_set()) {
      return builder.SetUnknownFields(bytes);
    }
    // Only parsing converts the groups of a MessageSet to unknown items.
    builder.ClearUnknownFields();
    return builder.MergeFrom(bytes);
  }

  absl::Status EditField(const PlanNode& plan_node, Builder& builder) {
    const FieldRef field = plan_node.field->descriptor;
    if (plan_node.action == PlanAction::kRemove) {
      return builder.ClearField(field);
    }
    if (EntersMessage(plan_node)) {
      return EditChild(plan_node, builder.GetFieldBuilder(field));
    }
    if (plan_node.action == PlanAction::kInsert) {
      return InsertElements(plan_node, builder);
    }
    ABSL_ASSIGN_OR_RETURN(Value value, plan_node.field->repeated
                                           ? MakeCollectionValue(plan_node)
                                           : MakeSingleValue(plan_node));
    return builder.SetField(field, std::move(value));
  }

  absl::Status InsertElements(const PlanNode& plan_node, Builder& builder) {
    const FieldRef field = plan_node.field->descriptor;
    ABSL_ASSIGN_OR_RETURN(Value::List values, MakeItemValues(plan_node));
    if (plan_node.index == kAppend) {
      return builder.AddAllRepeatedField(field, std::move(values));
    }
    return builder.InsertAllRepeatedField(
        field, static_cast<int64_t>(plan_node.index), std::move(values));
  }

  absl::Status EditElements(const PlanNode& first, const PlanNode* end,
                            Builder& builder) {
    const FieldRef field = first.field->descriptor;
    std::vector<int64_t> removed;
    for (const PlanNode* plan_node = &first; plan_node != end;
         plan_node = plan_node->next) {
      const auto index = static_cast<int64_t>(plan_node->index);
      if (plan_node->action == PlanAction::kRemove) {
        removed.push_back(index);
      } else if (EntersMessage(*plan_node)) {
        ABSL_RETURN_IF_ERROR(EditChild(
            *plan_node, builder.GetRepeatedFieldBuilder(field, index)));
      } else {
        ABSL_ASSIGN_OR_RETURN(Value value, MakeSingleValue(*plan_node));
        ABSL_RETURN_IF_ERROR(
            builder.SetRepeatedField(field, index, std::move(value)));
      }
    }
    return removed.empty() ? absl::OkStatus()
                           : builder.RemoveAllRepeatedField(field, removed);
  }

  absl::Status EditEntries(const PlanNode& first, const PlanNode* end,
                           Builder& builder) {
    const FieldRef field = first.field->descriptor;
    Value::List removed;
    for (const PlanNode* plan_node = &first; plan_node != end;
         plan_node = plan_node->next) {
      ABSL_ASSIGN_OR_RETURN(Value key,
                            MakeValue(first.field->map_key(), *plan_node->key));
      if (plan_node->action == PlanAction::kRemove) {
        removed.push_back(std::move(key));
      } else if (EntersMessage(*plan_node)) {
        ABSL_RETURN_IF_ERROR(EditChild(
            *plan_node, builder.GetMapValueBuilder(field, std::move(key))));
      } else {
        ABSL_ASSIGN_OR_RETURN(Value value, MakeSingleValue(*plan_node));
        ABSL_RETURN_IF_ERROR(
            builder.PutMapValue(field, std::move(key), std::move(value)));
      }
    }
    return removed.empty()
               ? absl::OkStatus()
               : builder.RemoveAllMapKeys(field, std::move(removed));
  }

  absl::Status EditChild(const PlanNode& plan_node,
                         absl::StatusOr<Builder> child) {
    return child.ok() ? EditMessage(plan_node, *child) : child.status();
  }

  // Returns the new value of `plan_node`, or the bytes of its edited payload.
  absl::StatusOr<Value> MakeSingleValue(const PlanNode& plan_node) {
    if (plan_node.action == PlanAction::kEnter) {
      return Value::Bytes(TakeNextPayload());
    }
    return MakeItemValue(plan_node.value_field(),
                         plan_node.value->items.front());
  }

  absl::StatusOr<Value> MakeCollectionValue(const PlanNode& plan_node) {
    ABSL_ASSIGN_OR_RETURN(Value::List items, MakeItemValues(plan_node));
    if (!plan_node.field->is_map) return Value(std::move(items));
    Value::Map entries;
    entries.reserve(items.size());
    for (size_t i = 0; i < items.size(); ++i) {
      ABSL_ASSIGN_OR_RETURN(Value key, MakeValue(plan_node.field->map_key(),
                                                 plan_node.value->keys[i]));
      entries.emplace_back(std::move(key), std::move(items[i]));
    }
    return Value(std::move(entries));
  }

  absl::StatusOr<Value::List> MakeItemValues(const PlanNode& plan_node) {
    Value::List values;
    values.reserve(plan_node.value->items.size());
    for (const Scalar& item : plan_node.value->items) {
      ABSL_ASSIGN_OR_RETURN(Value value,
                            MakeItemValue(plan_node.value_field(), item));
      values.push_back(std::move(value));
    }
    return values;
  }

  // A message assigned to many targets is parsed once.
  absl::StatusOr<Value> MakeItemValue(const FieldInfo& field,
                                      const Scalar& item) {
    if (!field.is_message()) return MakeValue(field, item);
    const auto key = std::pair(&field, &item);
    auto cached = message_cache_.find(key);
    if (cached == message_cache_.end()) {
      ABSL_ASSIGN_OR_RETURN(Value value, MakeValue(field, item));
      cached = message_cache_.emplace(key, std::move(value)).first;
    }
    return cached->second;
  }

  std::string TakeNextPayload() {
    std::string next = std::move(payloads_.front());
    payloads_.pop_front();
    return next;
  }

  EncodedPayloads payloads_;
  absl::flat_hash_map<std::pair<const FieldInfo*, const Scalar*>, Value>
      message_cache_;
};

absl::Status ReplaceMessage(absl::string_view bytes, Builder& builder) {
  ABSL_ASSIGN_OR_RETURN(const Message content,
                        Message::ParsePartialFrom(builder.type(), bytes));
  builder.Clear();
  return builder.MergeFrom(content);
}

}  // namespace

absl::Status ApplyToBuilder(const PlanNode& root, Builder& builder) {
  if (root.action == PlanAction::kRemove) return ReplaceMessage({}, builder);
  if (root.action == PlanAction::kSet) {
    return ReplaceMessage(root.value->items.front().bytes, builder);
  }
  PayloadEncoder encoder;
  ABSL_RETURN_IF_ERROR(
      encoder.VisitMessage(root, *root.payload, &builder.proto()));
  return BuilderApplier(std::move(encoder).TakePayloads())
      .EditMessage(root, builder);
}

}  // namespace dynmsg::internal
