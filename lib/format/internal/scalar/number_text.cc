#include "dynmsg/format/internal/scalar/number_text.h"

#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>

#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {
namespace {

// Parsers convert to float through double. This is the only float whose
// shortest form then rounds to an adjacent value.
constexpr float kDoubleRoundingFloat = 7.038531e-26F;

// `exact_integer_limit` is the bound below which all integers are exact in
// `Float`.
template <typename Float>
char* WriteMagnitude(Float magnitude, Float exact_integer_limit, char* cursor) {
  char* const end = cursor + kNumberBufferSize - 1;
  if (!(magnitude < exact_integer_limit) ||
      (magnitude < Float(1e-4) && magnitude > 0)) {
    return std::to_chars(cursor, end, magnitude, std::chars_format::scientific)
        .ptr;
  }
  const auto integer_part = static_cast<uint64_t>(magnitude);
  if (static_cast<Float>(integer_part) == magnitude) {
    return WriteUnsigned(integer_part, cursor);
  }
  return std::to_chars(cursor, end, magnitude, std::chars_format::fixed).ptr;
}

}  // namespace

char* WriteLongUnsigned(uint64_t number, char* cursor) {
  return WriteDigits(
      ComputeEightDigits(static_cast<uint32_t>(number % kMinNineDigitNumber)),
      8, WriteUnsigned(number / kMinNineDigitNumber, cursor));
}

char* WriteFloatingPoint(FieldType type, const Scalar& value, char* cursor) {
  if (std::signbit(GetFloatingPointValue(type, value))) *cursor++ = '-';
  if (type == FieldType::TYPE_DOUBLE) {
    return WriteMagnitude(std::abs(value.as_double()), 0x1p53, cursor);
  }
  const float magnitude = std::abs(value.as_float());
  if (magnitude == kDoubleRoundingFloat) {
    return std::to_chars(cursor, cursor + kNumberBufferSize - 1, magnitude,
                         std::chars_format::scientific,
                         std::numeric_limits<float>::max_digits10 - 1)
        .ptr;
  }
  return WriteMagnitude(magnitude, 0x1p24F, cursor);
}

bool HasNanPayload(FieldType type, const Scalar& value) {
  if (!IsFloatingPoint(type) ||
      !std::isnan(GetFloatingPointValue(type, value))) {
    return false;
  }
  if (type == FieldType::TYPE_FLOAT) {
    return MakeFloatScalar(std::abs(value.as_float())) !=
           MakeFloatScalar(std::numeric_limits<float>::quiet_NaN());
  }
  return MakeDoubleScalar(std::abs(value.as_double())) !=
         MakeDoubleScalar(std::numeric_limits<double>::quiet_NaN());
}

}  // namespace dynmsg::internal
