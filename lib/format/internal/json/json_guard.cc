#include "dynmsg/format/internal/json/json_guard.h"

#include <algorithm>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/base/attributes.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/internal/redaction.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/format/internal/field_names.h"
#include "dynmsg/format/internal/json/json_scalars.h"
#include "dynmsg/format/internal/json/json_tokens.h"
#include "dynmsg/format/internal/json/json_well_known.h"
#include "dynmsg/format/internal/scalar/number_text.h"
#include "dynmsg/format/internal/syntax_error.h"
#include "dynmsg/format/loss.h"
#include "dynmsg/format/parse.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/source/internal/position.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg::internal {
namespace {

using google::protobuf::Descriptor;
using Kind = JsonToken::Kind;

// The levels of brackets at which a message is cut out as a piece.
constexpr int kPieceHeight = 90;

class NumberSet {
 public:
  // Returns whether `number` is new.
  bool Insert(uint32_t number) {
    if (number >= low_.size()) return high_.insert(number).second;
    const bool is_new = !low_[number];
    low_[number] = true;
    return is_new;
  }

 private:
  std::bitset<256> low_;
  absl::flat_hash_set<uint32_t> high_;
};

// Whether null is a value of `field`, rather than the lack of one.
bool HoldsNull(const FieldInfo& field) {
  return !field.repeated &&
         (field.is_message() ? field.message().descriptor().well_known_type() ==
                                   Descriptor::WELLKNOWNTYPE_VALUE
                             : IsNullValue(*field.descriptor));
}

// The value for "@type" in the object that `tokens` is at, if it has one.
std::optional<JsonToken> FindTypeUrl(JsonTokenizer tokens) {
  std::string storage;
  int64_t level = 0;
  do {
    const JsonToken token = tokens.Next();
    if (token.kind == Kind::kEnd) break;
    if (token.IsSymbol('{') || token.IsSymbol('[')) ++level;
    if (token.IsSymbol('}') || token.IsSymbol(']')) --level;
    if (level == 1 && token.DecodeContent(storage) == "@type" &&
        tokens.TryConsume(':')) {
      return tokens.peek();
    }
  } while (level > 0);
  return std::nullopt;
}

class JsonGuard {
 public:
  JsonGuard(const MessageLayout& root, absl::string_view json,
            const ReadOptions& options)
      : root_(root),
        json_(json),
        lossy_(options.lossy),
        losses_(options.losses),
        tokens_(json),
        locator_(json, options.redact) {}

  absl::StatusOr<JsonSurvey> Run() {
    if (tokens_.peek().IsSymbol('[') &&
        root_.well_known_type() == Descriptor::WELLKNOWNTYPE_UNSPECIFIED) {
      FailExpected("one message (jq -c '.[]' makes JSON Lines of an array)",
                   nullptr);
      return status_;
    }
    if (!Message(root_, {})) return status_;
    if (tokens_.peek().kind == Kind::kEnd) return std::move(survey_);
    FailExpected("the end of one message (several are JSON Lines)", nullptr);
    return status_;
  }

 private:
  // The fields and oneofs that an object has given so far.
  struct Given {
    NumberSet fields;
    NumberSet oneofs;
  };

  // Reads what is between two brackets, calling `item` at each item.
  template <typename Item>
  bool Brackets(char open, char close, const FieldPathNode* path_node,
                Item item) {
    if (!tokens_.TryConsume(open)) {
      return FailExpected(QuoteForError({&open, 1}), path_node);
    }
    const int outer_height = std::exchange(height_, 0);
    if (!tokens_.TryConsume(close)) {
      do {
        if (tokens_.peek().IsSymbol(close)) {
          return FailExpected("another item after the comma", path_node);
        }
        if (!item()) return false;
      } while (tokens_.TryConsume(','));
      if (!tokens_.TryConsume(close)) {
        return FailExpected(
            absl::StrCat("\",\" or ", QuoteForError({&close, 1})), path_node);
      }
    }
    height_ = std::max(outer_height, height_ + 1);
    return true;
  }

  // Calls `member` with each key's token and content, when at its value.
  template <typename Member>
  bool Object(const FieldPathNode* path_node, Member member) {
    std::string storage;
    return Brackets('{', '}', path_node, [&] {
      if (tokens_.peek().kind != Kind::kString) {
        return FailExpected("a key in double quotes", path_node);
      }
      const JsonToken key = tokens_.Next();
      return (tokens_.TryConsume(':') || FailExpected("\":\"", path_node)) &&
             member(key, key.DecodeContent(storage));
    });
  }

