// A message as text format in a random layout, with comments at random
// positions.

#ifndef DYNMSG_TESTS_PROPERTY_RANDOM_TEXT_H_
#define DYNMSG_TESTS_PROPERTY_RANDOM_TEXT_H_

#include <string>
#include <vector>

#include "tests/property/model.h"
#include "tests/property/model_schema.h"
#include "tests/property/random.h"

namespace dynmsg::test {

// Follows the path of a map entry that a later one overrides, in
// Comment::owner.
inline constexpr char kOverriddenSuffix[] = ".<overridden>";

struct GeneratedComment {
  std::string text;   // Unique.
  std::string owner;  // The path of the value that it is above, after or in.
};

struct CommentedText {
  std::string text;
  std::vector<GeneratedComment> comments;  // In order.
  bool has_overridden_entries = false;
};

// `message` has no unknown fields.
CommentedText MakeRandomText(const ModelValue& message, Random& random);

// A scalar as text format and paths both read it.
std::string FormatLiteral(const ModelField& field, const ModelValue& value);

}  // namespace dynmsg::test

#endif  // DYNMSG_TESTS_PROPERTY_RANDOM_TEXT_H_
