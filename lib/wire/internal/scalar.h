// Values that are not messages, and how each field type encodes them.

#ifndef DYNMSG_WIRE_INTERNAL_SCALAR_H_
#define DYNMSG_WIRE_INTERNAL_SCALAR_H_

#include <bit>
#include <compare>
#include <cstdint>

#include "absl/strings/string_view.h"
#include "dynmsg/wire/internal/record.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg::internal {

using FieldType = google::protobuf::FieldDescriptor::Type;

// A value whose field type is stored separately. Strings and bytes use `bytes`.
// The rest use `bits`: signed integers and enums sign-extended, bools 0 or 1,
// floats and doubles as their bit patterns. The unused member is zero, so equal
// values are equal member by member.
struct Scalar {
  int64_t as_signed() const { return static_cast<int64_t>(bits); }
  float as_float() const {
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  }
  double as_double() const { return std::bit_cast<double>(bits); }

  // Whether a field without presence counts as absent with this value.
  bool is_zero() const { return bits == 0 && bytes.empty(); }

  friend bool operator==(const Scalar&, const Scalar&) = default;

  uint64_t bits = 0;
  absl::string_view bytes = {};
};

inline Scalar MakeSignedScalar(int64_t value) {
  return {.bits = static_cast<uint64_t>(value)};
}
inline Scalar MakeFloatScalar(float value) {
  return {.bits = std::bit_cast<uint32_t>(value)};
}
inline Scalar MakeDoubleScalar(double value) {
  return {.bits = std::bit_cast<uint64_t>(value)};
}

constexpr WireType GetWireType(FieldType type) {
  switch (type) {
    case FieldType::TYPE_DOUBLE:
    case FieldType::TYPE_FIXED64:
    case FieldType::TYPE_SFIXED64:
      return WireType::kFixed64;
    case FieldType::TYPE_FLOAT:
    case FieldType::TYPE_FIXED32:
    case FieldType::TYPE_SFIXED32:
      return WireType::kFixed32;
    case FieldType::TYPE_STRING:
    case FieldType::TYPE_BYTES:
    case FieldType::TYPE_MESSAGE:
      return WireType::kLength;
    case FieldType::TYPE_GROUP:
      return WireType::kStartGroup;
    default:
      return WireType::kVarint;
  }
}

// The type that an unknown field of `type` is read as.
constexpr FieldType GetDefaultFieldType(WireType type) {
  switch (type) {
    case WireType::kVarint:
      return FieldType::TYPE_UINT64;
    case WireType::kFixed64:
      return FieldType::TYPE_FIXED64;
    case WireType::kFixed32:
      return FieldType::TYPE_FIXED32;
    case WireType::kStartGroup:
      return FieldType::TYPE_GROUP;
    default:
      return FieldType::TYPE_BYTES;
  }
}

// Whether Scalar::as_signed is the accessor for `type`.
constexpr bool IsSigned(FieldType type) {
  return type == FieldType::TYPE_INT32 || type == FieldType::TYPE_INT64 ||
         type == FieldType::TYPE_SINT32 || type == FieldType::TYPE_SINT64 ||
         type == FieldType::TYPE_SFIXED32 || type == FieldType::TYPE_SFIXED64 ||
         type == FieldType::TYPE_ENUM;
}

// Converts Record::raw to Scalar::bits.
constexpr uint64_t DecodeBits(FieldType type, uint64_t raw) {
  switch (type) {
    case FieldType::TYPE_INT32:
    case FieldType::TYPE_SFIXED32:
    case FieldType::TYPE_ENUM:
      return static_cast<uint64_t>(int64_t{static_cast<int32_t>(raw)});
    case FieldType::TYPE_UINT32:
      return static_cast<uint32_t>(raw);
    case FieldType::TYPE_SINT32:
      return (static_cast<uint32_t>(raw) >> 1) ^ (0 - (raw & 1));
    case FieldType::TYPE_SINT64:
      return (raw >> 1) ^ (0 - (raw & 1));
    case FieldType::TYPE_BOOL:
      return raw != 0 ? 1 : 0;
    default:
      return raw;
  }
}

// The inverse of DecodeBits.
constexpr uint64_t EncodeBits(FieldType type, uint64_t bits) {
  if (type != FieldType::TYPE_SINT32 && type != FieldType::TYPE_SINT64) {
    return bits;
  }
  return (bits << 1) ^ (0 - (bits >> 63));
}

// The order of map keys of `type`: numbers by value, strings by bytes.
inline std::strong_ordering CompareKeys(FieldType type, const Scalar& a,
                                        const Scalar& b) {
  if (type == FieldType::TYPE_STRING) return a.bytes <=> b.bytes;
  return IsSigned(type) ? a.as_signed() <=> b.as_signed() : a.bits <=> b.bits;
}

}  // namespace dynmsg::internal

#endif  // DYNMSG_WIRE_INTERNAL_SCALAR_H_
