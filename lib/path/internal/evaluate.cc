// Implements every step kind once, as a template on the node type of a source.
// Each function returns false to stop the traversal: if the callback returned
// false, if a predicate is decided (`found_`), or on an error.

#include "dynmsg/path/internal/evaluate.h"

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/base/attributes.h"
#include "absl/base/optimization.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/internal/redaction.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/path/internal/comparison.h"
#include "dynmsg/path/internal/descent.h"
#include "dynmsg/path/internal/message_walker.h"
#include "dynmsg/path/internal/program.h"
#include "dynmsg/path/internal/slice_range.h"
#include "dynmsg/path/internal/step.h"
#include "dynmsg/path/internal/unknown_values.h"
#include "dynmsg/path/match.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/source/internal/reflection_source.h"
#include "dynmsg/source/internal/source.h"
#include "dynmsg/source/internal/utf8.h"
#include "dynmsg/source/internal/values.h"
#include "dynmsg/source/internal/view_access.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/source/view.h"
#include "dynmsg/wire/internal/record.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {
namespace {

// Formats a map key or a type URL of the value at `path_node`, as a literal.
std::string FormatKeyForError(const FieldPathNode* path_node, FieldType type,
                              const Scalar& key) {
  return IsWithinRedactedField(path_node) ? std::string(kRedactedValue)
                                          : FormatMapKey(type, key);
}

class Evaluator {
 public:
  Evaluator(const PathProgram& program, const MessageView& root,
            absl::FunctionRef<bool(const Match&)> on_match,
            EvaluationContext& evaluation)
      : sources_(root),
        match_(program),
        on_match_(on_match),
        evaluation_(evaluation),
        max_depth_(ViewAccess::layout(root).max_depth()),
        reports_unknown_(evaluation.first_unsearched_path != nullptr &&
                         !evaluation.first_unsearched_path->has_value()) {
    sources_.wire().set_observer(evaluation.observer);
  }

  template <typename Node>
  ABSL_ATTRIBUTE_ALWAYS_INLINE bool RunStep(const BoundStep& step,
                                            const FieldValue<Node>& input,
                                            const FieldPathNode* path_node) {
    return kDispatchTable<Node>[static_cast<size_t>(step.kind)](
        *this, step, input, path_node);
  }

  absl::Status status() {
    return status_.ok() ? sources_.wire().status() : status_;
  }

 private:
  // As RunStep, with the most common terminal steps inlined.
  template <typename Node>
  ABSL_ATTRIBUTE_ALWAYS_INLINE bool RunStepInline(
      const BoundStep& step, const FieldValue<Node>& input,
      const FieldPathNode* path_node) {
    if (step.kind == BoundStep::Kind::kEmit) {
      return EmitValue(step, input, path_node);
    }
    if (step.kind == BoundStep::Kind::kCompare) {
      return EvaluateCompare(step, input, path_node);
    }
    return RunStep(step, input, path_node);
  }

  template <typename Node>
  bool EvaluateField(const BoundStep& step, const FieldValue<Node>& input,
                     const FieldPathNode* parent) {
    const FieldPathNode path_node =
        FieldPathNode::MakeField(parent, *step.field);
    bool present = false;
    if (!sources_.GetSource(input.message)
             .VisitSingular(input.message, *step.field,
                            [&](const FieldValue<Node>& value)
                                ABSL_ATTRIBUTE_ALWAYS_INLINE {
                                  present = true;
                                  return RunStepInline(*step.next, value,
                                                       &path_node);
                                })) {
      return false;
    }
    if (present || step.when_absent == WhenAbsent::kNothing) return true;
    return EvaluateAbsentField(step, input.message, path_node);
  }

  template <typename Node>
  ABSL_ATTRIBUTE_NOINLINE bool EvaluateAbsentField(
      const BoundStep& step, Node node, const FieldPathNode& path_node) {
    const FieldInfo& field = *step.field;
    if (step.when_absent == WhenAbsent::kDefault) {
      return RunStep(*step.next, FieldValue<WireNode>{field.default_value},
                     &path_node);
    }
    const FieldInfo* other_member = nullptr;
    if (step.is_guarded && field.oneof >= 0 &&
        !sources_.GetSource(node).FindActiveMember(node, *field.parent,
                                                   field.oneof, other_member)) {
      return false;
    }
    const bool is_parent = step.next->kind != BoundStep::Kind::kEmit;
    return EvaluateCreatedValue(step, field, path_node,
                                is_parent || other_member != nullptr,
                                other_member);
  }

