// Checks single JSON tokens against what they are to be stored in.

#ifndef DYNMSG_FORMAT_INTERNAL_JSON_JSON_SCALARS_H_
#define DYNMSG_FORMAT_INTERNAL_JSON_JSON_SCALARS_H_

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/format/internal/json/json_tokens.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {

// Succeeds if libprotobuf would store exactly `token` in `field`, which does
// not hold messages. An enum name that the schema lacks is IsLossError.
absl::Status CheckJsonScalar(const FieldInfo& field, const JsonToken& token);

// The same for a Timestamp, Duration or FieldMask.
absl::Status CheckJsonStringForm(const MessageLayout& layout,
                                 const JsonToken& token);

// Reads a map key of `type`. Each key has only one spelling.
absl::StatusOr<Scalar> ReadJsonKey(FieldType type, absl::string_view key);

// The error for a token where `expected` should be.
absl::Status UnexpectedTokenError(absl::string_view expected,
                                  const JsonToken& token);

}  // namespace dynmsg::internal

#endif  // DYNMSG_FORMAT_INTERNAL_JSON_JSON_SCALARS_H_
