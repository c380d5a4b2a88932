#include "dynmsg/format/internal/text/text_guard.h"

#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/base/attributes.h"
#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/internal/redaction.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/format/internal/field_names.h"
#include "dynmsg/format/internal/scalar/number_text.h"
#include "dynmsg/format/internal/scalar/scalar_reader.h"
#include "dynmsg/format/internal/syntax_error.h"
#include "dynmsg/format/internal/text/text_tokens.h"
#include "dynmsg/format/loss.h"
#include "dynmsg/format/parse.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/source/internal/position.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/io/tokenizer.h"
#include "utf8_validity.h"

namespace dynmsg::internal {
namespace {

// libprotobuf finds these too, but blames the token that follows.
absl::Status CheckNamedValue(const FieldInfo& field, bool negative,
                             const TextToken& token) {
  const bool is_word = token.kind == TextToken::Kind::kWord;
  if (field.type == FieldType::TYPE_BOOL && is_word &&
      !ReadBool(BoolSyntax::kTextFormat, token.text).ok()) {
    return MakeExpectedTokenError("true or false", token.text);
  }
  if (field.type != FieldType::TYPE_ENUM) return absl::OkStatus();
  if (is_word) return ReadEnum(*field.descriptor, token.text).status();
  uint64_t number = 0;
  if (field.closed_enum == nullptr || !absl::ascii_isdigit(token.text[0]) ||
      !google::protobuf::io::Tokenizer::ParseInteger(std::string(token.text),
                                                     UINT64_MAX, &number)) {
    return absl::OkStatus();
  }
  return ReadEnum(*field.descriptor, absl::StrCat(negative ? "-" : "", number))
      .status();
}

// A null layout or field means that libprotobuf will skip what is being read.
class TextGuard {
 public:
  struct Options {
    ReadOptions read = {};
    // Paths need the indexes of elements, which are only worth counting once
    // it is known that the walk will fail, or to report losses.
    bool counts_elements = false;
    // If set, the walk fails with `cause` in the field at this offset.
    const char* blamed = nullptr;
    absl::Status cause = absl::OkStatus();
  };

  TextGuard(const MessageLayout& root, absl::string_view text,
            const Options& options)
      : root_(root),
        text_(text),
        options_(options),
        tokens_(text),
        locator_(text, options.read.redact) {}

  absl::StatusOr<TextSurvey> Run() {
    if (!Fields(&root_, {}, '\0')) return status_;
    return survey_;
  }

 private:
  using Counts = absl::flat_hash_map<const FieldInfo*, size_t>;

  // Reads up to `closer`; at the root, to the end.
  bool Fields(const MessageLayout* layout, TraversalPosition at, char closer) {
    Counts counts;
    while (closer == '\0' ? tokens_.peek().kind != TextToken::Kind::kEnd
                          : !tokens_.TryConsume(closer)) {
      if (!Field(layout, at, closer, counts)) return false;
      if (!tokens_.TryConsume(';')) tokens_.TryConsume(',');
    }
    return true;
  }

  bool Field(const MessageLayout* layout, TraversalPosition at, char closer,
             Counts& counts) {
    const TextToken first = tokens_.peek();
    absl::string_view name = first.text;
    std::string bracketed;
    if (first.IsSymbol('[')) {
      if (!BracketedName(at, bracketed)) return false;
      name = bracketed;
    } else if (first.kind == TextToken::Kind::kWord) {
      tokens_.Next();
    } else {
      return FailName(at, closer);
    }
    if (layout == nullptr) return Values(nullptr, at, counts);
    if (layout->is_any() && first.IsSymbol('[')) {
      return Payload(*layout, name, first, at);
    }
    const FieldInfo* field =
        FieldNameTable::ForLayout(*layout).FindInText(name);
    if (field == nullptr && !MaySkip(*layout, name, first, at)) return false;
    if (field != nullptr && first.IsSymbol('[') && field->is_message() &&
        !Check(field->message().GetPrototype().status(), first, at.path_node)) {
      return false;
    }
    if (!Values(field, at, counts)) return false;
    if (field != nullptr && field->is_redacted) {
      locator_.MarkRedactedValue(tokens_.consumed_end());
    }
    return true;
  }

  bool BracketedName(TraversalPosition at, std::string& name) {
    while (!name.ends_with(']')) {
      const TextToken& token = tokens_.peek();
      if (token.kind == TextToken::Kind::kEnd ||
          token.kind == TextToken::Kind::kString || token.IsSymbol('{') ||
          token.IsSymbol('<')) {
        return FailExpected("\"]\"", at.path_node);
      }
      name.append(tokens_.Next().text);
    }
    return true;
  }

