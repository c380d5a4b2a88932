// Resolves user-supplied names and name suffixes to full names.

#ifndef DYNMSG_SCHEMA_INTERNAL_NAMES_H_
#define DYNMSG_SCHEMA_INTERNAL_NAMES_H_

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg::internal {

// The component separator of a kind of name, and its wording in errors.
struct NameResolutionOptions {
  absl::string_view scope_name;  // "the schema"
  absl::string_view kind_name;   // "message type"
  char separator = '.';
};

// Returns the element of `full_names` that equals `name`, or else the only one
// that ends with a separator and `name`. Names in google.protobuf have lower
// priority. With a leading separator, `name` must be fully qualified.
//   NotFound: no match; suggests a similar name.
//   InvalidArgument: several matches; lists them.
absl::StatusOr<std::string> ResolveName(
    absl::string_view name, absl::Span<const std::string> full_names,
    const NameResolutionOptions& options);

// The number of the value `name` of `type`. The error is a MakeValueError.
absl::StatusOr<int> FindEnumNumber(const google::protobuf::EnumDescriptor& type,
                                   absl::string_view name);

// The MakeValueError for a `number` that the closed enum `type` lacks.
absl::Status MakeClosedEnumError(const google::protobuf::EnumDescriptor& type,
                                 int64_t number, absl::StatusCode code);

}  // namespace dynmsg::internal

#endif  // DYNMSG_SCHEMA_INTERNAL_NAMES_H_
