#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/status.h"
#include "dynmsg/format/internal/field_names.h"
#include "dynmsg/format/internal/text/text_tokens.h"
#include "dynmsg/format/loss.h"
#include "dynmsg/format/parse.h"
#include "dynmsg/format/print.h"
#include "dynmsg/format/value_text.h"
#include "dynmsg/message/message.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/internal/view_access.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg {
namespace {

using google::protobuf::Descriptor;
using internal::TextToken;
using internal::TextTokenizer;

// Whether `tokens` starts with a text-format field of a well-known type. The
// type's JSON form could start with anything.
bool StartsWithField(const internal::MessageLayout& layout,
                     TextTokenizer tokens) {
  const TextToken name = tokens.Next();
  if (name.IsSymbol('[')) return layout.is_any();
  return internal::FieldNameTable::ForLayout(layout).FindInText(name.text) !=
             nullptr &&
         (tokens.TryConsume(':') || tokens.TryConsume('{') ||
          tokens.TryConsume('<'));
}

// The JSON form of a well-known type, whose quotes may be omitted.
absl::StatusOr<Message> ParseWellKnownJsonForm(const Type& type,
                                               absl::string_view text,
                                               const ReadOptions& options) {
  absl::StatusOr<Message> unmodified_result = ParseJson(type, text, options);
  const TextToken first = TextTokenizer(text).peek();
  if (unmodified_result.ok() || first.IsSymbol('{') || first.IsSymbol('[') ||
      first.text.starts_with('"')) {
    return unmodified_result;
  }
  std::string quoted;
  ABSL_RETURN_IF_ERROR(
      PrintJson(internal::ViewAccess::MakeScalar(
                    internal::FieldType::TYPE_STRING, {.bytes = text}),
                {}, quoted));
  return ParseJson(type, quoted, options);
}

// Replaces the outer braces with spaces, to preserve error columns.
absl::StatusOr<Message> ParseBracedText(const Type& type,
                                        absl::string_view text,
                                        const ReadOptions& options) {
  TextTokenizer tokens(text);
  const TextToken open = tokens.Next();
  TextToken last = open;
  while (tokens.peek().kind != TextToken::Kind::kEnd) last = tokens.Next();
  if (!last.IsSymbol('}')) {
    return absl::InvalidArgumentError(
        "a message that starts with \"{\" must end with \"}\"");
  }
  std::string unbraced_text(text);
  unbraced_text[open.text.data() - text.data()] = ' ';
  unbraced_text[last.text.data() - text.data()] = ' ';
  return ParseText(type, unbraced_text, options);
}

absl::StatusOr<Message> ParseTextOrJson(const Type& type,
                                        absl::string_view text,
                                        const ReadOptions& options) {
  const internal::MessageLayout& layout = type.layout();
  TextTokenizer tokens(text);
  const bool has_braces = tokens.TryConsume('{');
  const bool starts_with_json_key = tokens.peek().text.starts_with('"');
  if (layout.well_known_type() != Descriptor::WELLKNOWNTYPE_UNSPECIFIED &&
      !(starts_with_json_key && layout.is_any()) &&
      !StartsWithField(layout, tokens) &&
      !absl::StripAsciiWhitespace(text).empty()) {
    if (!layout.is_any() || has_braces) {
      return ParseWellKnownJsonForm(type, text, options);
    }
    return absl::InvalidArgumentError(
        "an Any names the type of its payload: [type.googleapis.com/pkg.Type] "
        "{ ... }, or JSON with \"@type\"");
  }
  if (starts_with_json_key) {
    return has_braces ? ParseJson(type, text, options)
                      : ParseJson(type, absl::StrCat("{", text, "}"), options);
  }
  return has_braces ? ParseBracedText(type, text, options)
                    : ParseText(type, text, options);
}

}  // namespace

absl::StatusOr<Message> ParseMessageValue(const Type& type,
                                          absl::string_view text, bool redact) {
  absl::StatusOr<Message> message =
      ParseTextOrJson(type, text, {.partial = true, .redact = redact});
  // No option allows a loss here.
  if (!IsLossError(message.status())) return message;
  return ReclassifyError(message.status(), absl::StatusCode::kInvalidArgument,
                         ErrorReason::kMalformed);
}

}  // namespace dynmsg