  // Continues with a value of `field` that an edit would have to create.
  bool EvaluateCreatedValue(const BoundStep& step, const FieldInfo& field,
                            const FieldPathNode& path_node,
                            bool changes_structure,
                            const FieldInfo* active_member = nullptr) {
    const FieldPathNode* const outer_absent = match_.first_absent;
    const FieldPathNode* const outer_blocked = blocked_node_;
    if (match_.first_absent == nullptr) match_.first_absent = &path_node;
    if (blocked_node_ == nullptr && step.is_guarded && changes_structure) {
      blocked_node_ = &path_node;
      blocking_member_ = active_member;
    }
    const bool should_continue = RunStep(
        *step.next, FieldValue<WireNode>{field.default_value}, &path_node);
    match_.first_absent = outer_absent;
    blocked_node_ = outer_blocked;
    return should_continue;
  }

  template <typename Node>
  bool EvaluateElements(const BoundStep& step, const FieldValue<Node>& input,
                        const FieldPathNode* parent) {
    FieldPathNode path_node =
        FieldPathNode::MakeElement(parent, *step.field, 0);
    const BoundStep& next = *step.next;
    if (next.kind == BoundStep::Kind::kEmit &&
        step.field->packed_tag != step.field->tag) {
      return EmitNumbers(step, input.message, path_node);
    }
    return sources_.GetSource(input.message)
        .VisitElements(input.message, *step.field,
                       [&](const FieldValue<Node>& value)
                           ABSL_ATTRIBUTE_ALWAYS_INLINE {
                             const bool should_continue =
                                 RunStepInline(next, value, &path_node);
                             ++path_node.index;
                             return should_continue;
                           });
  }

  // Numeric lists are long and their elements are small, so the per-value work
  // of EmitValue is hoisted out of the loop.
  template <typename Node>
  ABSL_ATTRIBUTE_NOINLINE bool EmitNumbers(const BoundStep& step, Node node,
                                           FieldPathNode& path_node) {
    if (match_.end != step.next) SetTerminalStep(*step.next);
    match_.path_node = &path_node;
    const auto on_match = on_match_;
    return sources_.GetSource(node).VisitElements(
        node, *step.field,
        [&, on_match](const FieldValue<Node>& value)
            ABSL_ATTRIBUTE_ALWAYS_INLINE {
              ViewAccess::AssignValue(FieldValue<Node>{{value.scalar.bits}},
                                      match_.mutable_value());
              const bool should_continue = on_match(match_);
              ++path_node.index;
              return should_continue;
            });
  }

  template <typename Node>
  bool EvaluateSlice(const BoundStep& step, const FieldValue<Node>& input,
                     const FieldPathNode* parent) {
    constexpr bool kIsReflection = std::same_as<Node, ProtoNode>;
    auto&& source = sources_.GetSource(input.message);
    // On serialized bytes, counting takes a separate pass.
    const bool needs_size = kIsReflection || SliceRange::NeedsSize(step);
    size_t size = SIZE_MAX >> 1;
    if (needs_size && !source.CountElements(input.message, *step.field, size)) {
      return false;
    }
    const SliceRange range(step, size);
    FieldPathNode path_node =
        FieldPathNode::MakeElement(parent, *step.field, 0);
    const auto visit = [&](const FieldValue<Node>& value) {
      return RunStep(*step.next, value, &path_node);
    };
    if constexpr (kIsReflection) {
      for (path_node.index = range.first; path_node.index < range.stop;
           path_node.index += range.stride) {
        if (!source.VisitElement(input.message, *step.field, path_node.index,
                                 visit)) {
          return false;
        }
      }
    } else if (range.first < range.stop) {
      bool done = false;
      if (!source.VisitElements(
              input.message, *step.field, [&](const auto& value) {
                if (range.Contains(path_node.index) && !visit(value)) {
                  return false;
                }
                done = ++path_node.index == range.stop;
                return !done;
              })) {
        return done;
      }
      size = path_node.index;
    }
    return CheckIndex(step, size, parent);
  }

