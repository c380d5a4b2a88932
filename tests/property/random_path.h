// Random paths, each as text and as steps for the reference.

#ifndef DYNMSG_TESTS_PROPERTY_RANDOM_PATH_H_
#define DYNMSG_TESTS_PROPERTY_RANDOM_PATH_H_

#include <string>
#include <vector>

#include "tests/property/model.h"
#include "tests/property/model_schema.h"
#include "tests/property/random.h"
#include "tests/property/reference_path.h"

namespace dynmsg::test {

struct RandomPath {
  std::string text;
  std::vector<ModelPathStep> steps;
  // The last step's field and type. `field` is null for a root, a payload and
  // `..(Type)`; a oneof's name has neither.
  const ModelField* field = nullptr;
  const ModelType* type = nullptr;  // For messages.
  bool is_container = false;
};

// A path that is valid for the type of `root`, and usually selects present
// values. With `for_edit`, every `[*]` is explicit.
RandomPath MakeRandomPath(const ModelValue& root, bool for_edit,
                          Random& random);

}  // namespace dynmsg::test

#endif  // DYNMSG_TESTS_PROPERTY_RANDOM_PATH_H_
