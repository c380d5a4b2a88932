// A path bound to a type: a graph of steps with all names, tags and literals
// resolved. Each step maps one input value to zero or more inputs of the next
// step.

#ifndef DYNMSG_PATH_INTERNAL_STEP_H_
#define DYNMSG_PATH_INTERNAL_STEP_H_

#include <cstdint>
#include <vector>

#include "dynmsg/path/internal/comparison.h"
#include "dynmsg/path/internal/syntax.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {

class DescentGraph;
struct DescentNode;
struct Predicate;

// What a step does where its field or map entry is absent.
enum class WhenAbsent : uint8_t {
  kNothing,
  kDefault,  // Continues with the default value.
  kCreate,   // Continues as if it had just been created.
};

// What `@key` means for a value.
enum class KeyKind : uint8_t { kNone, kRecord, kIndex, kMapKey, kFieldNumber };

struct BoundStep {
  enum class Kind : uint8_t {
    // From a message.
    kField,       // The singular `field`.
    kElements,    // All of the list `field`.
    kSlice,       // A slice or one element of the list `field`.
    kEntries,     // All values of the map `field`.
    kEntry,       // The value for `key` in the map `field`.
    kOneof,       // The active member of `oneof`, to its entry in `branches`.
    kUnknown,     // Unknown fields, to the `branches` for their wire types.
    kAny,         // The payload of the Any `message`, if its type is `payload`.
    kDescend,     // The matches of the search from `descent`.
    kFieldNames,  // The names of the fields that are set.
    // From any value.
    kEmbedded,  // Bytes, read as `payload`.
    kFilter,    // The value, if it satisfies `predicate`.
    kKey,       // Its index or key.
    kName,      // The name of its field.
    kLength,    // The size of a string or bytes.
    kCount,     // The number of kIncrement steps that `argument` reaches.
    kHas,       // Whether a kFound step is reached from `argument`.
    // Terminal steps.
    kEmit,       // Passes the value to the callback.
    kContainer,  // Passes its list or map `field` to the callback.
    kCompare,    // Acts as kFound if `comparison` holds.
    kCollect,    // Keeps the value, to compare with others.
    kFound,
    kIncrement,
  };

  Kind kind;
  WhenAbsent when_absent = WhenAbsent::kNothing;
  // With kCreate: a new parent or map entry, or a displaced oneof member, makes
  // the targets below it count as skipped.
  bool is_guarded = false;
  bool must_exist = false;  // kSlice: an index out of range is an error.
  // For a terminal step: the path may include a redacted field, so errors must
  // hide the values that are written here.
  bool is_redacted = false;
  KeyKind key_kind = KeyKind::kNone;
  int oneof = -1;
  const BoundStep* next = nullptr;
  // The field to read, or for a terminal step that of the value. Null for a
  // root and a payload, and for kUnknown if it selects every number.
  const FieldInfo* field = nullptr;
  const MessageLayout* message = nullptr;  // The type of the incoming message.
  const MessageLayout* payload = nullptr;
  const Comparison* comparison = nullptr;
  const Predicate* predicate = nullptr;
  const BoundStep* argument = nullptr;
  const DescentGraph* graph = nullptr;
  const DescentNode* descent = nullptr;
  Scalar key = {};
  // As in a Python slice; an index i is i:i+1, or i: for -1.
  int64_t start = 0;
  int64_t stop = INT64_MAX;
  int64_t stride = 1;
  std::vector<const BoundStep*> branches =
      {};  // Null where nothing can follow.
};

// A bound condition.
struct Predicate {
  enum class Kind : uint8_t {
    kOr,
    kAnd,
    kNot,
    kExists,   // A kFound step is reached from `left`.
    kAnyPair,  // `op` holds between values that `left` and `right` collect.
  };

  Kind kind;
  std::vector<const Predicate*> parts = {};
  const BoundStep* left = nullptr;
  const BoundStep* right = nullptr;
  Operator op = Operator::kEqual;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_PATH_INTERNAL_STEP_H_