  ABSL_ATTRIBUTE_COLD bool FailName(TraversalPosition at, char closer) {
    const TextToken& token = tokens_.peek();
    if (token.kind != TextToken::Kind::kNumber) {
      return FailExpected(
          closer == '\0'
              ? "a field name"
              : absl::StrCat("a field name or ", QuoteForError({&closer, 1})),
          at.path_node);
    }
    return Fail(token, at.path_node,
                MakeValueError({.prefix = "expected a field name, found ",
                                .value = EscapeForError(token.text),
                                .hint = "; unknown fields that were printed by "
                                        "number cannot be read back"}));
  }

  ABSL_ATTRIBUTE_COLD bool MaySkip(const MessageLayout& layout,
                                   absl::string_view name,
                                   const TextToken& token,
                                   TraversalPosition at) {
    if (!layout.descriptor().IsReservedName(name)) {
      return Fail(
          token, at.path_node,
          FieldNameTable::ForLayout(layout).MakeUnknownFieldError(name));
    }
    return IgnoresLosses() ||
           ReportLoss(
               token, at.path_node,
               MakeLossError(absl::StrCat(
                   layout.descriptor().full_name(), " reserves the name ",
                   QuoteForError(name), ", so its value would be dropped")));
  }

  bool Payload(const MessageLayout& any, absl::string_view name,
               const TextToken& token, TraversalPosition at) {
    const absl::string_view url = name.substr(1, name.size() - 2);
    const MessageLayout* type = any.FindPayloadType(url);
    if (type == nullptr) {
      return Fail(token, at.path_node, MakeUnknownPayloadError(url));
    }
    tokens_.TryConsume(':');
    const FieldPathNode step = FieldPathNode::MakePayload(at.path_node, *type);
    return Check(type->GetPrototype().status(), token, at.path_node) &&
           Block(type, {&step, at.depth + 1});
  }

  // What follows a field's name.
  bool Values(const FieldInfo* field, TraversalPosition at, Counts& counts) {
    FieldPathNode step = {};
    if (field != nullptr) {
      step = FieldPathNode::MakeField(at.path_node, *field);
      at.path_node = &step;
      survey_.has_map_entries |= field->is_map;
    }
    const char* const begin = tokens_.consumed_end();
    const auto value = [&] {
      if (options_.counts_elements && field != nullptr && field->repeated &&
          !field->is_map) {
        step = FieldPathNode::MakeElement(step.parent, *field, counts[field]++);
      }
      return Value(field, at) && CheckBlame(begin, at.path_node);
    };
    if (!tokens_.TryConsume(':') && field != nullptr && !field->is_message()) {
      return FailExpected("\":\"", at.path_node);
    }
    if ((field != nullptr && !field->repeated) || !tokens_.TryConsume('[')) {
      return value();
    }
    if (tokens_.TryConsume(']')) return true;
    do {
      if (!value()) return false;
    } while (tokens_.TryConsume(','));
    return tokens_.TryConsume(']') ||
           FailExpected("\",\" or \"]\"", at.path_node);
  }

  bool Value(const FieldInfo* field, TraversalPosition at) {
    if (field == nullptr) {
      const bool is_block =
          tokens_.peek().IsSymbol('{') || tokens_.peek().IsSymbol('<');
      return is_block ? Block(nullptr, {at.path_node, at.depth + 1})
                      : Literal(nullptr, at.path_node);
    }
    if (!field->is_message()) return Literal(field, at.path_node);
    // An entry's message value is written out even if the text has none.
    const bool holds_message = field->is_map && field->map_value().is_message();
    return CheckDepth({at.path_node, at.depth + (holds_message ? 2 : 1)}) &&
           Block(&field->message(),
                 {at.path_node, at.depth + GetDepthIncrement(*field)});
  }

  bool Block(const MessageLayout* layout, TraversalPosition at) {
    if (!CheckDepth(at)) return false;
    if (tokens_.TryConsume('{')) return Fields(layout, at, '}');
    if (tokens_.TryConsume('<')) return Fields(layout, at, '>');
    return FailExpected("\"{\"", at.path_node);
  }

  bool Literal(const FieldInfo* field, const FieldPathNode* path_node) {
    const bool is_string = tokens_.peek().kind == TextToken::Kind::kString;
    if (field != nullptr && field->is_string_or_bytes() != is_string) {
      return FailExpected(
          is_string
              ? absl::StrCat(field->descriptor->type_name(), " without quotes")
              : "a string in quotes",
          path_node);
    }
    if (is_string) {
      return Strings(field != nullptr && field->checks_utf8, path_node);
    }
    const bool negative = tokens_.TryConsume('-');
    const TextToken token = tokens_.peek();
    if (token.kind != TextToken::Kind::kWord &&
        token.kind != TextToken::Kind::kNumber) {
      return FailExpected("a value", path_node);
    }
    tokens_.Next();
    if (field == nullptr) return true;
    if (IsFloatingPoint(field->type)) {
      return IgnoresLosses() || CheckRange(field->type, token, path_node);
    }
    return Check(CheckNamedValue(*field, negative, token), token, path_node);
  }

