// Random values, and random messages in every encoding that a parser accepts.

#ifndef DYNMSG_TESTS_PROPERTY_RANDOM_BYTES_H_
#define DYNMSG_TESTS_PROPERTY_RANDOM_BYTES_H_

#include <string>

#include "tests/property/model.h"
#include "tests/property/model_schema.h"
#include "tests/property/random.h"

namespace dynmsg::test {

// One of a few values for each type, so that equal values are frequent.
ModelValue MakeRandomScalar(const ModelField& field, Random& random);

struct BytesOptions {
  int depth = 3;  // Levels of messages below this one.
  // Unknown numbers, wrong wire types and values outside closed enums.
  bool allow_unknown = false;
};

// Records come in any order and repeat, which gives split messages, duplicate
// keys and stale oneof members. Packing is mixed, and varints are padded.
std::string MakeRandomBytes(const ModelType& type, BytesOptions options,
                            Random& random);

}  // namespace dynmsg::test

#endif  // DYNMSG_TESTS_PROPERTY_RANDOM_BYTES_H_
