#include "dynmsg/format/format.h"

#include <cstddef>
#include <optional>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/status.h"
#include "dynmsg/format/internal/json/json_tokens.h"
#include "dynmsg/format/internal/syntax_error.h"
#include "dynmsg/format/internal/text/text_tokens.h"
#include "dynmsg/format/parse.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/internal/validate.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/source/internal/wire_source.h"
#include "dynmsg/wire/internal/record.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg {
namespace {

using internal::JsonToken;
using internal::MessageLayout;
using internal::TextToken;

constexpr size_t kDetectionPrefixSize = 4096;

// For content that is not binary.
Format DetectTextOrJson(const MessageLayout& layout,
                        absl::string_view content) {
  internal::JsonTokenizer tokens(content);
  const JsonToken first = tokens.Next();
  const auto is_json = [](const JsonToken& token) {
    return token.kind != JsonToken::Kind::kInvalid &&
           token.kind != JsonToken::Kind::kEnd;
  };
  // In text format, a bracket starts the name of an extension or a payload.
  if (first.IsSymbol('[')) {
    return is_json(tokens.peek()) ? Format::kJson : Format::kText;
  }
  const bool may_be_scalar =
      layout.well_known_type() !=
      google::protobuf::Descriptor::WELLKNOWNTYPE_UNSPECIFIED;
  return first.IsSymbol('{') || (may_be_scalar && is_json(first))
             ? Format::kJson
             : Format::kText;
}

// The numbers of top-level records of known and unknown fields.
struct RecordCounts {
  size_t known = 0;
  size_t unknown = 0;
};

// Returns nullopt if the top level of `content` is not well-formed.
std::optional<RecordCounts> CountRecords(const MessageLayout& layout,
                                         absl::string_view content) {
  RecordCounts counts;
  const internal::WireNode node(&content, 1);
  const bool ok = internal::WireSource(layout, node)
                      .VisitRecords(node, [&](internal::Record record) {
                        const bool known =
                            FindRecordField(layout, record) != nullptr;
                        ++(known ? counts.known : counts.unknown);
                        return true;
                      });
  return ok ? std::optional(counts) : std::nullopt;
}

// For content without control bytes at its start.
absl::StatusOr<Format> DetectPrintableFormat(const Type& type,
                                             absl::string_view content) {
  const MessageLayout& layout = type.layout();
  const Format textual_format = DetectTextOrJson(layout, content);
  // Short text often parses as binary by chance, but into unknown fields.
  const std::optional<RecordCounts> counts = CountRecords(layout, content);
  if (!counts.has_value() || counts->known <= counts->unknown ||
      !internal::ValidateWire(layout, content).ok()) {
    return textual_format;
  }
  // A string of 35 bytes in field 1 starts "\n#", as if it were a comment.
  const bool has_fields =
      internal::TextTokenizer(content).peek().kind != TextToken::Kind::kEnd;
  if (!has_fields ||
      !ParseMessage(type, textual_format, content, {.partial = true}).ok()) {
    return Format::kBinary;
  }
  return AttachErrorReason(
      absl::InvalidArgumentError(
          absl::StrCat("the content is a valid ", type.full_name(),
                       " both as binary and as ", GetFormatName(textual_format),
                       "; specify its format")),
      ErrorReason::kInputFormatRequired);
}

}  // namespace

std::optional<Format> FormatFromFileName(absl::string_view path) {
  return ParseFileName(path).encoding.format;
}

absl::StatusOr<Format> DetectFormat(const Type& type,
                                    absl::string_view content) {
  if (content.empty()) return Format::kBinary;
  if (!internal::HasControlBytes(content.substr(0, kDetectionPrefixSize))) {
    return DetectPrintableFormat(type, content);
  }
  // No binary starts with a byte order mark, but some resembles UTF-16 without
  // one.
  if (internal::StripByteOrderMark(content).size() < content.size()) {
    return DetectTextOrJson(type.layout(), content);
  }
  if (!internal::IsLikelyUtf16Or32(content)) return Format::kBinary;
  const std::optional<RecordCounts> counts =
      CountRecords(type.layout(), content);
  return counts.has_value() && counts->known > counts->unknown ? Format::kBinary
                                                               : Format::kText;
}

}  // namespace dynmsg
