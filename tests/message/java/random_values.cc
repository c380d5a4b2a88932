#include "tests/message/java/random_values.h"

#include <cstdint>
#include <limits>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "google/protobuf/descriptor.h"
#include "tests/support/files.h"

namespace dynmsg::test {
namespace {

using google::protobuf::FieldDescriptor;

bool IsMapKey(const FieldDescriptor& field) {
  return field.containing_type()->map_key() == &field;
}

std::string GetTextFormatName(const FieldDescriptor& field) {
  if (field.is_extension()) return absl::StrCat("[", field.full_name(), "]");
  return std::string(field.type() == FieldDescriptor::TYPE_GROUP
                         ? field.message_type()->name()
                         : field.name());
}

}  // namespace

const FieldDescriptor& RandomValueGenerator::PickField(const Descriptor& type) {
  std::vector<const FieldDescriptor*> fields;
  type.file()->pool()->FindAllExtensions(&type, &fields);
  for (int i = 0; i < type.field_count(); ++i) fields.push_back(type.field(i));
  const FieldDescriptor* field = PickElement(fields);
  // Resampling favors message and repeated fields, which have more edge cases.
  const bool is_singular_scalar =
      field->message_type() == nullptr && !field->is_repeated();
  return is_singular_scalar ? *PickElement(fields) : *field;
}

RandomValueGenerator::ScalarLiterals RandomValueGenerator::GenerateInteger(
    const FieldDescriptor& field) {
  const auto type = field.cpp_type();
  const bool is_64_bit = type == FieldDescriptor::CPPTYPE_INT64 ||
                         type == FieldDescriptor::CPPTYPE_UINT64;
  const bool is_unsigned = type == FieldDescriptor::CPPTYPE_UINT32 ||
                           type == FieldDescriptor::CPPTYPE_UINT64;
  const int64_t max = is_64_bit ? std::numeric_limits<int64_t>::max()
                                : std::numeric_limits<int32_t>::max();
  int64_t number = GenerateIntBelow(IsMapKey(field) ? 14 : 4);
  // Java sorts unsigned keys as signed.
  if (OneIn(4) && (allows_deviations() || !is_unsigned || !IsMapKey(field))) {
    number = PickElement(std::vector<int64_t>{-1, 300, max, -max - 1});
  }
  const uint64_t bits =
      static_cast<uint64_t>(number) & (2 * static_cast<uint64_t>(max) + 1);
  return {absl::StrCat(is_64_bit ? "i64:" : "i32:", number),
          is_unsigned ? absl::StrCat(bits) : absl::StrCat(number)};
}

bool RandomValueGenerator::IsZeroIncompatibleWithJava(
    const FieldDescriptor& field) const {
  return !allows_deviations() && !field.has_presence() && !field.is_repeated();
}

RandomValueGenerator::ScalarLiterals RandomValueGenerator::GenerateScalar(
    const FieldDescriptor& field) {
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_FLOAT:
    case FieldDescriptor::CPPTYPE_DOUBLE: {
      std::string text = PickString({"0", "-0.0", "1.5", "-0.1", "1e7",
                                     "2.5e-9", "NaN", "Infinity", "-Infinity"});
      // Java's merge drops a -0.0 that has no presence.
      if (text == "-0.0" && IsZeroIncompatibleWithJava(field)) text = "0";
      const bool is_64_bit = field.type() == FieldDescriptor::TYPE_DOUBLE;
      return {(is_64_bit ? "f64:" : "f32:") + text, text};
    }
    case FieldDescriptor::CPPTYPE_BOOL: {
      const std::string text = PickString({"true", "false"});
      return {"bool:" + text, text};
    }
    case FieldDescriptor::CPPTYPE_ENUM: {
      const auto& type = *field.enum_type();
      const int number =
          type.value(GenerateIntBelow(type.value_count()))->number();
      // Java's text parser rejects undeclared enum numbers.
      const bool undeclared =
          generate_undeclared_enums && !type.is_closed() && OneIn(3);
      return {
          absl::StrCat("enum:", type.full_name(), ":", undeclared ? 9 : number),
          absl::StrCat(number)};
    }
    case FieldDescriptor::CPPTYPE_STRING: {
      if (field.type() == FieldDescriptor::TYPE_BYTES) {
        std::string hex = PickString({"", "00", "ff07", "0801"});
        // Java's merge may treat an empty implicit-presence bytes field as set.
        if (hex.empty() && IsZeroIncompatibleWithJava(field)) hex = "61";
        return {"hex:" + hex, "'" + absl::CEscape(DecodeHex(hex)) + "'"};
      }
      const std::string text = IsMapKey(field) && OneIn(2)
                                   ? absl::StrCat("k", GenerateIntBelow(14))
                                   : PickString({"", "a", "b\\n", "\\303\\251",
                                                 "more than a short string"});
      return {"str:" + text, "'" + text + "'"};
    }
    default:
      return GenerateInteger(field);
  }
}