  // Runs `read` over the message that `part` describes, and keeps `part` if it
  // turns out to be, or to hold, a piece. Only a whole JSON value can be one.
  template <typename Read>
  bool Part(JsonPart part, bool is_whole_value, Read read) {
    std::vector<JsonPart>& parts = survey_.parts;
    const auto first_inner = static_cast<ptrdiff_t>(parts.size());
    const char* const begin = tokens_.peek().text.data();
    const int outer_height = std::exchange(height_, 0);
    if (!read()) return false;
    if (is_whole_value && height_ >= kPieceHeight) {
      part.piece = {begin, tokens_.consumed_end()};
      height_ = 1;
    }
    height_ = std::max(outer_height, height_);
    if (std::ssize(parts) > first_inner || !part.piece.empty()) {
      std::move(parts.begin() + first_inner, parts.end(),
                std::back_inserter(part.parts));
      parts.erase(parts.begin() + first_inner, parts.end());
      parts.push_back(std::move(part));
    }
    return true;
  }

  bool Enter(const MessageLayout& layout, TraversalPosition at) {
    if (at.depth > root_.max_depth()) {
      return Fail(tokens_.peek(), at.path_node,
                  MakeDepthLimitError(root_.max_depth()));
    }
    return layout.well_known_type() == layout.descriptor().well_known_type() ||
           Fail(tokens_.peek(), at.path_node,
                absl::InvalidArgumentError(absl::StrCat(
                    "the schema's ", layout.descriptor().full_name(),
                    " is not the well-known type, so JSON cannot hold it")));
  }

  bool Message(const MessageLayout& layout, TraversalPosition at) {
    if (!Enter(layout, at)) return false;
    switch (layout.well_known_type()) {
      case Descriptor::WELLKNOWNTYPE_UNSPECIFIED:
        return Fields(layout, at, /*in_any=*/false);
      case Descriptor::WELLKNOWNTYPE_ANY:
        return Any(layout, at);
      case Descriptor::WELLKNOWNTYPE_VALUE:
        return AnyValue(layout, at);
      case Descriptor::WELLKNOWNTYPE_TIMESTAMP:
      case Descriptor::WELLKNOWNTYPE_DURATION:
      case Descriptor::WELLKNOWNTYPE_FIELDMASK:
        return TakeIf(CheckJsonStringForm(layout, tokens_.peek()),
                      at.path_node);
      default:
        return Values(layout.fields()[0], at);
    }
  }

  bool Fields(const MessageLayout& layout, TraversalPosition at, bool in_any) {
    const FieldNameTable& names = FieldNameTable::ForLayout(layout);
    Given given;
    return Object(
        at.path_node, [&](const JsonToken& token, absl::string_view key) {
          if (in_any && key == "@type") {
            return GiveOnce(given.fields, 0, token, at.path_node) && Skip(at);
          }
          const FieldInfo* field = names.FindInJson(key);
          if (field == nullptr) {
            return ((lossy_ && losses_ == nullptr) ||
                    ReportLoss(
                        token, at.path_node,
                        ReclassifyAsLoss(names.MakeUnknownFieldError(key)))) &&
                   Skip(at);
          }
          if (names.IsAmbiguousJsonKey(key)) {
            return FailKey(token, at.path_node, " is a name of two fields");
          }
          if (key != field->descriptor->name()) {
            survey_.proto_names -= field->descriptor->is_extension() ? 0 : 1;
          } else if (key != field->descriptor->json_name()) {
            ++survey_.proto_names;
          }
          return Field(*field, token, at, given);
        });
  }

  bool Field(const FieldInfo& field, const JsonToken& key, TraversalPosition at,
             Given& given) {
    if (!GiveOnce(given.fields, field.number, key, at.path_node)) return false;
    if (tokens_.peek().kind == Kind::kNull && !HoldsNull(field)) {
      return TakeIf(absl::OkStatus(), at.path_node);
    }
    if (field.oneof >= 0 && !given.oneofs.Insert(field.oneof)) {
      return FailKey(
          key, at.path_node,
          absl::StrCat(" is a second member of the oneof ",
                       field.descriptor->containing_oneof()->name()));
    }
    if (field.descriptor->is_extension() && field.is_message() &&
        !Check(field.message().GetPrototype().status(), key, at.path_node)) {
      return false;
    }
    if (!Values(field, at)) return false;
    if (field.is_redacted) {
      survey_.has_redacted_field = true;
      locator_.MarkRedactedValue(tokens_.consumed_end());
    }
    return true;
  }

