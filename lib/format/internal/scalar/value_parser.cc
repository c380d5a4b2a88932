#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/internal/redaction.h"
#include "dynmsg/base/status.h"
#include "dynmsg/format/internal/json/json_tokens.h"
#include "dynmsg/format/internal/scalar/number_text.h"
#include "dynmsg/format/internal/scalar/scalar_reader.h"
#include "dynmsg/format/internal/text/text_tokens.h"
#include "dynmsg/format/value_text.h"
#include "dynmsg/message/internal/private_access.h"
#include "dynmsg/message/message.h"
#include "dynmsg/message/value.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/descriptor.h"
#include "utf8_validity.h"

namespace dynmsg {
namespace {

using google::protobuf::FieldDescriptor;
using internal::FieldType;
using internal::Scalar;

absl::Status MakeInvalidValueError(absl::string_view text,
                                   absl::string_view expected) {
  return internal::MakeValueError(
      {.value = QuoteForError(text),
       .suffix = absl::StrCat(" is not ", expected)});
}

absl::StatusOr<std::string> DecodeBytes(absl::string_view text,
                                        BytesStyle style) {
  std::string bytes;
  const absl::string_view trimmed = absl::StripAsciiWhitespace(text);
  switch (style) {
    case BytesStyle::kRaw:
      return std::string(text);
    case BytesStyle::kEscaped:
      if (absl::CUnescape(text, &bytes)) return bytes;
      return MakeInvalidValueError(text,
                                   "C-escaped; a backslash is written \\\\");
    case BytesStyle::kHex:
      if (absl::HexStringToBytes(trimmed, &bytes)) return bytes;
      return MakeInvalidValueError(text, "pairs of hexadecimal digits");
    case BytesStyle::kBase64:
      break;
  }
  if (absl::Base64Unescape(trimmed, &bytes) ||
      absl::WebSafeBase64Unescape(trimmed, &bytes)) {
    return bytes;
  }
  return MakeInvalidValueError(text, "base64");
}

bool IsQuote(char c) { return c == '"' || c == '\''; }

// The content of `text`, which is one string of JSON or of text format.
absl::StatusOr<std::string> UnquoteString(absl::string_view text) {
  std::string content;
  const internal::JsonToken json = internal::JsonTokenizer(text).Next();
  if (json.kind == internal::JsonToken::Kind::kString && json.text == text) {
    return std::string(json.DecodeContent(content));
  }
  if (internal::TextTokenizer(text).peek().text != text) {
    return MakeInvalidValueError(text, "one string in quotes");
  }
  ABSL_RETURN_IF_ERROR(internal::CheckStringToken(text));
  internal::AppendStringToken(text, content);
  return content;
}

// Returns the first index of `separator` in `text`, outside of quotes and
// brackets.
size_t FindSeparator(absl::string_view text, char separator) {
  size_t depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == separator && depth == 0) return i;
    if (absl::StrContains("[{(", c)) ++depth;
    if (absl::StrContains("]})", c) && depth > 0) --depth;
    // An apostrophe within an unquoted word does not start a string.
    if (IsQuote(c) && (i == 0 || !absl::ascii_isalnum(text[i - 1]))) {
      i += internal::TextTokenizer(text.substr(i)).peek().text.size() - 1;
    }
  }
  return text.npos;
}

// Returns the elements between the outer brackets of `text`. A comma may follow
// the last.
absl::StatusOr<std::vector<absl::string_view>> SplitElements(
    absl::string_view text) {
  std::vector<absl::string_view> elements;
  absl::string_view rest = text.substr(1, text.size() - 2);
  while (!(rest = absl::StripAsciiWhitespace(rest)).empty()) {
    const size_t comma = FindSeparator(rest, ',');
    if (comma == 0) {
      return internal::MakeValueError(
          {.value = QuoteForError(text),
           .suffix = " has an empty item; an empty string is written \"\""});
    }
    elements.push_back(absl::StripAsciiWhitespace(rest.substr(0, comma)));
    rest = comma == rest.npos ? "" : rest.substr(comma + 1);
  }
  return elements;
}

