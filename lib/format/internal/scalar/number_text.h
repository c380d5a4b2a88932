// Formats decimal numbers for text format and JSON.

#ifndef DYNMSG_FORMAT_INTERNAL_SCALAR_NUMBER_TEXT_H_
#define DYNMSG_FORMAT_INTERNAL_SCALAR_NUMBER_TEXT_H_

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {

// The buffer size that each Write function requires. Each returns the end of
// its output.
inline constexpr size_t kNumberBufferSize = 32;

// The eight decimal digits of `number`, one per byte, in little-endian order.
// Each step halves the lanes and divides all of them with one multiplication.
inline uint64_t ComputeEightDigits(uint32_t number) {
  const uint64_t four_digit_lanes = number / 10000 | uint64_t{number % 10000}
                                                         << 32;
  const uint64_t high_digit_pairs =
      four_digit_lanes * 10486 >> 20 & 0x7F'0000'007F;
  const uint64_t two_digit_lanes =
      high_digit_pairs | (four_digit_lanes - 100 * high_digit_pairs) << 16;
  const uint64_t high_digits =
      two_digit_lanes * 103 >> 10 & 0x000F'000F'000F'000F;
  return high_digits | (two_digit_lanes - 10 * high_digits) << 8;
}

inline char* WriteDigits(uint64_t digits, int count, char* cursor) {
  const uint64_t text = (digits | 0x3030'3030'3030'3030) >> (64 - 8 * count);
  std::memcpy(cursor, &text, sizeof(text));
  return cursor + count;
}

inline constexpr uint32_t kMinNineDigitNumber = 100'000'000;
char* WriteLongUnsigned(uint64_t number, char* cursor);

// Unlike std::to_chars, this has no branch on the length of a short number.
inline char* WriteUnsigned(uint64_t number, char* cursor) {
  if (number >= kMinNineDigitNumber) return WriteLongUnsigned(number, cursor);
  const uint64_t digits = ComputeEightDigits(static_cast<uint32_t>(number));
  const int leading_zeros = std::countr_zero(digits | uint64_t{1} << 56) / 8;
  return WriteDigits(digits, 8 - leading_zeros, cursor);
}

inline char* WriteInteger(FieldType type, uint64_t bits, char* cursor) {
  if (static_cast<int64_t>(bits) < 0 && IsSigned(type)) {
    *cursor++ = '-';
    bits = 0 - bits;
  }
  return WriteUnsigned(bits, cursor);
}

// The shortest form of a float or double that round-trips: "0.1", "100000",
// "1e+20", "-0", "inf", "-nan".
char* WriteFloatingPoint(FieldType type, const Scalar& value, char* cursor);

constexpr bool IsFloatingPoint(FieldType type) {
  return type == FieldType::TYPE_FLOAT || type == FieldType::TYPE_DOUBLE;
}

constexpr bool Is64BitInteger(FieldType type) {
  return type == FieldType::TYPE_INT64 || type == FieldType::TYPE_UINT64 ||
         type == FieldType::TYPE_SINT64 || type == FieldType::TYPE_FIXED64 ||
         type == FieldType::TYPE_SFIXED64;
}

inline double GetFloatingPointValue(FieldType type, const Scalar& value) {
  return type == FieldType::TYPE_FLOAT ? value.as_float() : value.as_double();
}

// Whether `value` is a NaN whose bits differ from those of "nan" and "-nan".
bool HasNanPayload(FieldType type, const Scalar& value);

}  // namespace dynmsg::internal

#endif  // DYNMSG_FORMAT_INTERNAL_SCALAR_NUMBER_TEXT_H_
