// A serialization in which equal values of one type are identical, whatever
// their encoding. All NaNs are equal, and an unknown field differs from a known
// one with its number. It serves only to compare and to hash.

#ifndef DYNMSG_SOURCE_INTERNAL_CANONICAL_H_
#define DYNMSG_SOURCE_INTERNAL_CANONICAL_H_

#include <cmath>
#include <limits>
#include <string>

#include "absl/types/span.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/view.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {

struct CanonicalOptions {
  // A valid Any payload of a known type counts as a message, not as bytes.
  bool expand_any = true;
  // The order of unknown fields is significant only among those with the same
  // tag.
  bool sort_unknown_fields = false;
};

struct CanonicalForm {
  CanonicalOptions options = {};
  std::string bytes = {};
  int levels = 0;  // Message nesting, the root included.
};

// `message` must be valid.
CanonicalForm SerializeCanonical(const MessageView& message,
                                 const CanonicalOptions& options = {});

// Serializes `values` as the content of the list or map `field`. A message
// value is given as its serialized bytes. `keys` is ascending, and empty for a
// list.
CanonicalForm SerializeCanonicalCollection(const FieldInfo& field,
                                           absl::Span<const Scalar> keys,
                                           absl::Span<const Scalar> values);

// These compare with `form` and stop at the first difference. Malformed data is
// a difference.
bool MessageMatchesCanonicalForm(const MessageView& message,
                                 const CanonicalForm& form);
bool CollectionMatchesCanonicalForm(const MessageView& parent,
                                    const FieldInfo& field,
                                    const CanonicalForm& form);

// Returns `value`, with any NaN replaced by the default quiet NaN.
inline Scalar CanonicalizeScalar(FieldType type, const Scalar& value) {
  if (type == FieldType::TYPE_FLOAT && std::isnan(value.as_float())) {
    return MakeFloatScalar(std::numeric_limits<float>::quiet_NaN());
  }
  if (type == FieldType::TYPE_DOUBLE && std::isnan(value.as_double())) {
    return MakeDoubleScalar(std::numeric_limits<double>::quiet_NaN());
  }
  return value;
}

}  // namespace dynmsg::internal

#endif  // DYNMSG_SOURCE_INTERNAL_CANONICAL_H_
