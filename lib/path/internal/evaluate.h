// Evaluates a bound path on serialized bytes or on a message object.

#ifndef DYNMSG_PATH_INTERNAL_EVALUATE_H_
#define DYNMSG_PATH_INTERNAL_EVALUATE_H_

#include <cstddef>
#include <optional>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/path/internal/program.h"
#include "dynmsg/path/internal/step.h"
#include "dynmsg/path/match.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/source/internal/view_access.h"
#include "dynmsg/source/internal/wire_source.h"
#include "dynmsg/source/view.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {

// Every Match is a MatchState. For a kContainer end, the value is the message
// that holds the list or map.
struct MatchState final : Match {
  static const MatchState& FromMatch(const Match& match) {
    return static_cast<const MatchState&>(match);
  }

  explicit MatchState(const PathProgram& program)
      : Match(GetPlaceholderValue()), program(program) {}

  // Static, since copying a temporary causes a store-forwarding stall.
  static const ValueView& GetPlaceholderValue() {
    static const ValueView value =
        ViewAccess::MakeScalar(FieldType::TYPE_BOOL, {});
    return value;
  }

  Scalar scalar() const { return ViewAccess::scalar(value()); }
  const MessageView& message() const { return ViewAccess::message(value()); }
  using Match::mutable_value;

  const PathProgram& program;
  const BoundStep* end = nullptr;
  const FieldPathNode* path_node = nullptr;
  // The outermost node of `path_node` whose value does not exist yet, or null.
  const FieldPathNode* first_absent = nullptr;
};

struct EvaluationContext {
  const absl::string_view* record_key = nullptr;
  bool checks_utf8 = true;  // False for edits, which may fix it.
  // Whether `..` fails at an Any that has a payload of an unknown type.
  bool rejects_unknown_any = false;
  // Observes the fields that the path reads outside its conditions.
  SupersededObserver* observer = nullptr;
  // As SelectionReport::first_unsearched_path.
  std::optional<std::string>* first_unsearched_path = nullptr;
  // Whether the subtrees that `..` prunes are checked for it even after a
  // match.
  bool checks_pruned_subtrees = false;
  size_t skipped = 0;  // Receives the count of targets below guarded steps.
  // These describe the first of those targets. Set both or neither.
  std::string* first_skipped_path = nullptr;
  std::string* first_skip_cause = nullptr;
};

// Calls `on_match` with each value that `program` selects from `root`, until it
// returns false. The errors are those of Path::Select.
absl::Status Evaluate(const PathProgram& program, const MessageView& root,
                      absl::FunctionRef<bool(const Match&)> on_match,
                      EvaluationContext& evaluation);

}  // namespace dynmsg::internal

#endif  // DYNMSG_PATH_INTERNAL_EVALUATE_H_
