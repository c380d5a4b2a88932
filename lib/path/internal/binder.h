// Checks the syntax of a path against a type and compiles it to steps. Its
// parts are in binder.cc (fields and values), bind_descent.cc, bind_unknown.cc
// and bind_condition.cc.
//
// After `..` or a oneof's name the rest of a path is bound once for each type
// that can occur there. Types for which binding fails select nothing, and it is
// an error only if it fails for all.

#ifndef DYNMSG_PATH_INTERNAL_BINDER_H_
#define DYNMSG_PATH_INTERNAL_BINDER_H_

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/node_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/synchronization/mutex.h"
#include "absl/types/span.h"
#include "dynmsg/path/internal/comparison.h"
#include "dynmsg/path/internal/descent.h"
#include "dynmsg/path/internal/program.h"
#include "dynmsg/path/internal/step.h"
#include "dynmsg/path/internal/syntax.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg::internal {

class Binder {
 public:
  using StepOrError = absl::StatusOr<const BoundStep*>;

  // The arguments, and all syntax passed in later, must outlive the binder.
  Binder(const Type& root, absl::string_view text) : root_(root), text_(text) {}

  StepOrError BindRoot(const SelectorList& query, BindOptions options);

  // Sets BoundStep::is_redacted, once the root is bound.
  void MarkRedactedSteps();

  const std::vector<const BoundStep*>& terminal_steps() const {
    return terminal_steps_;
  }
  bool reads_record_key() const { return reads_record_key_; }

 private:
  struct TerminalSpec;
  using StaticTypeKey = std::tuple<const FieldInfo*, const MessageLayout*,
                                   KeyKind, const FieldInfo*>;
  using SelectorsKey =
      std::tuple<const Selector*, size_t, const TerminalSpec*, bool>;

  // The compile-time type of a value.
  struct StaticType {
    static StaticType FromField(const FieldInfo& field,
                                KeyKind key = KeyKind::kNone);
    StaticTypeKey GetCacheKey() const {
      return {field, message, key_kind, map_key};
    }

    const FieldInfo* field = nullptr;  // Null for the root and payloads.
    const MessageLayout* message = nullptr;
    KeyKind key_kind = KeyKind::kNone;
    const FieldInfo* map_key = nullptr;
  };

  // Specifies the terminal step of a query, which consumes its values.
  struct TerminalSpec {
    BoundStep::Kind kind = BoundStep::Kind::kEmit;
    size_t offset = 0;
    BindOptions options = {};
    bool selects_map_keys = false;  // A map at the end yields its keys.
    bool is_bare_operand = false;   // kCompare: the value must be a bool.
    Operator op = Operator::kEqual;
    absl::Span<const Literal> literals = {};
    // kCollect: the kinds of value that have been bound to it.
    bool has_strings = false;
    bool has_numbers = false;
  };

  // The part of a query that is still to be bound.
  struct RemainingSelectors {
    const Selector* first() const {
      return selectors.empty() ? nullptr : &selectors.front();
    }
    bool StartsWith(Selector::Kind kind) const {
      return !selectors.empty() && selectors.front().kind == kind;
    }
    RemainingSelectors DropFirst() const {
      return {selectors.subspan(1), terminal, is_multi_valued};
    }
    RemainingSelectors MarkMultiValued() const {
      return {selectors, terminal, true};
    }
    SelectorsKey GetCacheKey() const {
      return {selectors.data(), selectors.size(), terminal, is_multi_valued};
    }

    absl::Span<const Selector> selectors;
    TerminalSpec* terminal;
    bool is_multi_valued = false;  // After a wildcard, slice, filter or `..`.
  };

  // binder.cc. `remaining` follows the value, field or function that is named.
  StepOrError BindSelectors(const StaticType& static_type,
                            const RemainingSelectors& remaining);
  StepOrError BindSelector(const StaticType& static_type,
                           const Selector& selector,
                           const RemainingSelectors& remaining);
  StepOrError BindTerminal(const StaticType& static_type,
                           TerminalSpec& terminal);
  StepOrError BindName(const MessageLayout& message, const Selector& selector,
                       const RemainingSelectors& remaining);
  StepOrError BindOneof(const MessageLayout& message, int oneof,
                        const RemainingSelectors& remaining);
  // Checks the literals that which() is compared with.
  absl::Status CheckMemberNames(const google::protobuf::OneofDescriptor& oneof,
                                TerminalSpec& terminal);
  StepOrError BindQualified(const StaticType& static_type,
                            const Selector& selector,
                            const RemainingSelectors& remaining);
  StepOrError BindField(const FieldInfo& field,
                        const RemainingSelectors& remaining, bool only_if_set);
  StepOrError BindSingular(const FieldInfo& field,
                           const RemainingSelectors& remaining,
                           bool only_if_set);
  // `collection_step` visits every value of a list, a map or a set of unknown
  // fields.
  using BindValues =
      absl::FunctionRef<absl::Status(BoundStep&, const RemainingSelectors&)>;
  StepOrError BindCollection(BoundStep collection_step,
                             const RemainingSelectors& remaining,
                             BindValues bind_values);
  absl::Status BindSubscriptOrSlice(const Selector& selector,
                                    const RemainingSelectors& remaining,
                                    BoundStep& collection_step);
  StepOrError BindComputed(BoundStep step, FieldType type,
                           const RemainingSelectors& remaining);
  StepOrError BindKey(const StaticType& static_type, size_t offset,
                      const RemainingSelectors& remaining);
  StepOrError BindLength(const StaticType& static_type, size_t offset,
                         const RemainingSelectors& remaining);
  // Fills `step.branches` for each of `alternatives` that `remaining` binds to.
  absl::Status BindBranches(
      absl::Span<const std::pair<size_t, StaticType>> alternatives,
      const RemainingSelectors& remaining, BoundStep& step);
  static void AllowCreation(const RemainingSelectors& remaining,
                            BoundStep& step);

