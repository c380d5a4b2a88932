#include "tests/property/random_bytes.h"

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "google/protobuf/descriptor.h"
#include "tests/property/model.h"
#include "tests/property/model_schema.h"
#include "tests/property/random.h"
#include "tests/property/random_schema.h"
#include "tests/property/reference_wire.h"

namespace dynmsg::test {
namespace {

constexpr uint32_t kUnknownItem = 77;  // No extension has this number.

class RandomBytesGenerator {
 public:
  RandomBytesGenerator(bool allow_unknown, Random& random)
      : allow_unknown_(allow_unknown), random_(random) {}

  std::string GenerateMessage(const ModelType& type, int depth) {
    if (type.is_any()) return GenerateAny(type, depth);
    const std::vector<const ModelField*> fields = ListFields(type);
    std::string out;
    for (int count = random_.NextInRange(0, 3 + depth * depth); count > 0;
         --count) {
      const ModelField& field = *random_.ChooseElement(fields);
      if (allow_unknown_ && random_.NextOneIn(6)) {
        out += type.is_message_set() ? GenerateSetItem(kUnknownItem, "\x08\x01")
                                     : GenerateUnknownField(field);
      } else if (depth > 0 ||
                 FindContainedType(GetValueField(field)) == nullptr) {
        out += GenerateField(field, depth);
        if (field.repeated && random_.NextOneIn(2)) {
          out += GenerateField(field, depth);
        }
      }
    }
    return out;
  }

 private:
  // The value is always written, so it never merges with another occurrence's
  // URL.
  std::string GenerateAny(const ModelType& any, int depth) {
    const size_t index = random_.NextBelow(kMessageCount);
    const bool empty = random_.NextOneIn(10);
    const std::string url = WrapInRecord(
        any.fields()[0].tag,
        empty
            ? ""
            : absl::StrCat(random_.Choose({"type.googleapis.com", "x.y/z"}),
                           random_.NextOneIn(10) ? "/p.Gone" : "/p.M", index));
    const std::string value = WrapInRecord(
        any.fields()[1].tag,
        empty ? "" : GenerateMessage(GetMessageType(any, index), depth));
    return ConcatenateInRandomOrder(url, value);
  }

  std::string GenerateField(const ModelField& field, int depth) {
    if (field.is_map) {
      return WrapInRecord(field.tag, GenerateMapEntry(field, depth));
    }
    if (field.in_message_set) {
      return GenerateSetItem(field.number,
                             GenerateMessage(field.message(), depth - 1));
    }
    if (const ModelType* type = FindContainedType(field)) {
      return WrapInRecord(field.tag, GenerateMessage(*type, depth - 1));
    }
    if (field.is_string_or_bytes()) {
      return WrapInRecord(field.tag, MakeRandomScalar(field, random_).bytes);
    }
    if (field.packed_tag == field.tag || random_.NextOneIn(2)) {
      const std::string tag = EncodePaddedVarint(field.tag, 5);
      return tag + GenerateNumber(field);
    }
    std::string packed;
    for (size_t i = random_.NextBelow(4); i > 0; --i) {
      packed += GenerateNumber(field);
    }
    return WrapInRecord(field.packed_tag, packed);
  }

  std::string GenerateSetItem(uint32_t number, absl::string_view payload) {
    return WrapInRecord(
        WireFormatLite::kMessageSetItemStartTag,
        ConcatenateInRandomOrder("\x10" + EncodePaddedVarint(number, 0),
                                 "\x1a" + PrefixWithLength(payload)) +
            (number != kUnknownItem ? GenerateUndeclaredRecord() : ""));
  }

  // A parser reserializes an entry when it moves it to the unknown fields,
  // while the wire source returns the original bytes. So these entries are
  // canonical.
  std::string GenerateUnknownEntry(const ModelField& map) {
    const ModelValue key = MakeRandomScalar(map.map_key(), random_);
    return SerializeModelMessage(
        {.type = &map.message(), .fields = {{1, {key}}, {2, {{7}}}}});
  }

  std::string GenerateMapEntry(const ModelField& map, int depth) {
    if (HasUndeclaredValue(map.map_value())) return GenerateUnknownEntry(map);
    std::string key;
    std::string value;
    for (int i = random_.Choose({0, 1, 1, 1, 1, 1, 2}); i > 0; --i) {
      key += GenerateField(map.map_key(), depth);
    }
    for (int i = random_.Choose({0, 1, 1, 1, 1, 1, 2}); i > 0; --i) {
      value += GenerateField(map.map_value(), depth);
    }
    return ConcatenateInRandomOrder(key, value) + GenerateUndeclaredRecord();
  }

  // Sometimes a record that neither a map entry nor a MessageSet item declares.
  std::string GenerateUndeclaredRecord() {
    return allow_unknown_ && random_.NextOneIn(5) ? "\x2a\x01s" : "";
  }

  bool HasUndeclaredValue(const ModelField& field) {
    return allow_unknown_ && field.closed_enum != nullptr &&
           random_.NextOneIn(4);
  }