  bool CheckRange(FieldType type, const TextToken& token,
                  const FieldPathNode* path_node) {
    constexpr size_t kDigitsOfLargestFloat = 39;
    absl::string_view digits = token.text;
    if (digits.size() < kDigitsOfLargestFloat &&
        digits.find_first_of("eE") == digits.npos) {
      return true;
    }
    if (absl::ascii_tolower(digits.back()) == 'f') digits.remove_suffix(1);
    const absl::Status status = ReadFloatingPoint(type, digits).status();
    if (IsLossError(status)) return ReportLoss(token, path_node, status);
    return !absl::IsOutOfRange(status) ||
           ReportLoss(
               token, path_node,
               ReclassifyAsLoss(MakeValueError(
                   {.value = EscapeForError(digits),
                    .suffix = absl::StrCat(
                        " does not fit ",
                        google::protobuf::FieldDescriptor::TypeName(type),
                        ", so it would become inf")})));
  }

  // Adjacent strings are one value.
  bool Strings(bool checks_utf8, const FieldPathNode* path_node) {
    const TextToken first = tokens_.peek();
    // The input is UTF-8, so only escapes can spell anything else.
    std::string escaped;
    while (tokens_.peek().kind == TextToken::Kind::kString) {
      const TextToken token = tokens_.Next();
      if (const absl::Status status = CheckStringToken(token.text);
          !status.ok()) {
        const bool is_truncated =
            token.text.end() == text_.end() &&
            !token.text.substr(1).ends_with(token.text.front());
        return Fail(token, path_node,
                    is_truncated
                        ? AttachErrorReason(status, ErrorReason::kTruncated)
                        : status);
      }
      if (checks_utf8 &&
          (!escaped.empty() || absl::StrContains(token.text, '\\'))) {
        AppendStringToken(token.text, escaped);
      }
    }
    return escaped.empty() || utf8_range::IsStructurallyValid(escaped) ||
           Fail(first, path_node,
                absl::InvalidArgumentError("the string is not valid UTF-8"));
  }

  bool CheckDepth(TraversalPosition at) {
    return at.depth <= root_.max_depth() ||
           Fail(tokens_.peek(), at.path_node,
                MakeDepthLimitError(root_.max_depth()));
  }

  // For the values that have been read since `begin`.
  bool CheckBlame(const char* begin, const FieldPathNode* path_node) {
    if (options_.blamed == nullptr || options_.blamed < begin ||
        options_.blamed >= tokens_.consumed_end()) {
      return true;
    }
    status_ = locator_.Annotate(options_.blamed, path_node, options_.cause);
    return false;
  }

  bool Check(const absl::Status& status, const TextToken& token,
             const FieldPathNode* path_node) {
    return status.ok() || Fail(token, path_node, status);
  }

  bool IgnoresLosses() const {
    return options_.read.lossy && options_.read.losses == nullptr;
  }

  ABSL_ATTRIBUTE_COLD bool ReportLoss(const TextToken& token,
                                      const FieldPathNode* path_node,
                                      const absl::Status& loss) {
    if (!options_.read.lossy) return Fail(token, path_node, loss);
    options_.read.losses->push_back(
        locator_.Annotate(token.text.data(), path_node, loss));
    return true;
  }

  ABSL_ATTRIBUTE_COLD bool FailExpected(absl::string_view what,
                                        const FieldPathNode* path_node) {
    const TextToken& token = tokens_.peek();
    return Fail(token, path_node, MakeExpectedTokenError(what, token.text));
  }

  ABSL_ATTRIBUTE_COLD bool Fail(const TextToken& token,
                                const FieldPathNode* path_node,
                                const absl::Status& cause) {
    status_ = locator_.Annotate(token.text.data(), path_node, cause);
    return false;
  }

  const MessageLayout& root_;
  absl::string_view text_;
  Options options_;
  TextTokenizer tokens_;
  ErrorLocator locator_;
  TextSurvey survey_;
  absl::Status status_;
};

}  // namespace

absl::StatusOr<TextSurvey> GuardText(const MessageLayout& layout,
                                     absl::string_view text,
                                     const ReadOptions& options) {
  if (!options.lossy || options.losses == nullptr) {
    absl::StatusOr<TextSurvey> survey =
        TextGuard(layout, text, {.read = options}).Run();
    if (survey.ok()) return survey;
  }
  return TextGuard(layout, text, {.read = options, .counts_elements = true})
      .Run();
}

absl::Status BlameText(const MessageLayout& layout, absl::string_view text,
                       const char* at, const absl::Status& cause, bool redact) {
  const TextGuard::Options options = {.read = {.lossy = true, .redact = redact},
                                      .counts_elements = true,
                                      .blamed = at,
                                      .cause = cause};
  const absl::Status blamed = TextGuard(layout, text, options).Run().status();
  return blamed.ok() ? ErrorLocator(text, redact).Annotate(at, nullptr, cause)
                     : blamed;
}

}  // namespace dynmsg::internal