  // bind_descent.cc
  StepOrError BindDescent(const MessageLayout& message,
                          const Selector& selector,
                          const RemainingSelectors& remaining);
  struct DescentBinding;
  const BoundStep* BindDescentStep(const MessageLayout& message,
                                   DescentBinding& binding);
  absl::Status CheckDescentCanMatch(const DescentNode& root,
                                    DescentBinding& binding);

  // bind_unknown.cc
  StepOrError BindNumber(const MessageLayout& message, const Selector& selector,
                         const RemainingSelectors& remaining);
  StepOrError BindUnknown(const MessageLayout& message,
                          const Selector& selector,
                          std::optional<FieldType> type,
                          const RemainingSelectors& remaining);
  absl::Status BindWireTypes(BoundStep& collection_step,
                             const RemainingSelectors& remaining);
  // Creates a field without a descriptor, for an unknown field or a computed
  // value.
  FieldInfo& CreateField(uint32_t number, FieldType type);
  // Returns the shared field of `type` that has no descriptor and no number.
  const FieldInfo& GetSyntheticField(FieldType type);

  // bind_condition.cc
  using PredicateOrError = absl::StatusOr<const Predicate*>;
  PredicateOrError BindCondition(const StaticType& static_type,
                                 const Condition& condition);
  PredicateOrError BindComparison(const StaticType& static_type,
                                  const Condition& condition);
  PredicateOrError BindPathComparison(const StaticType& static_type,
                                      const Condition& condition);
  PredicateOrError BindExists(const StaticType& static_type,
                              const SelectorList& query, TerminalSpec terminal);
  StepOrError BindComparisonTerminal(const StaticType& static_type,
                                     TerminalSpec& terminal);

  const BoundStep* AddStep(BoundStep step) {
    return &steps_.emplace_back(std::move(step));
  }
  const Predicate* AddPredicate(Predicate predicate) {
    return &predicates_.emplace_back(std::move(predicate));
  }
  RemainingSelectors StartQuery(const SelectorList& query,
                                const TerminalSpec& terminal) {
    return {query, &terminals_.emplace_back(terminal)};
  }
  absl::Status MakeError(size_t offset, absl::string_view cause) const;
  static std::string DescribeType(const StaticType& static_type);

  // The state of one `..`.
  struct DescentBinding {
    const Selector* selector;
    RemainingSelectors remaining;
    const MessageLayout* type = nullptr;                           // ..(Type)
    const google::protobuf::FieldDescriptor* extension = nullptr;  // ..(ext)
    std::vector<const MessageLayout*> visited_types = {};
    absl::Status first_error = absl::OkStatus();
    std::optional<bool> binds_to_payload = {};  // In the whole schema.
    std::optional<DescentGraph> graph = {};
  };

  const Type& root_;
  absl::string_view text_;
  absl::Mutex mutex_;  // Guards binding during evaluation.
  std::deque<BoundStep> steps_;
  std::deque<Predicate> predicates_;
  std::deque<TerminalSpec> terminals_;
  std::deque<UnknownFieldInfo> fields_;
  std::deque<std::vector<Literal>> literals_;
  std::deque<Comparison> comparisons_;
  std::optional<Type> empty_type_;  // A message type with no fields.
  // Memoization, without which binding time is exponential in the number of
  // branching steps.
  absl::flat_hash_map<std::pair<StaticTypeKey, SelectorsKey>, StepOrError>
      step_cache_;
  absl::flat_hash_map<std::pair<StaticTypeKey, const Condition*>,
                      PredicateOrError>
      predicate_cache_;
  absl::node_hash_map<SelectorsKey, DescentBinding> descent_bindings_;
  absl::flat_hash_map<FieldType, const FieldInfo*> synthetic_fields_;
  std::vector<const BoundStep*> terminal_steps_;
  bool reads_record_key_ = false;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_PATH_INTERNAL_BINDER_H_
