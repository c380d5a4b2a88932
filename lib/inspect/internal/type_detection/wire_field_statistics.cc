#include "dynmsg/inspect/internal/type_detection/wire_field_statistics.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/string_view.h"
#include "dynmsg/inspect/internal/payload_classifier.h"
#include "dynmsg/inspect/internal/report_strings.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/descriptor.h"
#include "utf8_validity.h"

namespace dynmsg::internal {
namespace {

// Limits on the payloads sampled per path, and on the bytes of each that are
// checked for text.
constexpr uint64_t kMaxSampledPayloads = 2000;
constexpr size_t kMaxSampledPayloadBytes = 1024;

// Extra points for matching an Any, so that it outranks other types with a
// string and a bytes field.
constexpr int64_t kAnyPoints = 2 * kFieldPoints;

void AddVarintSample(uint64_t value, WireFieldNode& node) {
  node.exceeds_bool |= value > 1;
  node.exceeds_uint32 |= !std::in_range<uint32_t>(value);
  node.exceeds_int32 |= !std::in_range<int32_t>(static_cast<int64_t>(value));
  if (node.values.size() < node.values.capacity() &&
      !absl::c_linear_search(node.values, value)) {
    node.values.push_back(value);
  }
}

bool IsTypeUrl(const Record& record) {
  return record.number() == 1 &&
         absl::StartsWith(record.payload, "type.googleapis.com/");
}

int64_t ComputeMaxWirePoints(const WireFieldNode& message) {
  int64_t points = message.is_likely_any() ? kAnyPoints : 0;
  for (const auto& [tag, node] : message.children) {
    points += kFieldPoints +
              (node.is_likely_message() ? ComputeMaxWirePoints(node) : 0);
  }
  return points;
}

class WireFieldScorer {
 public:
  explicit WireFieldScorer(TypeScorer& scorer) : scorer_(scorer) {}

  int64_t ScoreMessage(const MessageLayout& type, const WireFieldNode& message,
                       int depth) {
    int64_t points = ScoreRequiredFields(type, message);
    if (type.is_any() && message.is_likely_any()) points += kAnyPoints;
    absl::flat_hash_map<int, uint64_t> oneof_counts;
    for (const auto& [tag, node] : message.children) {
      const FieldInfo* field = type.FindField(GetTagFieldNumber(tag));
      if (tag == kMessageSetItemTag && type.is_message_set()) {
        points += scorer_.AddMatch(depth) + ComputeMaxWirePoints(node);
      } else if (field == nullptr) {
        points += scorer_.AddUnknownField();
      } else if (const char* conflict = FindConflict(*field, tag, node)) {
        points += scorer_.AddConflict(*field, conflict);
      } else {
        points +=
            scorer_.AddMatch(depth) + ScoreValues(*field, tag, node, depth);
        if (field->oneof < 0) continue;
        uint64_t& oneof_count = oneof_counts[field->oneof];
        oneof_count += node.parent_count;
        if (oneof_count > message.message_count) {
          points += scorer_.AddConflict(*field, "shares its oneof");
        }
      }
    }
    return points;
  }

 private:
  int64_t ScoreRequiredFields(const MessageLayout& type,
                              const WireFieldNode& message) {
    int64_t points = 0;
    for (const FieldInfo& field : type.fields()) {
      if (!field.required || message.is_incomplete) continue;
      const auto node = message.children.find(field.tag);
      const bool is_absent = node == message.children.end();
      if ((is_absent ? 0 : node->second.parent_count) < message.message_count) {
        points += scorer_.AddConflict(field, "is required");
      }
    }
    return points;
  }

  // Returns why a parser would not read the records as `field`, or null.
  static const char* FindConflict(const FieldInfo& field, uint32_t tag,
                                  const WireFieldNode& node) {
    if (!field.AcceptsTag(tag)) return "has another wire type";
    if (field.is_message()) {
      return node.all_parse_as_message ? nullptr : "is not a message";
    }
    if (field.type == FieldType::TYPE_STRING) {
      return node.all_utf8 ? nullptr : "is not UTF-8";
    }
    const bool is_valid =
        tag == field.tag ||
        (field.wire_type() == WireType::kVarint
             ? node.all_varints
             : node.size_bits %
                       (field.wire_type() == WireType::kFixed32 ? 4 : 8) ==
                   0);
    return is_valid ? nullptr : "is not a packed list";
  }

  int64_t ScoreValues(const FieldInfo& field, uint32_t tag,
                      const WireFieldNode& node, int depth) {
    int64_t points = 0;
    if (node.is_repeated && !field.repeated) {
      points += scorer_.AddConflict(field, "is not repeated");
    }
    if (field.is_message()) {
      const int64_t nested_points =
          ScoreMessage(field.message(), node, depth + 1);
      // Fields found in a probable text payload do not count toward the
      // maximum.
      return points + nested_points -
             (node.is_likely_message() ? 0 : ComputeMaxWirePoints(node));
    }
    const bool is_packed = tag != field.tag;
    if (is_packed != field.writes_packed ||
        (is_packed && node.all_text && node.size_bits > 2) ||
        (field.type == FieldType::TYPE_STRING && !node.all_text) ||
        (node.has_zero && !field.has_presence && !field.repeated &&
         field.parent->descriptor().map_key() == nullptr)) {
      points -= kUnusualEncodingPenalty;
    }
    return points + (is_packed ? 0 : ScoreNumericRange(field, node));
  }