bool IsEnclosedBy(char open, absl::string_view text, char close) {
  return text.size() >= 2 && text.front() == open && text.back() == close;
}

absl::StatusOr<Value> ReadScalarValue(FieldType type, absl::string_view text,
                                      BytesStyle bytes) {
  if (type == FieldType::TYPE_STRING) return Value::String(std::string(text));
  if (type == FieldType::TYPE_BYTES) {
    ABSL_ASSIGN_OR_RETURN(std::string content, DecodeBytes(text, bytes));
    return Value::Bytes(std::move(content));
  }
  if (type == FieldType::TYPE_MESSAGE || type == FieldType::TYPE_GROUP ||
      type == FieldType::TYPE_ENUM) {
    return absl::InvalidArgumentError(absl::StrCat(
        "a value of type ", FieldDescriptor::TypeName(type), " needs a field"));
  }
  text = absl::StripAsciiWhitespace(text);
  ABSL_ASSIGN_OR_RETURN(
      const Scalar scalar,
      type == FieldType::TYPE_BOOL
          ? internal::ReadBool(internal::BoolSyntax::kValue, text)
          : internal::ReadNumber(type, text));
  return internal::ValueAccess::MakeScalarValue(type, scalar, nullptr);
}

absl::StatusOr<Value> ApplyRedactionToResult(bool redact,
                                             absl::StatusOr<Value> value) {
  if (value.ok()) return value;
  return internal::ApplyRedaction(redact, std::move(value).status());
}

class ValueParser {
 public:
  ValueParser(const Type& parent, BytesStyle bytes, bool redact)
      : layout_(parent.layout()), bytes_style_(bytes), redact_(redact) {}

  absl::StatusOr<Value> ParseSingleValue(const FieldDescriptor& field,
                                         absl::string_view text) const {
    if (field.message_type() != nullptr) {
      return ParseMessageValue(
          Type(layout_.GetRelatedLayout(*field.message_type())), text, redact_);
    }
    if (field.enum_type() != nullptr) {
      ABSL_ASSIGN_OR_RETURN(
          const Scalar number,
          internal::ReadEnum(field, absl::StripAsciiWhitespace(text)));
      return Value::Enum(*field.enum_type(), static_cast<int>(number.bits));
    }
    if (field.requires_utf8_validation() &&
        !utf8_range::IsStructurallyValid(text)) {
      return MakeInvalidValueError(text, "valid UTF-8");
    }
    return ReadScalarValue(field.type(), text, bytes_style_);
  }

  absl::StatusOr<Value> ParseList(const FieldDescriptor& field,
                                  absl::string_view text) const {
    if (!IsEnclosedBy('[', text, ']')) {
      return MakeInvalidValueError(text, "a list: [a, b]");
    }
    ABSL_ASSIGN_OR_RETURN(const auto elements, SplitElements(text));
    Value::List list;
    list.reserve(elements.size());
    for (const absl::string_view element : elements) {
      absl::StatusOr<Value> value = ParseElement(field, element);
      if (!value.ok()) {
        return AnnotateStatus(
            absl::StrCat("element ", list.size()),
            internal::ApplyRedaction(redact_, value.status()));
      }
      list.push_back(*std::move(value));
    }
    return Value(std::move(list));
  }

