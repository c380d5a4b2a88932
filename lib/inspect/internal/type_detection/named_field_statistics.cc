#include "dynmsg/inspect/internal/type_detection/named_field_statistics.h"

#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg::internal {
namespace {

using google::protobuf::Descriptor;

constexpr size_t kMaxSampledTextBytes = size_t{2} << 20;

absl::string_view StripQuotes(absl::string_view text) {
  return absl::StripSuffix(absl::StripPrefix(text, "\""), "\"");
}

// Consumes a field name, a key, or an extension name or type URL with its
// brackets. If there is none, skips one token and returns "".
absl::string_view ConsumeFieldName(TextTokenizer& tokens) {
  const TextToken first = tokens.Next();
  if (!first.IsSymbol('[')) {
    return first.kind == TextToken::Kind::kSymbol ? ""
                                                  : StripQuotes(first.text);
  }
  while (tokens.peek().kind != TextToken::Kind::kEnd &&
         !tokens.Next().IsSymbol(']')) {
  }
  return {first.text.data(), tokens.consumed_end()};
}

int64_t ComputeMaxNamedPoints(const NamedFieldNode& message) {
  int64_t points = 0;
  for (const auto& [name, node] : message.children) {
    points += kFieldPoints + ComputeMaxNamedPoints(node);
  }
  return points;
}

class NamedFieldScorer {
 public:
  NamedFieldScorer(bool is_json, TypeScorer& scorer)
      : is_json_(is_json), scorer_(scorer) {}

  int64_t ScoreMessage(const MessageLayout& type, const NamedFieldNode& message,
                       int depth) {
    if (type.is_any() && message.children.contains("@type")) {
      return scorer_.AddMatch(depth) - kFieldPoints +
             ComputeMaxNamedPoints(message);
    }
    int64_t points = 0;
    for (const auto& [name, node] : message.children) {
      if (type.is_any() && absl::StartsWith(name, "[")) {
        points += scorer_.AddMatch(depth) + ComputeMaxNamedPoints(node);
      } else if (const FieldInfo* field = FindField(type, name)) {
        points += ScoreField(*field, node, depth);
      } else {
        points += scorer_.AddUnknownField();
      }
    }
    return points;
  }

 private:
  const FieldInfo* FindField(const MessageLayout& type,
                             absl::string_view name) const {
    const bool is_extension =
        absl::ConsumePrefix(&name, "[") && absl::ConsumeSuffix(&name, "]");
    for (const FieldInfo& field :
         is_extension ? type.extensions() : type.fields()) {
      const auto& descriptor = *field.descriptor;
      if (name == (is_extension ? descriptor.full_name() : descriptor.name()) ||
          (is_json_ && name == descriptor.json_name()) ||
          (field.type == FieldType::TYPE_GROUP &&
           name == descriptor.message_type()->name())) {
        return &field;
      }
    }
    return nullptr;
  }

  int64_t ScoreField(const FieldInfo& field, const NamedFieldNode& node,
                     int depth) {
    if (is_json_ && field.is_message() && !field.message().is_any() &&
        field.message().well_known_type() !=
            Descriptor::WELLKNOWNTYPE_UNSPECIFIED) {
      return scorer_.AddMatch(depth) + ComputeMaxNamedPoints(node);
    }
    if (const char* conflict = FindConflict(field, node)) {
      return scorer_.AddConflict(field, conflict);
    }
    int64_t points = scorer_.AddMatch(depth);
    if (is_json_ && field.is_map) {
      for (const auto& [key, value] : node.children) {
        points += ScoreField(field.map_value(), value, depth + 1);
      }
    } else if (field.is_message()) {
      points += ScoreMessage(field.message(), node, depth + 1);
    }
    return points;
  }

  // Returns why a parser would not read the values as `field`, or null.
  const char* FindConflict(const FieldInfo& field,
                           const NamedFieldNode& node) const {
    if (node.has_list && !field.repeated) return "is not repeated";
    if (field.is_message()) {
      return node.has_scalar ? "is not a message" : nullptr;
    }
    if (node.has_message) return "is a message";
    if (field.is_string_or_bytes()) {
      const bool is_unquoted =
          node.has_number || (!is_json_ && !node.enum_name.empty());
      return is_unquoted ? "is not a string" : nullptr;
    }
    if (node.has_string && !is_json_) return "is a string";
    const auto* enum_type = field.descriptor->enum_type();
    return enum_type != nullptr && !node.enum_name.empty() &&
                   enum_type->FindValueByName(node.enum_name) == nullptr
               ? "has an undeclared value"
               : nullptr;
  }

  bool is_json_;
  TypeScorer& scorer_;
};

}  // namespace

void NamedFieldStatistics::Add(absl::string_view text) {
  TextTokenizer tokens(text.substr(0, kMaxSampledTextBytes));
  if (is_json_) {
    AddValue(tokens, root_, 0);
  } else {
    AddFields(tokens, root_, 0);
  }
}

int64_t NamedFieldStatistics::ComputeMaxPoints() const {
  return ComputeMaxNamedPoints(root_);
}

int64_t NamedFieldStatistics::ComputePoints(const MessageLayout& type,
                                            TypeScorer& scorer) const {
  return NamedFieldScorer(is_json_, scorer).ScoreMessage(type, root_, 1);
}

bool NamedFieldStatistics::AddFields(TextTokenizer& tokens,
                                     NamedFieldNode& node, int depth) {
  while (tokens.peek().kind != TextToken::Kind::kEnd &&
         !tokens.TryConsume('}') && !tokens.TryConsume('>')) {
    const absl::string_view name = ConsumeFieldName(tokens);
    if (name.empty()) continue;
    auto child = node.children.find(name);
    if (child == node.children.end()) {
      if (++node_count_ > kMaxStatisticsNodes) return false;
      child = node.children.try_emplace(std::string(name)).first;
    }
    tokens.TryConsume(':');
    if (!AddValue(tokens, child->second, depth + 1)) return false;
  }
  return true;
}

bool NamedFieldStatistics::AddValue(TextTokenizer& tokens, NamedFieldNode& node,
                                    int depth) {
  if (depth > kMaxStatisticsLevels) return false;
  if (tokens.TryConsume('{') || tokens.TryConsume('<')) {
    node.has_message = true;
    return AddFields(tokens, node, depth);
  }
  if (!tokens.TryConsume('[')) {
    AddScalar(tokens, node);
    return true;
  }
  node.has_list = true;
  while (tokens.peek().kind != TextToken::Kind::kEnd &&
         !tokens.TryConsume(']')) {
    if (!tokens.TryConsume(',') && !AddValue(tokens, node, depth + 1)) {
      return false;
    }
  }
  return true;
}

void NamedFieldStatistics::AddScalar(TextTokenizer& tokens,
                                     NamedFieldNode& node) const {
  tokens.TryConsume('-');
  const TextToken token = tokens.Next();
  if (token.kind == TextToken::Kind::kEnd ||
      (is_json_ && token.text == "null")) {
    return;
  }
  node.has_scalar = true;
  node.has_number |= token.kind == TextToken::Kind::kNumber;
  node.has_string |= token.kind == TextToken::Kind::kString;
  if (node.enum_name.empty() &&
      token.kind ==
          (is_json_ ? TextToken::Kind::kString : TextToken::Kind::kWord)) {
    node.enum_name = StripQuotes(token.text);
  }
  while (!is_json_ && tokens.peek().kind == TextToken::Kind::kString) {
    tokens.Next();
  }
}

}  // namespace dynmsg::internal