  bool CheckIndex(const BoundStep& step, size_t size,
                  const FieldPathNode* parent) {
    if (!step.must_exist || SliceRange::HasIndex(step, size)) return true;
    const FieldPathNode list = FieldPathNode::MakeField(parent, *step.field);
    if (blocked_node_ != nullptr) return SkipTarget(&list);
    return FailAt(&list,
                  absl::OutOfRangeError(absl::StrCat(
                      FormatFieldPathForError(&list), ": index ", step.start,
                      " is out of range in a list of ", size)));
  }

  ABSL_ATTRIBUTE_COLD ABSL_ATTRIBUTE_NOINLINE bool FailAt(
      const FieldPathNode* path_node, const absl::Status& cause) {
    status_ = AttachErrorDetail(
        cause, {.field_path = FormatFieldPathForError(path_node)});
    return false;
  }

  bool RunInPayload(const BoundStep& step, absl::string_view payload,
                    const FieldPathNode& path_node) {
    return sources_.wire().VisitPayload(path_node, payload, [&] {
      return RunStep(step, FieldValue<WireNode>{.message = {&payload, 1}},
                     &path_node);
    });
  }

  template <typename Node>
  bool EvaluateEntries(const BoundStep& step, const FieldValue<Node>& input,
                       const FieldPathNode* parent) {
    return sources_.GetSource(input.message)
        .VisitEntries(input.message, *step.field,
                      [&](const Scalar& key, const FieldValue<Node>& value) {
                        const FieldPathNode path_node =
                            FieldPathNode::MakeEntry(parent, *step.field, key);
                        return RunStep(*step.next, value, &path_node);
                      });
  }

  template <typename Node>
  bool EvaluateEntry(const BoundStep& step, const FieldValue<Node>& input,
                     const FieldPathNode* parent) {
    const FieldPathNode path_node =
        FieldPathNode::MakeEntry(parent, *step.field, step.key);
    bool present = false;
    if (!sources_.GetSource(input.message)
             .VisitEntry(input.message, *step.field, step.key,
                         [&](const FieldValue<Node>& value) {
                           present = true;
                           return RunStep(*step.next, value, &path_node);
                         })) {
      return false;
    }
    return present || step.when_absent != WhenAbsent::kCreate ||
           EvaluateCreatedValue(step, step.field->map_value(), path_node, true);
  }

  template <typename Node>
  bool EvaluateOneof(const BoundStep& step, const FieldValue<Node>& input,
                     const FieldPathNode* parent) {
    const FieldInfo* member = nullptr;
    if (!sources_.GetSource(input.message)
             .FindActiveMember(input.message, *step.message, step.oneof,
                               member)) {
      return false;
    }
    if (member == nullptr) return true;
    const BoundStep* branch =
        step.branches[member->descriptor->index_in_oneof()];
    return branch == nullptr || EvaluateField({.kind = BoundStep::Kind::kField,
                                               .next = branch,
                                               .field = member},
                                              input, parent);
  }

  template <typename Node>
  bool EvaluateUnknown(const BoundStep& step, const FieldValue<Node>& input,
                       const FieldPathNode* parent) {
    const auto for_each_value = [&](UnknownValueReader::OnValue on_value) {
      UnknownValueReader values(*step.field, sources_.wire(), on_value);
      return sources_.GetSource(input.message)
          .VisitUnknownFields(
              input.message, *step.field->parent,
              [&](const Record& record) { return values.VisitRecord(record); });
    };
    size_t size = 0;
    if (!for_each_value([&](const UnknownValue&) { return ++size > 0; })) {
      return false;
    }
    const SliceRange range(step, size);
    size_t index = 0;
    return (size == 0 || for_each_value([&](const UnknownValue& value) {
              const BoundStep* branch =
                  step.branches[static_cast<size_t>(value.wire_type)];
              const FieldPathNode path_node =
                  FieldPathNode::MakeElement(parent, *value.field, value.index);
              return !range.Contains(index++) || branch == nullptr ||
                     RunStep(*branch, value.field_value, &path_node);
            })) &&
           CheckIndex(step, size, parent);
  }