  absl::StatusOr<Value> ParseMap(const FieldDescriptor& field,
                                 absl::string_view text) const {
    if (absl::StartsWith(text, "key:")) {
      return ParseMapEntries(field, absl::StrCat("[{", text, "}]"));
    }
    if (IsEnclosedBy('[', text, ']')) return ParseMapEntries(field, text);
    if (!IsEnclosedBy('{', text, '}')) {
      return MakeInvalidValueError(text, "a map: {a: 1, b: 2}");
    }
    ABSL_ASSIGN_OR_RETURN(const auto elements, SplitElements(text));
    const google::protobuf::Descriptor& entry = *field.message_type();
    Value::Map map;
    for (const absl::string_view element : elements) {
      const size_t colon = FindSeparator(element, ':');
      if (colon == element.npos) {
        return MakeInvalidValueError(element, "a pair: KEY: VALUE");
      }
      const absl::string_view key_text = element.substr(0, colon);
      absl::StatusOr<Value> key = ParseElement(*entry.map_key(), key_text);
      absl::StatusOr<Value> value =
          key.ok() ? ParseElement(*entry.map_value(), element.substr(colon + 1))
                   : key;
      if (!value.ok()) {
        return AnnotateStatus(
            absl::StrCat("key ",
                         internal::RedactIf(redact_, EscapeForError(key_text))),
            internal::ApplyRedaction(redact_, value.status()));
      }
      map.emplace_back(*std::move(key), *std::move(value));
    }
    return Value(std::move(map));
  }

 private:
  // A value within a list or map, where it may be in quotes.
  absl::StatusOr<Value> ParseElement(const FieldDescriptor& field,
                                     absl::string_view text) const {
    text = absl::StripAsciiWhitespace(text);
    if (text.empty() || !IsQuote(text[0]) || field.message_type() != nullptr) {
      return ParseSingleValue(field, text);
    }
    ABSL_ASSIGN_OR_RETURN(std::string content, UnquoteString(text));
    if (field.type() == FieldType::TYPE_BYTES &&
        bytes_style_ == BytesStyle::kEscaped) {
      return Value::Bytes(std::move(content));
    }
    return ParseSingleValue(field, content);
  }

  absl::StatusOr<Value> ParseMapEntries(const FieldDescriptor& field,
                                        absl::string_view text) const {
    ABSL_ASSIGN_OR_RETURN(const Value entries, ParseList(field, text));
    const google::protobuf::Descriptor& type = *field.message_type();
    Value::Map map;
    for (const Value& entry : entries.list()) {
      ABSL_ASSIGN_OR_RETURN(Value key,
                            entry.message()->GetField(type.map_key()));
      ABSL_ASSIGN_OR_RETURN(Value value,
                            entry.message()->GetField(type.map_value()));
      map.emplace_back(std::move(key), std::move(value));
    }
    return Value(std::move(map));
  }

  const internal::MessageLayout& layout_;
  BytesStyle bytes_style_;
  bool redact_;
};

}  // namespace

absl::StatusOr<BytesStyle> ParseBytesStyle(absl::string_view name) {
  if (name == "escaped") return BytesStyle::kEscaped;
  if (name == "raw") return BytesStyle::kRaw;
  if (name == "hex") return BytesStyle::kHex;
  if (name == "base64") return BytesStyle::kBase64;
  return absl::InvalidArgumentError(
      absl::StrCat(QuoteForError(name),
                   " is not a bytes style: escaped, raw, hex or base64"));
}

absl::StatusOr<Value> ParseScalarValue(FieldType type, absl::string_view text,
                                       BytesStyle bytes, bool redact) {
  return ApplyRedactionToResult(redact, ReadScalarValue(type, text, bytes));
}

absl::StatusOr<Value> ParseValue(const Type& parent,
                                 const FieldDescriptor& field,
                                 absl::string_view text,
                                 const ParseValueOptions& options) {
  ABSL_ASSIGN_OR_RETURN(const Type owner,
                        parent.schema().TypeOf(*field.containing_type()));
  const internal::FieldInfo* info =
      owner.layout().FindField(static_cast<uint32_t>(field.number()));
  const bool redact = options.redact || info == nullptr || info->is_redacted;
  const ValueParser parser(parent, options.bytes, redact);
  if (options.whole && field.is_repeated()) {
    text = absl::StripAsciiWhitespace(text);
    return ApplyRedactionToResult(redact, field.is_map()
                                              ? parser.ParseMap(field, text)
                                              : parser.ParseList(field, text));
  }
  return ApplyRedactionToResult(
      redact,
      parser.ParseSingleValue(
          field.is_map() ? *field.message_type()->map_value() : field, text));
}

}  // namespace dynmsg
