#include "dynmsg/inspect/internal/diff/fingerprint.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "absl/algorithm/container.h"
#include "absl/functional/function_ref.h"
#include "absl/hash/hash.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/status.h"
#include "dynmsg/inspect/internal/diff/diff_value.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/wire/internal/record.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {
namespace {

constexpr size_t kMinCachedBytes = 512;

bool HasTolerance(FieldType type, const DiffRules& rules) {
  return rules.tolerance > 0 &&
         (type == FieldType::TYPE_FLOAT || type == FieldType::TYPE_DOUBLE);
}

uint64_t HashScalar(const DiffValue& value) {
  if (HasTolerance(value.type, value.input->rules())) return 0;
  return absl::HashOf(value.type, value.scalar.bits, value.scalar.bytes);
}

// Hashes the last path segment of `value`, excluding a list index.
uint64_t HashPathSegment(const DiffValue& value) {
  const FieldPathNode& step = *value.path_node();
  if (step.kind == FieldPathNode::Kind::kPayload) return 0;
  if (step.kind != FieldPathNode::Kind::kEntry) return step.field->number;
  return absl::HashOf(step.field->number, step.key->bits, step.key->bytes);
}

// Visits the values directly within `message` that are not ignored, until
// `on_child` fails or returns false.
absl::Status ForEachChild(
    const DiffValue& message,
    absl::FunctionRef<absl::StatusOr<bool>(const DiffValue&)> on_child) {
  bool should_continue = true;
  const auto visit = [&](const DiffValue& child) -> absl::StatusOr<bool> {
    if (child.ignore.is_ignored()) return true;
    ABSL_ASSIGN_OR_RETURN(should_continue, on_child(child));
    return should_continue;
  };
  MessageFields fields;
  ABSL_RETURN_IF_ERROR(ReadMessageFields(message, fields));
  for (const auto& [field, runs] : fields.known) {
    if (!should_continue) break;
    ABSL_RETURN_IF_ERROR(ForEachValue(message, *field, runs, visit));
  }
  for (const MessageFields::UnknownField& values : fields.unknown) {
    const UnknownValueList list(message, &values, /*is_indexed=*/true);
    for (size_t i = 0; i < list.size() && should_continue; ++i) {
      ABSL_RETURN_IF_ERROR(visit(list(i)).status());
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<uint64_t> HashMessage(const DiffValue& message) {
  const DiffRules& rules = message.input->rules();
  uint64_t ordered_hash = 0;
  uint64_t unordered_hash = 0;
  ABSL_RETURN_IF_ERROR(ForEachChild(
      message, [&](const DiffValue& child) -> absl::StatusOr<bool> {
        // Such a value may count as equal to an absent one.
        if (HasTolerance(child.type, rules)) return true;
        ABSL_ASSIGN_OR_RETURN(const uint64_t hash, ComputeFingerprint(child));
        if (GetKeyFields(child.layout, rules).empty()) {
          ordered_hash =
              absl::HashOf(ordered_hash, HashPathSegment(child), hash);
        } else {
          unordered_hash += absl::HashOf(HashPathSegment(child), hash);
        }
        return true;
      }));
  return absl::HashOf(ordered_hash, unordered_hash);
}

}  // namespace

absl::StatusOr<uint64_t> ComputeFingerprint(const DiffValue& value) {
  if (const MessageLayout* type = value.ignore.payload_type();
      type != nullptr && !value.is_message()) {
    return HashMessage(MakePayloadValue(value, *type));
  }
  if (!value.is_message()) return HashScalar(value);
  const bool is_element = !value.step.has_value() ||
                          value.step->kind == FieldPathNode::Kind::kElement;
  if (!is_element || value.parts.front().size() < kMinCachedBytes) {
    return HashMessage(value);
  }
  auto& cache = value.input->fingerprints();
  const char* const start = value.parts.front().data();
  if (const auto known = cache.find(start); known != cache.end()) {
    return known->second;
  }
  ABSL_ASSIGN_OR_RETURN(const uint64_t hash, HashMessage(value));
  return cache[start] = hash;
}

KeyFields GetKeyFields(const MessageLayout* type, const DiffRules& rules) {
  KeyFields keys;
  if (type == nullptr || rules.keys.empty()) return keys;
  for (const FieldInfo& field : type->fields()) {
    if (!field.repeated &&
        (absl::c_linear_search(rules.keys, field.descriptor->name()) ||
         absl::c_linear_search(rules.keys, field.descriptor->json_name()))) {
      keys.push_back(&field);
    }
  }
  return keys;
}

absl::StatusOr<uint64_t> ComputeKeyFingerprint(const DiffValue& message,
                                               const KeyFields& keys) {
  uint64_t key = 0;
  for (const FieldInfo* field : keys) {
    ABSL_RETURN_IF_ERROR(ForEachValue(
        message, *field, message.parts,
        [&](const DiffValue& value) -> absl::StatusOr<bool> {
          ABSL_ASSIGN_OR_RETURN(const uint64_t hash, ComputeFingerprint(value));
          key = absl::HashOf(key, field->number, hash, value.scalar.bits);
          return true;
        }));
  }
  return key;
}

absl::StatusOr<FeatureHashSet> FeatureHashSet::Create(const DiffValue& value) {
  FeatureHashSet features;
  if (value.is_message()) {
    ABSL_RETURN_IF_ERROR(features.AddScalars(value, 0));
  }
  const absl::string_view text = value.scalar.bytes;
  for (size_t i = 0; i < text.size() && !features.is_full(); ++i) {
    features.Add(absl::HashOf(text.substr(i, 2)));
  }
  std::sort(features.features_.begin(),
            features.features_.begin() + features.size_);
  return features;
}

void FeatureHashSet::Add(uint64_t feature) {
  features_[size_++] = static_cast<uint32_t>(feature);
}

// Stops once the set is full.
absl::Status FeatureHashSet::AddScalars(const DiffValue& value, uint64_t path) {
  if (!value.is_message()) {
    Add(absl::HashOf(path, HashScalar(value)));
    return absl::OkStatus();
  }
  return ForEachChild(
      value, [&](const DiffValue& child) -> absl::StatusOr<bool> {
        ABSL_RETURN_IF_ERROR(
            AddScalars(child, absl::HashOf(path, HashPathSegment(child))));
        return !is_full();
      });
}

float FeatureHashSet::ComputeSimilarity(const FeatureHashSet& other) const {
  uint32_t common_count = 0;
  for (uint32_t i = 0, j = 0; i < size_ && j < other.size_;) {
    const uint32_t feature = features_[i];
    const uint32_t other_feature = other.features_[j];
    common_count += feature == other_feature ? 1 : 0;
    i += feature <= other_feature ? 1 : 0;
    j += other_feature <= feature ? 1 : 0;
  }
  return static_cast<float>(2 * common_count) /
         static_cast<float>(std::max(size_ + other.size_, 1U));
}

}  // namespace dynmsg::internal