std::string RandomValueGenerator::GenerateFieldText(
    const FieldDescriptor& field, int max_depth) {
  if (field.message_type() == nullptr) {
    return absl::StrCat(GetTextFormatName(field), ":",
                        GenerateScalar(field).text, " ");
  }
  return absl::StrCat(GetTextFormatName(field), "{",
                      GenerateValueText(field, max_depth - 1), "} ");
}

bool RandomValueGenerator::MustBeInitialized(
    const FieldDescriptor& field) const {
  return !allows_deviations() && field.message_type()->name() == "Need" &&
         (field.is_extension() ||
          field.containing_type()->map_value() == &field);
}

std::string RandomValueGenerator::GenerateValueText(
    const FieldDescriptor& field, int max_depth) {
  return MustBeInitialized(field)
             ? "id:1"
             : GenerateMessageText(*field.message_type(), max_depth);
}

std::string RandomValueGenerator::GenerateMessageText(const Descriptor& type,
                                                      int max_depth) {
  std::string text;
  if (type.map_key() != nullptr) {
    text = GenerateFieldText(*type.map_key(), max_depth);
    return text + GenerateFieldText(*type.map_value(), max_depth);
  }
  std::set<const void*> used_fields_and_oneofs;
  for (int remaining = max_depth <= 0
                           ? 0
                           : GenerateIntBelow(type.field_count() > 5 ? 9 : 4);
       remaining > 0; --remaining) {
    const FieldDescriptor& field = PickField(type);
    const void* oneof = field.containing_oneof();
    // A map gets one entry, since Java's text parser keeps duplicate keys.
    if (used_fields_and_oneofs.insert(oneof != nullptr ? oneof : &field)
            .second ||
        (field.is_repeated() && (!field.is_map() || allows_deviations()))) {
      text += GenerateFieldText(field, max_depth);
    }
  }
  return text;
}

std::string RandomValueGenerator::GenerateMessageLiteral(
    const Descriptor& type) {
  return absl::StrCat("txt:", type.full_name(), ":",
                      GenerateMessageText(type, 3));
}

std::string RandomValueGenerator::GenerateCell(const FieldDescriptor& field) {
  if (field.message_type() == nullptr) return GenerateScalar(field).cell;
  return absl::StrCat("txt:", field.message_type()->full_name(), ":",
                      GenerateValueText(field, 2));
}

std::string RandomValueGenerator::GenerateListCells(
    const FieldDescriptor& field) {
  std::string cells = "[\t";
  int count = GenerateIntBelow(4);
  // Java keeps duplicate keys and distinguishes empty from absent extensions.
  if (!allows_deviations() && field.is_map()) count /= 2;
  if (!allows_deviations() && field.is_extension()) ++count;
  for (; count > 0; --count) {
    absl::StrAppend(&cells, GenerateCell(field), "\t");
  }
  return cells + "]";
}

std::string RandomValueGenerator::GenerateUnknownFieldsHex() {
  std::string hex;
  for (int remaining = GenerateIntBelow(3); remaining > 0; --remaining) {
    hex +=
        PickString({"c03e01", "c03e02", "c83e07", "c53e01000000", "c23e0161",
                    "ca3e020801", "c13e0200000000000000", "c33e10020801c43e"});
  }
  return hex;
}

}  // namespace dynmsg::test
