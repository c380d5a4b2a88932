// Checks that an edit changed nothing but its targets. Each function returns
// a description of the violation, or an empty string.

#ifndef DYNMSG_TESTS_PROPERTY_BYTE_PRESERVATION_H_
#define DYNMSG_TESTS_PROPERTY_BYTE_PRESERVATION_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "tests/property/model.h"
#include "tests/property/model_schema.h"
#include "tests/property/random_text.h"
#include "tests/property/reference_edit.h"

namespace dynmsg::test {

using TargetPaths = std::vector<std::vector<ConcreteStep>>;

// In each message on the path to a target, the records of all other fields,
// elements and entries are the same bytes in the same order, except that
// discarded records may be removed from the fields that the path enters. Does
// not apply to keep.
std::string FindBytePreservationError(const ModelType& type,
                                      const EditSpec& edit,
                                      const TargetPaths& targets,
                                      absl::string_view before,
                                      absl::string_view after);

// Comments stay in order, unless they belong to what is replaced or removed.
// So do the byte order mark and the kind of line break. With no target the text
// is unchanged, unless it has overridden map entries or payloads with discarded
// records.
std::string FindTextPreservationError(ModelVerb verb,
                                      const TargetPaths& targets,
                                      const CommentedText& before,
                                      absl::string_view after,
                                      bool has_discarded_records);

}  // namespace dynmsg::test

#endif  // DYNMSG_TESTS_PROPERTY_BYTE_PRESERVATION_H_