  // All that `field` holds, in the message at `at`.
  bool Values(const FieldInfo& field, TraversalPosition at) {
    const FieldPathNode whole = FieldPathNode::MakeField(at.path_node, field);
    if (field.is_map) return Map(field, {&whole, at.depth});
    if (!field.repeated) return Value(field, 0, {&whole, at.depth});
    size_t index = 0;
    return Brackets('[', ']', &whole, [&] {
      const FieldPathNode step =
          FieldPathNode::MakeElement(at.path_node, field, index);
      return Value(field, index++, {&step, at.depth});
    });
  }

  bool Map(const FieldInfo& field, TraversalPosition at) {
    absl::flat_hash_set<std::string> keys;
    return Object(
        at.path_node, [&](const JsonToken& token, absl::string_view text) {
          const absl::StatusOr<Scalar> key =
              ReadJsonKey(field.map_key().type, text);
          if (!key.ok()) return Fail(token, at.path_node, key.status());
          if (!keys.emplace(text).second) {
            return FailKey(token, at.path_node, " is given twice");
          }
          const FieldPathNode step =
              FieldPathNode::MakeEntry(at.path_node->parent, field, *key);
          const TraversalPosition entry = {&step, at.depth + 1};
          return Enter(field.message(), entry) &&
                 Part({&field, keys.size() - 1, &field.message()}, false,
                      [&] { return Value(field.map_value(), 0, entry); });
        });
  }

  // `at` has the value's field path, and the depth of the message that holds
  // it.
  bool Value(const FieldInfo& field, size_t index, TraversalPosition at) {
    if (field.is_message()) {
      const MessageLayout& layout = field.message();
      return Part({&field, index, &layout}, true, [&] {
        return Message(layout,
                       {at.path_node, at.depth + GetDepthIncrement(field)});
      });
    }
    if (tokens_.peek().kind == Kind::kNull &&
        field.parent->descriptor().map_key() != nullptr) {
      survey_.null_map_values.push_back(tokens_.peek().text.data());
    }
    const int vote = tokens_.peek().kind == Kind::kNumber ? 1 : -1;
    if (Is64BitInteger(field.type)) survey_.int64_as_numbers += vote;
    if (field.type == FieldType::TYPE_ENUM) survey_.enums_as_numbers += vote;
    return TakeIf(CheckJsonScalar(field, tokens_.peek()), at.path_node);
  }

  // A google.protobuf.Value.
  bool AnyValue(const MessageLayout& layout, TraversalPosition at) {
    const JsonToken& token = tokens_.peek();
    if (token.kind == Kind::kNumber) return Values(layout.fields()[1], at);
    if (token.IsSymbol('{')) return Values(layout.fields()[4], at);
    if (token.IsSymbol('[')) return Values(layout.fields()[5], at);
    return Skip(at);
  }

  bool Any(const MessageLayout& any, TraversalPosition at) {
    const std::optional<JsonToken> url = FindTypeUrl(tokens_);
    if (!url.has_value()) {
      survey_.has_empty_any = true;
      return Object(at.path_node, [&](const JsonToken& key, absl::string_view) {
        return FailKey(key, at.path_node,
                       " is in an Any that has no \"@type\"");
      });
    }
    std::string storage;
    const absl::string_view name = url->DecodeContent(storage);
    const MessageLayout* type =
        url->kind == Kind::kString ? FindJsonPayloadType(any, name) : nullptr;
    if (type == nullptr) {
      return Fail(*url, at.path_node, MakeUnknownPayloadError(name));
    }
    const FieldPathNode step = FieldPathNode::MakePayload(at.path_node, *type);
    const TraversalPosition inner = {&step, at.depth + 1};
    if (!Check(type->GetPrototype().status(), *url, at.path_node) ||
        !Enter(*type, inner)) {
      return false;
    }
    if (type->well_known_type() != Descriptor::WELLKNOWNTYPE_UNSPECIFIED) {
      return WellKnownPayload(*type, inner);
    }
    return Part({.layout = type}, false,
                [&] { return Fields(*type, inner, /*in_any=*/true); });
  }