  template <typename Node>
  bool EvaluateAny(const BoundStep& step, const FieldValue<Node>& input,
                   const FieldPathNode* parent) {
    const FieldPathNode path_node =
        FieldPathNode::MakePayload(parent, *step.payload);
    return sources_.VisitAnyFields(
        input.message, *step.message,
        [&](absl::string_view url, absl::string_view payload) {
          if (step.message->FindPayloadType(url) == step.payload) {
            return RunInPayload(*step.next, payload, path_node);
          }
          return !url.empty() || !payload.empty() ||
                 step.when_absent != WhenAbsent::kCreate ||
                 EvaluateCreatedValue(step, step.message->fields()[1],
                                      path_node, true);
        });
  }

  template <typename Node>
  bool EvaluateEmbedded(const BoundStep& step, const FieldValue<Node>& input,
                        const FieldPathNode* parent) {
    const FieldPathNode path_node =
        FieldPathNode::MakePayload(parent, *step.payload);
    return RunInPayload(*step.next, input.scalar.bytes, path_node);
  }

  template <typename Node>
  bool EvaluateDescent(const BoundStep& step, const FieldValue<Node>& input,
                       const FieldPathNode* path_node) {
    if (match_.first_absent != nullptr) return true;
    if (reports_unknown_) return DescendAndReport(step, input, path_node);
    return SearchMessage(*step.graph, *step.descent, input, path_node,
                         ComputeDepth(path_node));
  }

  // An empty result is the most misleading, so after one this also checks the
  // subtrees that the search pruned.
  template <typename Node>
  ABSL_ATTRIBUTE_NOINLINE bool DescendAndReport(
      const BoundStep& step, const FieldValue<Node>& input,
      const FieldPathNode* path_node) {
    // Each terminal step changes one of these, so none has to count matches.
    const auto get_progress = [&] {
      return std::tuple(match_.end, count_,
                        collected_ == nullptr ? 0 : collected_->size());
    };
    const BoundStep* const outer_end = std::exchange(match_.end, nullptr);
    const auto initial_progress = get_progress();
    if (!SearchMessage(*step.graph, *step.descent, input, path_node,
                       ComputeDepth(path_node))) {
      return false;
    }
    if (reports_unknown_ && (evaluation_.checks_pruned_subtrees ||
                             get_progress() == initial_progress)) {
      // Separate sources, since a report must not make the path fail.
      const MessageView root =
          ViewAccess::MakeMessage(*step.descent->layout, input.message);
      SourcePair sources(root);
      MessageWalker(sources, [&](auto node, const MessageLayout& layout,
                                 const FieldPathNode* inner) {
        ReportUnknownFields(node, layout, inner);
        return reports_unknown_;
      }).WalkMessage(input.message, *step.descent->layout, path_node);
    }
    if (match_.end == nullptr) match_.end = outer_end;
    return true;
  }

  // Reports what `..` cannot search in one message. Returns the presence mask
  // of `node`, which the same pass yields.
  template <typename Node>
  ABSL_ATTRIBUTE_NOINLINE uint64_t ReportUnknownFields(
      Node node, const MessageLayout& layout, const FieldPathNode* path_node) {
    if constexpr (std::same_as<Node, WireNode>) {
      uint64_t presence_mask = 0;
      const bool is_declared =
          WireSource(layout, {}).VisitRecords(node, [&](const Record& record) {
            presence_mask |= GetPresenceBit(record.number());
            return layout.FindField(record.number()) != nullptr;
          });
      if (is_declared && !layout.is_any()) return presence_mask;
    }
    const auto report = [&](const FieldPathNode* unknown) {
      *evaluation_.first_unsearched_path = FormatFieldPathForError(unknown);
      reports_unknown_ = false;
      return false;
    };
    const MessageView root = ViewAccess::MakeMessage(layout, node);
    SourcePair sources(root);
    sources.GetSource(node).VisitUnknownFields(
        node, layout, [&](const Record& record) {
          if (layout.FindField(record.number()) != nullptr) return true;
          const UnknownFieldInfo field(record.number());
          const FieldPathNode unknown =
              FieldPathNode::MakeField(path_node, field);
          return report(&unknown);
        });
    if (reports_unknown_ && layout.is_any()) {
      sources.VisitAnyFields(
          node, layout, [&](absl::string_view url, absl::string_view payload) {
            return payload.empty() || layout.FindPayloadType(url) != nullptr ||
                   report(path_node);
          });
    }
    return ~uint64_t{0};
  }

