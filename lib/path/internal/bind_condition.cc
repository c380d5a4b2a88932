// Binds the condition of a filter.

#include <string>
#include <utility>

#include "absl/base/no_destructor.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "dynmsg/base/status.h"
#include "dynmsg/path/internal/binder.h"
#include "dynmsg/path/internal/comparison.h"
#include "dynmsg/path/internal/step.h"
#include "dynmsg/path/internal/syntax.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {
namespace {

// A bare identifier is a path if `message` has a field of that name, unless
// `other` is a call of which(), which yields a field name.
bool IsPath(const ComparisonOperand& operand, const ComparisonOperand& other,
            const MessageLayout* message) {
  if (!operand.query.has_value()) return false;
  if (operand.literals.empty()) return true;
  if (other.query.has_value() && !other.query->empty() &&
      other.query->back().kind == Selector::Kind::kWhich) {
    return false;
  }
  const std::string& identifier = operand.literals.front().text;
  return message != nullptr && identifier != "true" && identifier != "false" &&
         (Type(*message).FindField(identifier).ok() ||
          message->descriptor().FindOneofByName(identifier) != nullptr);
}

// Returns the operator that is equivalent to `op` with swapped operands.
Operator MirrorOperator(Operator op) {
  switch (op) {
    case Operator::kLess:
      return Operator::kGreater;
    case Operator::kLessOrEqual:
      return Operator::kGreaterOrEqual;
    case Operator::kGreater:
      return Operator::kLess;
    case Operator::kGreaterOrEqual:
      return Operator::kLessOrEqual;
    default:
      return op;
  }
}

Operator LowerInOperator(Operator op) {
  return op == Operator::kIn ? Operator::kEqual : op;
}

}  // namespace

Binder::PredicateOrError Binder::BindCondition(const StaticType& static_type,
                                               const Condition& condition) {
  if (condition.parts.empty()) {
    const auto key = std::pair(static_type.GetCacheKey(), &condition);
    if (!predicate_cache_.contains(key)) {
      predicate_cache_.emplace(key, BindComparison(static_type, condition));
    }
    return predicate_cache_.at(key);
  }
  Predicate predicate{.kind = condition.kind == Condition::Kind::kOr
                                  ? Predicate::Kind::kOr
                              : condition.kind == Condition::Kind::kAnd
                                  ? Predicate::Kind::kAnd
                                  : Predicate::Kind::kNot};
  for (const Condition& part : condition.parts) {
    ABSL_ASSIGN_OR_RETURN(predicate.parts.emplace_back(),
                          BindCondition(static_type, part));
  }
  return AddPredicate(std::move(predicate));
}

Binder::PredicateOrError Binder::BindComparison(const StaticType& static_type,
                                                const Condition& condition) {
  const ComparisonOperand& left = condition.left;
  const ComparisonOperand& right = condition.right;
  TerminalSpec terminal{.kind = BoundStep::Kind::kCompare,
                        .offset = left.offset,
                        .op = LowerInOperator(condition.op)};
  if (condition.kind == Condition::Kind::kBareOperand &&
      left.query.has_value()) {
    static const absl::NoDestructor<Literal> kTrue(
        Literal{Literal::Kind::kName, "true"});
    terminal.is_bare_operand = true;
    terminal.literals = {kTrue.get(), 1};
    return BindExists(static_type, *left.query, terminal);
  }

  bool left_is_path = IsPath(left, right, static_type.message);
  bool right_is_path = IsPath(right, left, static_type.message);
  // If neither operand is a path, an identifier is probably a misspelled field.
  if (!left_is_path && !right_is_path) {
    left_is_path = left.query.has_value();
    right_is_path = !left_is_path && right.query.has_value();
  }
  if (condition.op == Operator::kIn && !right.is_list) {
    if (!right.query.has_value()) {
      return MakeError(
          right.offset,
          "`in` requires a list such as [1, 2], or a list or map field");
    }
    right_is_path = true;
  }
  if (right_is_path && condition.op == Operator::kMatches) {
    return MakeError(right.offset, "=~ requires a quoted regular expression");
  }
  if (left_is_path && right_is_path) {
    return BindPathComparison(static_type, condition);
  }
  if (left_is_path && left.query.has_value()) {
    terminal.literals = right.literals;
    return BindExists(static_type, *left.query, terminal);
  }
  if (!right_is_path || !right.query.has_value()) {
    return MakeError(left.offset,
                     "a condition requires at least one path operand");
  }
  terminal.offset = right.offset;
  terminal.selects_map_keys = condition.op == Operator::kIn;
  terminal.op = MirrorOperator(terminal.op);
  terminal.literals = left.literals;
  return BindExists(static_type, *right.query, terminal);
}

Binder::PredicateOrError Binder::BindExists(const StaticType& static_type,
                                            const SelectorList& query,
                                            TerminalSpec terminal) {
  ABSL_ASSIGN_OR_RETURN(
      const BoundStep* step,
      BindSelectors(static_type, StartQuery(query, terminal)));
  return AddPredicate(
      Predicate{.kind = Predicate::Kind::kExists, .left = step});
}

Binder::PredicateOrError Binder::BindPathComparison(
    const StaticType& static_type, const Condition& condition) {
  Predicate predicate{.kind = Predicate::Kind::kAnyPair,
                      .op = LowerInOperator(condition.op)};
  const auto start = [&](const ComparisonOperand& operand,
                         bool selects_map_keys) {
    return StartQuery(
        *operand.query,  // NOLINT(bugprone-unchecked-optional-access)
        {.kind = BoundStep::Kind::kCollect,
         .offset = operand.offset,
         .selects_map_keys = selects_map_keys});
  };
  const RemainingSelectors left = start(condition.left, false);
  const RemainingSelectors right =
      start(condition.right, condition.op == Operator::kIn);
  ABSL_ASSIGN_OR_RETURN(predicate.left, BindSelectors(static_type, left));
  ABSL_ASSIGN_OR_RETURN(predicate.right, BindSelectors(static_type, right));
  if (!(left.terminal->has_strings && right.terminal->has_strings) &&
      !(left.terminal->has_numbers && right.terminal->has_numbers)) {
    return MakeError(condition.right.offset,
                     "a string cannot be compared with a number");
  }
  return AddPredicate(std::move(predicate));
}

Binder::StepOrError Binder::BindComparisonTerminal(
    const StaticType& static_type, TerminalSpec& terminal) {
  if (terminal.is_bare_operand &&
      (static_type.message != nullptr ||
       static_type.field->type != FieldType::TYPE_BOOL)) {
    return MakeError(terminal.offset,
                     absl::StrCat(DescribeType(static_type),
                                  " is not a bool; compare it with a value, or "
                                  "test its presence with has()"));
  }
  if (static_type.message != nullptr) {
    return MakeError(
        terminal.offset,
        absl::StrCat(DescribeType(static_type),
                     " is a message; compare one of its fields, or "
                     "test its presence with has()"));
  }
  BoundStep step{.kind = terminal.kind, .field = static_type.field};
  if (terminal.kind == BoundStep::Kind::kCollect) {
    (static_type.field->is_string_or_bytes() ? terminal.has_strings
                                             : terminal.has_numbers) = true;
    return AddStep(std::move(step));
  }
  ABSL_ASSIGN_OR_RETURN(Comparison comparison,
                        Comparison::Bind(*static_type.field, terminal.op,
                                         terminal.literals, text_));
  step.comparison = &comparisons_.emplace_back(std::move(comparison));
  return AddStep(std::move(step));
}

}  // namespace dynmsg::internal
