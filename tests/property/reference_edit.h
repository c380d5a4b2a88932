// The reference implementation of edits on the model, independent of the
// planner.

#ifndef DYNMSG_TESTS_PROPERTY_REFERENCE_EDIT_H_
#define DYNMSG_TESTS_PROPERTY_REFERENCE_EDIT_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "tests/property/model.h"
#include "tests/property/random_path.h"

namespace dynmsg::test {

enum class ModelVerb { kSet, kAdd, kDelete, kMerge, kSubstitute, kKeep };

struct EditSpec {
  ModelVerb verb = ModelVerb::kSet;
  std::vector<RandomPath> paths;  // One, unless the verb is keep.
  // One, unless the path ends at a list or map. A map takes entries.
  std::vector<ModelValue> values;
  std::optional<int> index;  // Where to add.
  std::string from;          // Plain text to substitute.
  std::string to;
  bool create = false;
};

struct ModelEditResult {
  bool in_range = true;  // If not, the edit fails.
  ModelValue message;
  std::vector<std::vector<ConcreteStep>> targets;  // None is nested in another.
  size_t selected = 0;                             // Nested targets included.
  size_t skipped = 0;
};

ModelEditResult ApplyToModel(const EditSpec& edit, const ModelValue& message);

}  // namespace dynmsg::test

#endif  // DYNMSG_TESTS_PROPERTY_REFERENCE_EDIT_H_