  ABSL_ATTRIBUTE_COLD ABSL_ATTRIBUTE_NOINLINE bool FailTooDeep(
      const FieldPathNode* path_node) {
    return FailAt(path_node, MakeDepthLimitError(max_depth_));
  }

  ABSL_ATTRIBUTE_COLD ABSL_ATTRIBUTE_NOINLINE bool FailUnknownAny(
      const FieldPathNode* path_node, absl::string_view url) {
    return FailAt(
        path_node,
        AttachErrorReason(
            absl::FailedPreconditionError(absl::StrCat(
                FormatFieldPathForError(path_node),
                ": cannot search the payload of this Any, because the schema "
                "lacks its type ",
                FormatKeyForError(path_node, FieldType::TYPE_STRING,
                                  {.bytes = url}))),
            ErrorReason::kUnknownAnyType));
  }

  template <typename Node>
  ABSL_ATTRIBUTE_ALWAYS_INLINE bool SearchMessage(const DescentGraph& graph,
                                                  const DescentNode& descent,
                                                  const FieldValue<Node>& input,
                                                  const FieldPathNode* parent,
                                                  int depth) {
    if (ABSL_PREDICT_FALSE(depth > max_depth_)) return FailTooDeep(parent);
    const bool has_presence_mask = reports_unknown_;
    uint64_t presence_mask =
        has_presence_mask
            ? ReportUnknownFields(input.message, *descent.layout, parent)
            : ~uint64_t{0};
    if (descent.step != nullptr && !RunStep(*descent.step, input, parent)) {
      return false;
    }
    if (descent.children.empty()) {
      return !descent.layout->is_any() ||
             SearchPayload(graph, *descent.layout, input.message, parent,
                           depth);
    }
    // One pass computes which fields may be present; only those are scanned.
    if (!has_presence_mask && descent.children.size() > 1 &&
        !sources_.GetSource(input.message)
             .ComputePresenceMask(input.message, *descent.layout,
                                  presence_mask)) {
      return false;
    }
    if ((presence_mask & descent.children_presence_mask) == 0) return true;
    for (const DescentNode::Child& child : descent.children) {
      if ((presence_mask & GetPresenceBit(child.field->number)) != 0 &&
          !SearchField(graph, child, input.message, parent, depth)) {
        return false;
      }
    }
    return true;
  }

  template <typename Node>
  ABSL_ATTRIBUTE_NOINLINE bool SearchField(const DescentGraph& graph,
                                           const DescentNode::Child& child,
                                           Node node,
                                           const FieldPathNode* parent,
                                           int depth) {
    depth += child.field->is_map ? 2 : 1;
    return ForEachValue(
        sources_.GetSource(node), node, *child.field, parent,
        [&](const FieldValue<Node>& value, const FieldPathNode& path_node) {
          return SearchMessage(graph, *child.descent, value, &path_node, depth);
        });
  }

  template <typename Node>
  ABSL_ATTRIBUTE_NOINLINE bool SearchPayload(const DescentGraph& graph,
                                             const MessageLayout& any,
                                             Node node,
                                             const FieldPathNode* parent,
                                             int depth) {
    return sources_.VisitAnyFields(
        node, any, [&](absl::string_view url, absl::string_view payload) {
          const MessageLayout* type = any.FindPayloadType(url);
          if (type == nullptr) {
            return payload.empty() || !evaluation_.rejects_unknown_any ||
                   FailUnknownAny(parent, url);
          }
          const FieldPathNode path_node =
              FieldPathNode::MakePayload(parent, *type);
          return sources_.wire().VisitPayload(path_node, payload, [&] {
            return SearchMessage(graph, graph.GetPayloadNode(*type),
                                 FieldValue<WireNode>{.message = {&payload, 1}},
                                 &path_node, depth + 1);
          });
        });
  }