  int64_t ScoreNumericRange(const FieldInfo& field, const WireFieldNode& node) {
    bool is_out_of_range = false;
    switch (field.type) {
      case FieldType::TYPE_BOOL:
        is_out_of_range = node.exceeds_bool;
        break;
      case FieldType::TYPE_ENUM:
        return node.exceeds_int32
                   ? scorer_.AddConflict(field, "is out of range")
                   : ScoreEnumValues(field, node);
      case FieldType::TYPE_INT32:
        is_out_of_range = node.exceeds_int32;
        break;
      case FieldType::TYPE_UINT32:
      case FieldType::TYPE_SINT32:
        is_out_of_range = node.exceeds_uint32;
        break;
      default:
        break;
    }
    return is_out_of_range ? scorer_.AddConflict(field, "is out of range") : 0;
  }

  // A newer schema may have added the value, so it is only half a conflict.
  int64_t ScoreEnumValues(const FieldInfo& field, const WireFieldNode& node) {
    const auto is_declared = [&](uint64_t value) {
      return field.descriptor->enum_type()->FindValueByNumber(
                 static_cast<int>(value)) != nullptr;
    };
    return absl::c_all_of(node.values, is_declared)
               ? 0
               : scorer_.AddConflict(field, "has an undeclared value") / 2;
  }

  TypeScorer& scorer_;
};

}  // namespace

int64_t WireFieldStatistics::ComputeMaxPoints() const {
  return ComputeMaxWirePoints(root_);
}

int64_t WireFieldStatistics::ComputePoints(const MessageLayout& type,
                                           TypeScorer& scorer) const {
  return WireFieldScorer(scorer).ScoreMessage(type, root_, 1);
}

void WireFieldStatistics::AddFields(absl::string_view bytes,
                                    WireFieldNode& node, int depth) {
  ++node.message_count;
  bool is_any = false;
  const auto add_field = [&](const Record& record, bool is_truncated = false) {
    WireFieldNode* child = AddRecord(record, node);
    // An Any's payloads have many types, which no declared field matches.
    if (child != nullptr && record.payload.data() != nullptr && !is_any) {
      AddPayload(record, is_truncated, *child, depth + 1);
    }
    is_any = IsTypeUrl(record);
    if (is_any) ++node.type_url_count;
  };
  ForEachRecord(bytes, add_field, [&](const Record& malformed) {
    node.is_incomplete = true;
    const std::optional<Record> record =
        ReadTruncatedRecord({malformed.begin, GetEnd(bytes)});
    if (record.has_value()) add_field(*record, /*is_truncated=*/true);
    return false;
  });
}

WireFieldNode* WireFieldStatistics::AddRecord(const Record& record,
                                              WireFieldNode& parent) {
  auto entry = parent.children.find(record.tag);
  if (entry == parent.children.end()) {
    if (node_count_ == kMaxStatisticsNodes) {
      parent.is_incomplete = true;
      return nullptr;
    }
    ++node_count_;
    entry = parent.children.try_emplace(record.tag).first;
  }
  WireFieldNode& node = entry->second;
  if (std::exchange(node.last_parent_index, parent.message_count) ==
      parent.message_count) {
    node.is_repeated = true;
  } else {
    ++node.parent_count;
  }
  node.has_zero |= record.raw == 0 && record.payload.empty();
  if (record.wire_type() == WireType::kVarint) {
    AddVarintSample(record.raw, node);
  }
  return &node;
}

void WireFieldStatistics::AddPayload(const Record& record, bool is_truncated,
                                     WireFieldNode& node, int depth) {
  if (node.payload_count++ >= kMaxSampledPayloads) return;
  const absl::string_view payload = record.payload;
  const absl::string_view sample =
      TruncateAtCharacter(payload, kMaxSampledPayloadBytes);
  PayloadClassifier classifier;
  const bool is_text = classifier.Classify(sample) == PayloadKind::kText &&
                       (sample.size() == payload.size() || payload[0] != '\n');
  node.all_text &= is_text;
  if (!is_truncated) {
    node.all_utf8 = node.all_utf8 && utf8_range::IsStructurallyValid(sample);
    node.all_varints &= payload.empty() || (payload.back() & 0x80) == 0;
    node.size_bits |= payload.size();
  }
  node.all_parse_as_message =
      node.all_parse_as_message &&
      (is_truncated ? is_text || classifier.ClassifyTruncated(payload) !=
                                     PayloadKind::kBytes
                    : ParsesAsMessage(payload));
  if (!node.all_parse_as_message) return;
  node.has_non_text_message |= !is_text;
  node.is_incomplete |= is_truncated;
  if (depth < kMaxStatisticsLevels) AddFields(payload, node, depth);
}

}  // namespace dynmsg::internal