  bool WellKnownPayload(const MessageLayout& type, TraversalPosition at) {
    NumberSet given;
    return Object(at.path_node, [&](const JsonToken& token,
                                    absl::string_view key) {
      if (key == "@type") {
        return GiveOnce(given, 0, token, at.path_node) && Skip(at);
      }
      if (key != "value") {
        return FailKey(token, at.path_node, " is not \"@type\" or \"value\"");
      }
      return GiveOnce(given, 1, token, at.path_node) &&
             Part({.layout = &type}, true, [&] { return Message(type, at); });
    });
  }

  // Reads any value. Each bracket counts as a level.
  bool Skip(TraversalPosition at) {
    const JsonToken token = tokens_.peek();
    if (!token.IsSymbol('{') && !token.IsSymbol('[')) {
      const bool is_value =
          token.kind == Kind::kString || token.kind == Kind::kNumber ||
          token.kind == Kind::kBool || token.kind == Kind::kNull;
      return is_value ? TakeIf(absl::OkStatus(), at.path_node)
                      : FailExpected("a value", at.path_node);
    }
    const TraversalPosition inner = {at.path_node, at.depth + 1};
    if (inner.depth > root_.max_depth()) {
      return Fail(token, at.path_node, MakeDepthLimitError(root_.max_depth()));
    }
    const auto skip = [&](const auto&...) { return Skip(inner); };
    return token.IsSymbol('{') ? Object(at.path_node, skip)
                               : Brackets('[', ']', at.path_node, skip);
  }

  bool GiveOnce(NumberSet& given, uint32_t number, const JsonToken& key,
                const FieldPathNode* path_node) {
    return given.Insert(number) || FailKey(key, path_node, " is given twice");
  }

  // Moves past the next token, given the result of checking it.
  bool TakeIf(const absl::Status& checked, const FieldPathNode* path_node) {
    return Check(checked, tokens_.Next(), path_node);
  }

  bool Check(const absl::Status& status, const JsonToken& token,
             const FieldPathNode* path_node) {
    return status.ok() ||
           (IsLossError(status) ? ReportLoss(token, path_node, status)
                                : Fail(token, path_node, status));
  }

  ABSL_ATTRIBUTE_COLD bool ReportLoss(const JsonToken& token,
                                      const FieldPathNode* path_node,
                                      const absl::Status& loss) {
    if (!lossy_) return Fail(token, path_node, loss);
    if (losses_ != nullptr) {
      losses_->push_back(locator_.Annotate(token.text.data(), path_node, loss));
    }
    return true;
  }

  ABSL_ATTRIBUTE_COLD bool FailKey(const JsonToken& key,
                                   const FieldPathNode* path_node,
                                   absl::string_view cause) {
    std::string storage;
    return Fail(
        key, path_node,
        MakeValueError({.prefix = "the key ",
                        .value = QuoteForError(key.DecodeContent(storage)),
                        .suffix = cause}));
  }

  ABSL_ATTRIBUTE_COLD bool FailExpected(absl::string_view what,
                                        const FieldPathNode* path_node) {
    return Fail(tokens_.peek(), path_node,
                UnexpectedTokenError(what, tokens_.peek()));
  }

  ABSL_ATTRIBUTE_COLD bool Fail(const JsonToken& token,
                                const FieldPathNode* path_node,
                                const absl::Status& cause) {
    const bool is_truncated =
        token.kind == Kind::kInvalidString && token.text.end() == json_.end();
    status_ = locator_.Annotate(
        token.text.data(), path_node,
        is_truncated ? AttachErrorReason(cause, ErrorReason::kTruncated)
                     : cause);
    return false;
  }

  const MessageLayout& root_;
  absl::string_view json_;
  bool lossy_;
  std::vector<absl::Status>* losses_;
  JsonTokenizer tokens_;
  ErrorLocator locator_;
  // The levels of brackets in what has been read of the innermost open value.
  int height_ = 0;
  JsonSurvey survey_;
  absl::Status status_;
};

}  // namespace

absl::StatusOr<JsonSurvey> GuardJson(const MessageLayout& layout,
                                     absl::string_view json,
                                     const ReadOptions& options) {
  return JsonGuard(layout, json, options).Run();
}

}  // namespace dynmsg::internal