  template <typename Node>
  bool EvaluateFieldNames(const BoundStep& step, const FieldValue<Node>& input,
                          const FieldPathNode* parent) {
    auto&& source = sources_.GetSource(input.message);
    return source.VisitFields(
        input.message, *step.message,
        [&](const FieldInfo& field, Node node) {
          size_t count = 0;
          const auto increment_count = [&](const FieldValue<Node>&) {
            return ++count > 0;
          };
          const FieldPathNode path_node =
              FieldPathNode::MakeField(parent, field);
          return (field.repeated
                      ? source.CountElements(node, field, count)
                      : source.VisitSingular(node, field, increment_count)) &&
                 (count == 0 || EvaluateName(step, input, &path_node));
        },
        [](const Record&) { return true; });
  }

  template <typename Node>
  bool EvaluateFilter(const BoundStep& step, const FieldValue<Node>& input,
                      const FieldPathNode* path_node) {
    if (match_.first_absent != nullptr) return true;
    bool is_satisfied = false;
    SupersededObserver* const observer = sources_.wire().set_observer(nullptr);
    const bool ok =
        EvaluatePredicate(*step.predicate, input, path_node, is_satisfied);
    sources_.wire().set_observer(observer);
    return ok && (!is_satisfied || RunStep(*step.next, input, path_node));
  }

  // Sets `found` to whether a kFound step is reached from `step`.
  template <typename Node>
  ABSL_ATTRIBUTE_ALWAYS_INLINE bool EvaluateExists(
      const BoundStep& step, const FieldValue<Node>& input,
      const FieldPathNode* path_node, bool& found) {
    const bool finished = RunStep(step, input, path_node);
    found = std::exchange(found_, false);
    return finished || found;
  }

  template <typename Node>
  ABSL_ATTRIBUTE_ALWAYS_INLINE bool EvaluatePredicate(
      const Predicate& predicate, const FieldValue<Node>& input,
      const FieldPathNode* path_node, bool& is_satisfied) {
    return predicate.kind == Predicate::Kind::kExists
               ? EvaluateExists(*predicate.left, input, path_node, is_satisfied)
               : EvaluateCompoundPredicate(predicate, input, path_node,
                                           is_satisfied);
  }

  template <typename Node>
  ABSL_ATTRIBUTE_NOINLINE bool EvaluateCompoundPredicate(
      const Predicate& predicate, const FieldValue<Node>& input,
      const FieldPathNode* path_node, bool& is_satisfied) {
    if (predicate.kind == Predicate::Kind::kAnyPair) {
      std::vector<Comparable> left;
      std::vector<Comparable> right;
      std::vector<Comparable>* const outer = std::exchange(collected_, &left);
      bool ok = RunStep(*predicate.left, input, path_node);
      collected_ = &right;
      ok = ok && RunStep(*predicate.right, input, path_node);
      collected_ = outer;
      is_satisfied = AnyPairSatisfies(left, predicate.op, right);
      return ok;
    }
    for (const Predicate* part : predicate.parts) {
      if (!EvaluatePredicate(*part, input, path_node, is_satisfied)) {
        return false;
      }
      if (is_satisfied == (predicate.kind == Predicate::Kind::kOr)) break;
    }
    if (predicate.kind == Predicate::Kind::kNot) is_satisfied = !is_satisfied;
    return true;
  }

  // Continues with a computed value.
  bool YieldComputedValue(const BoundStep& step, const Scalar& value,
                          const FieldPathNode* path_node) {
    return RunStep(*step.next, FieldValue<WireNode>{value}, path_node);
  }

  template <typename Node>
  bool EvaluateKey(const BoundStep& step, const FieldValue<Node>& /*input*/,
                   const FieldPathNode* path_node) {
    switch (step.key_kind) {
      case KeyKind::kMapKey:
        return YieldComputedValue(step, *path_node->key, path_node);
      case KeyKind::kIndex:
        return YieldComputedValue(step, {path_node->index}, path_node);
      case KeyKind::kFieldNumber:
        return YieldComputedValue(step, {path_node->field->number}, path_node);
      default:
        return evaluation_.record_key == nullptr ||
               YieldComputedValue(step, {.bytes = *evaluation_.record_key},
                                  path_node);
    }
  }

