// The reference implementation of paths on the model, independent of lib/path.

#ifndef DYNMSG_TESTS_PROPERTY_REFERENCE_PATH_H_
#define DYNMSG_TESTS_PROPERTY_REFERENCE_PATH_H_

#include <functional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "tests/property/model.h"
#include "tests/property/model_schema.h"

namespace dynmsg::test {

// A filter. `key` is null for a value that no list or map holds.
using ModelPredicate =
    std::function<bool(const ModelValue& value, const ModelValue* key)>;

struct ModelPathStep {
  enum class Kind { kField, kOneof, kPayload, kDescendToType };
  // What follows a field. All but a filter are for lists and maps.
  enum class Bracket { kNone, kAll, kIndex, kSlice, kKey, kFilter };

  Kind kind = Kind::kField;
  // After `..`, it matches the fields of its name in any message.
  const ModelField* field = nullptr;
  bool descends = false;
  const ModelType* type = nullptr;
  Bracket bracket = Bracket::kNone;
  int start = 0;  // Or the index.
  int stop = 0;
  int stride = 1;
  ModelValue key = {};
  ModelPredicate filter = {};
};

// How a path is used, which decides what it does where a value is absent.
struct EvaluationOptions {
  bool containers = false;  // A list or map at the end is one target.
  bool compares = false;    // As an operand in a filter.
  bool tests_presence = false;
  bool creates = false;
  bool creates_everywhere = false;
};

struct ModelMatch {
  const std::vector<ConcreteStep>& concrete_path;
  const ModelValue& value;  // For a container, the message that holds it.
  bool is_container;
  bool is_skipped;  // It requires `creates_everywhere`.
};

// Returns whether every index was within its list.
bool EvaluateModelPath(const std::vector<ModelPathStep>& steps,
                       const ModelValue& root, EvaluationOptions options,
                       absl::FunctionRef<void(const ModelMatch&)> on_match);

// The member of the oneof that is set, or null.
const ModelField* FindActiveOneofMember(const ModelValue& message);

}  // namespace dynmsg::test

#endif  // DYNMSG_TESTS_PROPERTY_REFERENCE_PATH_H_
