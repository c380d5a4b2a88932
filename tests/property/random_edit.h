// Random edits of every verb, for the reference and for the library.

#ifndef DYNMSG_TESTS_PROPERTY_RANDOM_EDIT_H_
#define DYNMSG_TESTS_PROPERTY_RANDOM_EDIT_H_

#include <string>

#include "absl/status/statusor.h"
#include "dynmsg/edit/edit.h"
#include "dynmsg/schema/schema.h"
#include "tests/property/model.h"
#include "tests/property/random.h"
#include "tests/property/reference_edit.h"

namespace dynmsg::test {

// An edit that is valid for the type of `root`. It writes unknown fields only
// if `allow_unknown`.
EditSpec MakeRandomEdit(const ModelValue& root, bool allow_unknown,
                        Random& random);

// `options.create` is taken from `spec`.
absl::StatusOr<Edit> MakeEdit(const Type& type, const EditSpec& spec,
                              EditOptions options);

std::string DescribeEdit(const EditSpec& spec);

}  // namespace dynmsg::test

#endif  // DYNMSG_TESTS_PROPERTY_RANDOM_EDIT_H_