  template <typename Node>
  bool EvaluateName(const BoundStep& step, const FieldValue<Node>& /*input*/,
                    const FieldPathNode* path_node) {
    const auto& field = *path_node->field->descriptor;
    return YieldComputedValue(
        step,
        {.bytes = field.is_extension() ? field.full_name() : field.name()},
        path_node);
  }

  template <typename Node>
  bool EvaluateLength(const BoundStep& step, const FieldValue<Node>& input,
                      const FieldPathNode* path_node) {
    const absl::string_view text = input.scalar.bytes;
    return YieldComputedValue(
        step,
        {step.field->type == FieldType::TYPE_STRING ? CountCodePoints(text)
                                                    : text.size()},
        path_node);
  }

  template <typename Node>
  bool EvaluateCount(const BoundStep& step, const FieldValue<Node>& input,
                     const FieldPathNode* path_node) {
    const size_t outer = std::exchange(count_, 0);
    const bool ok = RunStep(*step.argument, input, path_node);
    const Scalar count{std::exchange(count_, outer)};
    if (step.field == nullptr) {
      return ok && YieldComputedValue(step, count, path_node);
    }
    const FieldPathNode collection =
        FieldPathNode::MakeField(path_node, *step.field);
    return ok && YieldComputedValue(step, count, &collection);
  }

  template <typename Node>
  bool EvaluateHas(const BoundStep& step, const FieldValue<Node>& input,
                   const FieldPathNode* path_node) {
    bool found = false;
    return EvaluateExists(*step.argument, input, path_node, found) &&
           YieldComputedValue(step, {found ? 1U : 0U}, path_node);
  }

  ABSL_ATTRIBUTE_NOINLINE bool SkipTarget(const FieldPathNode* target) {
    if (evaluation_.skipped++ == 0 &&
        evaluation_.first_skipped_path != nullptr) {
      *evaluation_.first_skipped_path = FormatFieldPathForError(target);
      *evaluation_.first_skip_cause = FormatSkipCause();
    }
    return true;
  }

  std::string FormatSkipCause() const {
    const FieldPathNode& blocked = *blocked_node_;
    if (blocking_member_ != nullptr) {
      const FieldPathNode member =
          FieldPathNode::MakeField(blocked.parent, *blocking_member_);
      return absl::StrCat("the oneof member ", FormatFieldPathForError(&member),
                          " is set");
    }
    if (blocked.kind == FieldPathNode::Kind::kEntry) {
      return absl::StrCat(
          "the map has no key ",
          FormatKeyForError(&blocked, blocked.field->map_key().type,
                            *blocked.key));
    }
    return absl::StrCat("the parent ", FormatFieldPathForError(&blocked),
                        " is absent");
  }

  template <typename Node>
  ABSL_ATTRIBUTE_ALWAYS_INLINE bool EmitValue(const BoundStep& step,
                                              const FieldValue<Node>& input,
                                              const FieldPathNode* path_node) {
    if (ABSL_PREDICT_FALSE(blocked_node_ != nullptr)) {
      return SkipTarget(path_node);
    }
    if (ABSL_PREDICT_FALSE(match_.end != &step)) SetTerminalStep(step);
    if (std::same_as<Node, WireNode> && checks_utf8_ &&
        !CheckUtf8(input.scalar.bytes, sources_.wire())) {
      return false;
    }
    match_.path_node = path_node;
    ViewAccess::AssignValue(input, match_.mutable_value());
    return on_match_(match_);
  }

  ABSL_ATTRIBUTE_NOINLINE void SetTerminalStep(const BoundStep& end) {
    match_.end = &end;
    const bool is_value =
        end.kind == BoundStep::Kind::kEmit && end.field != nullptr;
    checks_utf8_ =
        is_value && end.field->checks_utf8 && evaluation_.checks_utf8;
    ViewAccess::AssignType(is_value ? end.field : nullptr, end.message,
                           match_.mutable_value());
  }

