// Encodes new values as the records of a field.

#ifndef DYNMSG_EDIT_INTERNAL_WIRE_FIELD_ENCODER_H_
#define DYNMSG_EDIT_INTERNAL_WIRE_FIELD_ENCODER_H_

#include <string>

#include "absl/types/span.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {

// Appends one record, even if `value` is zero. A message must be serialized.
void AppendRecord(const FieldInfo& field, const Scalar& value,
                  std::string& out);

// Appends one entry of the map `field`.
void AppendEntry(const FieldInfo& field, const Scalar& key, const Scalar& value,
                 std::string& out);

// Appends one record per value or, if `within_packed`, the values without tags.
void AppendElements(const FieldInfo& field, absl::Span<const Scalar> values,
                    bool within_packed, std::string& out);

// Appends a whole list, packed if `field.writes_packed`.
void AppendList(const FieldInfo& field, absl::Span<const Scalar> values,
                std::string& out);

}  // namespace dynmsg::internal

#endif  // DYNMSG_EDIT_INTERNAL_WIRE_FIELD_ENCODER_H_
