// Prints scalar values in text format. See field_names.h for field names.

#ifndef DYNMSG_FORMAT_INTERNAL_TEXT_TEXT_SCALAR_PRINTER_H_
#define DYNMSG_FORMAT_INTERNAL_TEXT_TEXT_SCALAR_PRINTER_H_

#include <string>

#include "dynmsg/format/internal/print_buffer.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg::internal {

// Prints a value of `type`; `field`, if not null, names an enum's values.
// Returns whether a string is valid UTF-8, and whether a NaN round-trips.
bool PutTextScalar(FieldType type,
                   const google::protobuf::FieldDescriptor* field,
                   const Scalar& value, PrintBuffer& out);

// The same for a value of `field`, appended to a string.
bool AppendTextScalar(const FieldInfo& field, const Scalar& value,
                      std::string& out);

}  // namespace dynmsg::internal

#endif  // DYNMSG_FORMAT_INTERNAL_TEXT_TEXT_SCALAR_PRINTER_H_