  template <typename Node>
  bool EvaluateContainer(const BoundStep& step, const FieldValue<Node>& input,
                         const FieldPathNode* parent) {
    const FieldPathNode path_node =
        FieldPathNode::MakeField(parent, *step.field);
    return EmitValue(step, input, &path_node);
  }

  template <typename Node>
  bool EvaluateCompare(const BoundStep& step, const FieldValue<Node>& input,
                       const FieldPathNode*) {
    found_ = step.comparison->Matches(input.scalar);
    return !found_;
  }

  template <typename Node>
  bool EvaluateCollect(const BoundStep& step, const FieldValue<Node>& input,
                       const FieldPathNode*) {
    collected_->push_back(MakeComparable(step.field->type, input.scalar));
    return true;
  }

  template <typename Node>
  bool EvaluateFound(const BoundStep&, const FieldValue<Node>&,
                     const FieldPathNode*) {
    found_ = true;
    return false;
  }

  template <typename Node>
  bool EvaluateIncrement(const BoundStep&, const FieldValue<Node>&,
                         const FieldPathNode*) {
    ++count_;
    return true;
  }

  template <typename Node>
  using Method = bool (Evaluator::*)(const BoundStep&, const FieldValue<Node>&,
                                     const FieldPathNode*);
  template <typename Node, Method<Node> kMethod>
  static bool InvokeMethod(Evaluator& self, const BoundStep& step,
                           const FieldValue<Node>& input,
                           const FieldPathNode* path_node) {
    return (self.*kMethod)(step, input, path_node);
  }
  template <typename Node, Method<Node>... kMethods>
  static constexpr std::array kMethodTable = {&InvokeMethod<Node, kMethods>...};

  // In the order of BoundStep::Kind. One function per kind keeps stack frames
  // small.
  template <typename Node>
  static constexpr auto& kDispatchTable =
      kMethodTable<Node, &Evaluator::EvaluateField,
                   &Evaluator::EvaluateElements, &Evaluator::EvaluateSlice,
                   &Evaluator::EvaluateEntries, &Evaluator::EvaluateEntry,
                   &Evaluator::EvaluateOneof, &Evaluator::EvaluateUnknown,
                   &Evaluator::EvaluateAny, &Evaluator::EvaluateDescent,
                   &Evaluator::EvaluateFieldNames, &Evaluator::EvaluateEmbedded,
                   &Evaluator::EvaluateFilter, &Evaluator::EvaluateKey,
                   &Evaluator::EvaluateName, &Evaluator::EvaluateLength,
                   &Evaluator::EvaluateCount, &Evaluator::EvaluateHas,
                   &Evaluator::EmitValue, &Evaluator::EvaluateContainer,
                   &Evaluator::EvaluateCompare, &Evaluator::EvaluateCollect,
                   &Evaluator::EvaluateFound, &Evaluator::EvaluateIncrement>;

  SourcePair sources_;
  MatchState match_;
  absl::FunctionRef<bool(const Match&)> on_match_;
  EvaluationContext& evaluation_;
  int max_depth_;
  bool reports_unknown_;  // Until EvaluationContext::first_unsearched_path has
                          // a value.
  absl::Status status_;
  bool checks_utf8_ = false;  // For the values of match_.end.
  bool found_ = false;
  // Below a guarded step that would create something: the outermost such node,
  // and the oneof member that it would displace, if any.
  const FieldPathNode* blocked_node_ = nullptr;
  const FieldInfo* blocking_member_ = nullptr;
  size_t count_ = 0;
  std::vector<Comparable>* collected_ = nullptr;
};

}  // namespace

absl::Status Evaluate(const PathProgram& program, const MessageView& root,
                      absl::FunctionRef<bool(const Match&)> on_match,
                      EvaluationContext& evaluation) {
  Evaluator evaluator(program, root, on_match, evaluation);
  ViewAccess::VisitNode(root, [&]<typename Node>(Node node) {
    return evaluator.RunStep(program.first_step(),
                             FieldValue<Node>{.message = node}, nullptr);
  });
  return evaluator.status();
}

}  // namespace dynmsg::internal