  std::string GenerateNumber(const ModelField& field) {
    uint64_t raw =
        GetWireNumber(field.type, MakeRandomScalar(field, random_).bits);
    if (field.parent != nullptr &&
        field.parent->descriptor().map_key() == nullptr &&
        HasUndeclaredValue(field)) {
      raw = 7;
    }
    if (field.type == FieldType::TYPE_INT32 && random_.NextOneIn(4)) {
      raw = static_cast<uint32_t>(raw);
    }
    if (field.type == FieldType::TYPE_BOOL && random_.NextOneIn(4)) raw <<= 40;
    if (field.wire_type() == WireFormatLite::WIRETYPE_VARINT) {
      return EncodePaddedVarint(raw, 10);
    }
    return EncodeRecord(field.tag, raw, "")
        .substr(EncodeVarint(field.tag).size());
  }

  // One of them has the number of `field`, with a wire type that it rejects.
  std::string GenerateUnknownField(const ModelField& field) {
    switch (random_.NextBelow(4)) {
      case 0:
        return GenerateField(FindRecordField(*field.parent, kUnknownInt), 0);
      case 1:
        return GenerateField(FindRecordField(*field.parent, kUnknownString), 0);
      case 2:
        return WrapInRecord(
            WireFormatLite::MakeTag(
                902,
                random_.Choose({WireFormatLite::WIRETYPE_START_GROUP,
                                WireFormatLite::WIRETYPE_LENGTH_DELIMITED})),
            "\x08\x01");
      default:
        return field.wire_type() == WireFormatLite::WIRETYPE_FIXED32
                   ? EncodePaddedVarint(WireFormatLite::MakeTag(
                                            static_cast<int>(field.number),
                                            WireFormatLite::WIRETYPE_VARINT),
                                        5) +
                         "\5"
                   : EncodePaddedVarint(WireFormatLite::MakeTag(
                                            static_cast<int>(field.number),
                                            WireFormatLite::WIRETYPE_FIXED32),
                                        5) +
                         "1234";
    }
  }

  std::string WrapInRecord(uint32_t tag, absl::string_view payload) {
    if (WireFormatLite::GetTagWireType(tag) ==
        WireFormatLite::WIRETYPE_START_GROUP) {
      return absl::StrCat(EncodePaddedVarint(tag, 0), payload,
                          EncodePaddedVarint(tag + 1, 0));
    }
    const std::string encoded_tag = EncodePaddedVarint(tag, 5);
    return encoded_tag + PrefixWithLength(payload);
  }

  std::string PrefixWithLength(absl::string_view payload) {
    return absl::StrCat(EncodePaddedVarint(payload.size(), 5), payload);
  }

  // Occasionally padded, to at most `max_size` bytes.
  std::string EncodePaddedVarint(uint64_t value, size_t max_size) {
    std::string out = EncodeVarint(value);
    while (out.size() < max_size &&
           random_.NextOneIn(out.back() == 0 ? 3 : 12)) {
      out.back() = static_cast<char>(out.back() | 0x80);
      out.push_back(0);
    }
    return out;
  }

  std::string ConcatenateInRandomOrder(const std::string& first,
                                       const std::string& second) {
    return random_.NextOneIn(4) ? second + first : first + second;
  }

  bool allow_unknown_;
  Random& random_;
};

uint64_t MakeRandomBits(const ModelField& field, Random& random) {
  const double real =
      random.Choose<double>({0, 0, 1, -0.0, 0.1, -2.5, 1e30,
                             std::numeric_limits<double>::infinity(), NAN});
  switch (field.type) {
    case FieldType::TYPE_FLOAT:
      return std::bit_cast<uint32_t>(static_cast<float>(real));
    case FieldType::TYPE_DOUBLE:
      return std::bit_cast<uint64_t>(real);
    case FieldType::TYPE_BOOL:
      return random.NextBelow(2);
    case FieldType::TYPE_ENUM:
      return static_cast<uint64_t>(
          random.Choose({0, 1, -1, field.closed_enum != nullptr ? 300 : 7}));
    default:
      break;
  }
  using google::protobuf::FieldDescriptor;
  switch (FieldDescriptor::TypeToCppType(field.type)) {
    case FieldDescriptor::CPPTYPE_UINT32:
      return random.Choose<uint32_t>(
          {0, 0, 1, 1, 2, 128, UINT32_MAX, 1U << 31});
    case FieldDescriptor::CPPTYPE_INT32:
      return static_cast<uint64_t>(
          random.Choose({0, 0, 1, 1, 2, 128, -1, INT32_MAX, INT32_MIN}));
    default:
      return random.Choose<uint64_t>({0, 0, 1, 1, 2, 128, UINT64_MAX, INT64_MAX,
                                      uint64_t{1} << 63, uint64_t{1} << 31});
  }
}

}  // namespace

ModelValue MakeRandomScalar(const ModelField& field, Random& random) {
  if (!field.is_string_or_bytes()) return {MakeRandomBits(field, random)};
  if (random.NextOneIn(20)) {
    return {0, std::string(random.NextInRange(120, 130), 'a')};
  }
  return {
      0, random.Choose({"", "a", "a", "b", "ab", "ba \"#'\\\n}", "\xC3\xA9",
                        field.type == FieldType::TYPE_BYTES ? "\xFF\1" : "b"})};
}

std::string MakeRandomBytes(const ModelType& type, BytesOptions options,
                            Random& random) {
  return RandomBytesGenerator(options.allow_unknown, random)
      .GenerateMessage(type, options.depth);
}

}  // namespace dynmsg::test
