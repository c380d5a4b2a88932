#include "dynmsg/format/internal/json/json_writer.h"

#include <cmath>

#include "absl/strings/string_view.h"
#include "dynmsg/format/internal/json/json_well_known.h"
#include "dynmsg/format/internal/print_buffer.h"
#include "dynmsg/format/internal/scalar/escape.h"
#include "dynmsg/format/internal/scalar/number_text.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg::internal {

void JsonWriter::WriteKey(absl::string_view key) {
  BeginElement();
  out_.Put(TokenStyle::kName, key);
  if (is_pretty_) out_.Put(' ');
}

bool JsonWriter::WriteMapKey(FieldType type, const Scalar& key) {
  bool is_valid = true;
  BeginElement();
  out_.BeginStyle(TokenStyle::kName);
  out_.Put('"');
  if (type == FieldType::TYPE_STRING) {
    is_valid = PutJsonEscaped(key.bytes, out_);
  } else if (type == FieldType::TYPE_BOOL) {
    out_.Put(key.bits != 0 ? "true" : "false");
  } else {
    out_.Commit(WriteInteger(type, key.bits, out_.Reserve(kNumberBufferSize)));
  }
  out_.Put("\":");
  out_.EndStyle();
  if (is_pretty_) out_.Put(' ');
  return is_valid;
}

bool JsonWriter::WriteFloatingPointValue(FieldType type, const Scalar& value) {
  const double number = GetFloatingPointValue(type, value);
  if (std::isnan(number)) {
    out_.Put(TokenStyle::kNumber, "\"NaN\"");
    return !std::signbit(number) && !HasNanPayload(type, value);
  }
  out_.BeginStyle(TokenStyle::kNumber);
  if (std::isinf(number)) {
    out_.Put(number > 0 ? "\"Infinity\"" : "\"-Infinity\"");
  } else {
    out_.Commit(
        WriteFloatingPoint(type, value, out_.Reserve(kNumberBufferSize)));
  }
  out_.EndStyle();
  return true;
}

void JsonWriter::WriteBytes(absl::string_view bytes) {
  out_.BeginStyle(TokenStyle::kString);
  out_.Put('"');
  PutBase64(bytes, out_);
  out_.Put('"');
  out_.EndStyle();
}

void JsonWriter::WriteEnum(const google::protobuf::FieldDescriptor* field,
                           const Scalar& value) {
  if (field != nullptr && value.bits == 0 && IsNullValue(*field)) {
    return WriteKeyword("null");
  }
  const google::protobuf::EnumValueDescriptor* enum_value =
      field == nullptr || options_.enums_as_numbers
          ? nullptr
          : field->enum_type()->FindValueByNumber(static_cast<int>(value.bits));
  if (enum_value == nullptr) {
    return WriteIntegerValue(FieldType::TYPE_INT32, value);
  }
  out_.BeginStyle(TokenStyle::kKeyword);
  out_.Put('"');
  out_.Put(enum_value->name());
  out_.Put('"');
  out_.EndStyle();
}

void JsonWriter::WriteNewline() {
  out_.Put('\n');
  indent_.Put(depth_, out_);
}

}  // namespace dynmsg::internal
