#include "tests/message/java/script_values.h"

#include <bit>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "dynmsg/message/builder.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/view.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/descriptor.pb.h"
#include "google/protobuf/message.h"
#include "google/protobuf/text_format.h"
#include "tests/message/java/oracle_descriptor_set.h"

namespace dynmsg::test {
namespace {

using google::protobuf::FieldDescriptor;
using Kind = Value::Kind;

void ThrowIfInvalid(bool is_valid, absl::string_view text) {
  if (!is_valid) throw ScriptError(absl::StrCat("invalid value ", text));
}

template <typename T>
T UnwrapOrThrow(absl::StatusOr<T> result) {
  ThrowIfInvalid(result.ok(), result.status().message());
  return *std::move(result);
}

std::pair<absl::string_view, absl::string_view> SplitAtColon(
    absl::string_view text) {
  return absl::StrSplit(text, absl::MaxSplits(':', 1));
}

template <typename Integer>
Integer ParseInteger(absl::string_view text) {
  Integer number = 0;
  ThrowIfInvalid(absl::SimpleAtoi(text, &number), text);
  return number;
}

template <typename Float, typename Bits>
Float ParseFloatingPoint(absl::string_view text,
                         bool (*parse)(absl::string_view, Float*)) {
  Bits bits = 0;
  Float number = 0;
  if (absl::ConsumePrefix(&text, "#")) {
    ThrowIfInvalid(absl::SimpleHexAtoi(text, &bits), text);
    return std::bit_cast<Float>(bits);
  }
  ThrowIfInvalid(parse(text, &number), text);
  return number;
}

std::string ParseHex(absl::string_view text) {
  std::string bytes;
  ThrowIfInvalid(absl::HexStringToBytes(text, &bytes), text);
  return bytes;
}

Message ParseTextFormat(const Type& type, absl::string_view text) {
  const std::unique_ptr<google::protobuf::Message> proto(
      Message(type).proto().New());
  google::protobuf::TextFormat::Parser parser;
  parser.AllowPartialMessage(true);
  ThrowIfInvalid(parser.ParseFromString(text, proto.get()), text);
  return UnwrapOrThrow(
      Message::CopyOf(UnwrapOrThrow(MessageView::FromProto(type, *proto))));
}

Value ParseMessageOrEnumLiteral(absl::string_view kind,
                                absl::string_view text) {
  const auto [name, content] = SplitAtColon(text);
  if (kind == "txt") return ParseTextFormat(GetOracleType(name), content);
  if (kind == "msg") {
    return UnwrapOrThrow(
        Message::ParsePartialFrom(GetOracleType(name), ParseHex(content)));
  }
  const auto* type = GetOracleSchema().pool().FindEnumTypeByName(name);
  ThrowIfInvalid(kind == "enum" && type != nullptr, text);
  return Value::Enum(*type, ParseInteger<int>(content));
}

// Equivalent to Java's TextFormat.escapeBytes.
std::string EscapeBytes(absl::string_view bytes) {
  return absl::StrReplaceAll(absl::CEscape(bytes), {{R"(\\)", R"(\\)"},
                                                    {R"(\007)", R"(\a)"},
                                                    {R"(\010)", R"(\b)"},
                                                    {R"(\013)", R"(\v)"},
                                                    {R"(\014)", R"(\f)"}});
}

void AppendFormattedValue(std::string* out, const Value& value) {
  out->append(FormatValue(value));
}

}  // namespace

const Schema& GetOracleSchema() {
  static const Schema* const kSchema = [] {
    google::protobuf::FileDescriptorSet files;
    ThrowIfInvalid(files.ParseFromString(GetOracleDescriptorSet()),
                   "oracle.desc");
    auto* pool = new google::protobuf::DescriptorPool;
    for (const auto& file : files.file()) {
      ThrowIfInvalid(pool->BuildFile(file) != nullptr, file.name());
    }
    return new Schema(Schema::FromPool(*pool));
  }();
  return *kSchema;
}

Type GetOracleType(absl::string_view name) {
  return UnwrapOrThrow(GetOracleSchema().FindType(name));
}

Value ParseLiteral(absl::string_view cell) {
  if (cell == "null") {
    return static_cast<const google::protobuf::EnumValueDescriptor*>(nullptr);
  }
  const auto [kind, text] = SplitAtColon(cell);
  if (kind == "i32") return Value::Int32(ParseInteger<int32_t>(text));
  if (kind == "i64") return Value::Int64(ParseInteger<int64_t>(text));
  if (kind == "f32") {
    return Value::Float(
        ParseFloatingPoint<float, uint32_t>(text, absl::SimpleAtof));
  }
  if (kind == "f64") {
    return Value::Double(
        ParseFloatingPoint<double, uint64_t>(text, absl::SimpleAtod));
  }
  if (kind == "bool") return text == "true";
  if (kind == "hex") return Value::Bytes(ParseHex(text));
  if (kind != "str") return ParseMessageOrEnumLiteral(kind, text);
  std::string unescaped;
  ThrowIfInvalid(absl::CUnescape(text, &unescaped), text);
  return Value::String(unescaped);
}

Value CastToFieldSignedness(const FieldDescriptor& field, const Value& value) {
  const bool is_unsigned =
      field.cpp_type() == FieldDescriptor::CPPTYPE_UINT32 ||
      field.cpp_type() == FieldDescriptor::CPPTYPE_UINT64;
  const Kind kind = value.kind();
  if (kind == Kind::kList) {
    Value::List elements;
    for (const Value& element : value.list()) {
      elements.push_back(CastToFieldSignedness(field, element));
    }
    return elements;
  }
  if (is_unsigned && kind == Kind::kInt32) {
    return Value::Uint32(static_cast<uint32_t>(*value.As<int32_t>()));
  }
  if (is_unsigned && kind == Kind::kInt64) {
    return Value::Uint64(static_cast<uint64_t>(*value.As<int64_t>()));
  }
  if (!is_unsigned && kind == Kind::kUint32) {
    return Value::Int32(static_cast<int32_t>(*value.As<uint32_t>()));
  }
  if (!is_unsigned && kind == Kind::kUint64) {
    return Value::Int64(static_cast<int64_t>(*value.As<uint64_t>()));
  }
  return value;
}

std::string FormatValue(const Value& value) {
  switch (value.kind()) {
    case Kind::kInt32:
    case Kind::kUint32:
      return absl::StrCat("i32:", static_cast<int32_t>(*value.As<int64_t>()));
    case Kind::kInt64:
      return absl::StrCat("i64:", *value.As<int64_t>());
    case Kind::kUint64:
      return absl::StrCat("i64:", static_cast<int64_t>(*value.As<uint64_t>()));
    case Kind::kFloat:
      return absl::StrCat("f32:#",
                          absl::Hex(std::bit_cast<uint32_t>(*value.As<float>()),
                                    absl::kZeroPad8));
    case Kind::kDouble:
      return absl::StrCat(
          "f64:#", absl::Hex(std::bit_cast<uint64_t>(*value.As<double>()),
                             absl::kZeroPad16));
    case Kind::kBool:
      return *value.As<bool>() ? "bool:true" : "bool:false";
    case Kind::kEnum:
      if (value.enum_type() == nullptr) return "null";
      return absl::StrCat("enum:", value.enum_type()->full_name(), ":",
                          *value.As<int32_t>());
    case Kind::kString:
      return "str:" + EscapeBytes(*value.As<std::string>());
    case Kind::kBytes:
      return "hex:" + absl::BytesToHexString(*value.As<std::string>());
    case Kind::kMessage:
      return absl::StrCat("msg:", value.message()->type().full_name(), ":",
                          FormatHexBytes(*value.message()));
    case Kind::kList:
      return "[" + absl::StrJoin(value.list(), ",", AppendFormattedValue) + "]";
    case Kind::kMap:
      break;
  }
  return "{" +
         absl::StrJoin(value.map(), ",",
                       absl::PairFormatter(&AppendFormattedValue, "=",
                                           &AppendFormattedValue)) +
         "}";
}

std::string FormatFieldName(const FieldDescriptor& field) {
  return std::string(field.is_extension() ? field.full_name() : field.name());
}

std::string FormatHexBytes(const MessageOrBuilder& message) {
  return absl::BytesToHexString(
      UnwrapOrThrow(message.Serialize({.deterministic = true})));
}

}  // namespace dynmsg::test
