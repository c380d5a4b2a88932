// Reads numbers, booleans, enum values and string literals exactly, or returns
// an error:
//   InvalidArgument: the text is not of that kind.
//   OutOfRange: the number does not fit.
// An error that shows the text is a MakeValueError.

#ifndef DYNMSG_FORMAT_INTERNAL_SCALAR_SCALAR_READER_H_
#define DYNMSG_FORMAT_INTERNAL_SCALAR_SCALAR_READER_H_

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg::internal {

// Decimal or 0x hexadecimal. "5.0" and "5e3" are integers too.
absl::StatusOr<Scalar> ReadInteger(FieldType type, absl::string_view text);

// A float or double, rounded to the nearest. A finite number stays finite, and
// underflow to zero is an IsLossError.
absl::StatusOr<Scalar> ReadFloatingPoint(FieldType type,
                                         absl::string_view text);

// ReadInteger or ReadFloatingPoint by `type`, for a value or a filter, where no
// option allows a loss: a number that would round to zero is OutOfRange.
absl::StatusOr<Scalar> ReadNumber(FieldType type, absl::string_view text);

// The forms accepted besides `true` and `false`.
enum class BoolSyntax : uint8_t {
  kStrict,      // Nothing: JSON and paths.
  kTextFormat,  // True, False, t and f.
  kValue,       // Any letter case, 1 and 0: ParseValue.
};

absl::StatusOr<Scalar> ReadBool(BoolSyntax syntax, absl::string_view text);

// A name, or a number that `field` can hold.
absl::StatusOr<Scalar> ReadEnum(const google::protobuf::FieldDescriptor& field,
                                absl::string_view text);

// Checks the quotes and escapes of one string token of text format, which
// libprotobuf would silently convert if invalid.
absl::Status CheckStringToken(absl::string_view token);

// Appends the content of a token that has passed that check.
void AppendStringToken(absl::string_view token, std::string& out);

}  // namespace dynmsg::internal

#endif  // DYNMSG_FORMAT_INTERNAL_SCALAR_SCALAR_READER_H_
