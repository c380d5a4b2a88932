#include "dynmsg/inspect/internal/diff/value_comparer.h"

#include <compare>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/status.h"
#include "dynmsg/inspect/internal/diff/fingerprint.h"
#include "dynmsg/inspect/internal/payload_classifier.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/source/internal/source.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {
namespace {

// Merges two ranges that are sorted by `order`, pairing equal elements. `visit`
// receives null for a range that lacks the element.
template <typename Range, typename Order, typename Visit>
absl::Status MergeSorted(const Range& before, const Range& after, Order order,
                         Visit visit) {
  auto a = before.begin();
  auto b = after.begin();
  while (a != before.end() || b != after.end()) {
    const std::strong_ordering ordering =
        a == before.end()  ? std::strong_ordering::greater
        : b == after.end() ? std::strong_ordering::less
                           : order(*a, *b);
    const auto* old_element = ordering <= 0 ? &*a++ : nullptr;
    const auto* new_element = ordering >= 0 ? &*b++ : nullptr;
    ABSL_RETURN_IF_ERROR(visit(old_element, new_element));
  }
  return absl::OkStatus();
}

const DiffValue* GetPointerOrNull(const std::optional<DiffValue>& value) {
  return value.has_value() ? &*value : nullptr;
}

// Anys with different payload types are not compared field by field.
bool HaveDifferentPayloadTypes(const DiffValue& a, const DiffValue& b) {
  if (!a.layout->is_any() || GetTypeUrl(a) == GetTypeUrl(b)) return false;
  const MessageLayout* type = a.layout->FindPayloadType(GetTypeUrl(a));
  return type == nullptr || type != b.layout->FindPayloadType(GetTypeUrl(b));
}

bool IsUnknownMessage(const DiffValue& value) {
  if (value.field != nullptr ||
      value.depth > value.input->rules().type.layout().max_depth()) {
    return false;
  }
  return value.type == FieldType::TYPE_GROUP ||
         value.input->classifier().Classify(value.scalar.bytes) ==
             PayloadKind::kMessage;
}

// The elements of a list that are not ignored, stored compactly.
class ElementList {
 public:
  ElementList(const DiffValue& message, const FieldInfo& field)
      : message_(message), field_(field) {}

  absl::Status Read(WireNode runs) {
    const IgnoredValues::Cursor list =
        message_.ignore.EnterField(field_.number);
    uint32_t index = 0;
    const auto add_element = [&](const FieldValue<WireNode>& field_value) {
      if (list.EnterElement({index++}).is_ignored()) return true;
      if (list.contains_ignored()) indexes_.push_back(index - 1);
      if (field_.is_message()) {
        payloads_.push_back(field_value.message.front());
      } else if (field_.is_string_or_bytes()) {
        payloads_.push_back(field_value.scalar.bytes);
      } else {
        numbers_.push_back(field_value.scalar.bits);
      }
      return true;
    };
    DiffInput& input = *message_.input;
    return input.GetReadStatus(
        input.source().VisitElements(runs, field_, add_element));
  }

  size_t size() const { return payloads_.size() + numbers_.size(); }

  DiffValue operator()(size_t i) const {
    return MakeElementValue(
        message_, field_, indexes_.empty() ? i : indexes_[i],
        payloads_.empty() ? FieldValue<WireNode>{.scalar = {numbers_[i]}}
                          : FieldValue<WireNode>{{.bytes = payloads_[i]},
                                                 {&payloads_[i], 1}});
  }

 private:
  const DiffValue& message_;
  const FieldInfo& field_;
  std::vector<absl::string_view> payloads_;
  std::vector<uint64_t> numbers_;
  std::vector<uint32_t> indexes_;  // Only if elements may be ignored.
};

struct DiffMapEntry {
  Scalar key;
  DiffValue value;
};

absl::Status ReadMap(const DiffValue& message, const FieldInfo& field,
                     WireNode runs, std::deque<DiffMapEntry>& entries) {
  return ForEachValue(message, field, runs, [&](DiffValue& value) {
    const Scalar key = *value.step->key;
    DiffMapEntry& entry =
        entries.emplace_back(DiffMapEntry{key, std::move(value)});
    entry.value.step =
        FieldPathNode::MakeEntry(message.path_node(), field, entry.key);
    return true;
  });
}

// A field without presence always has a value.
absl::Status ReadSingular(const DiffValue& message, const FieldInfo& field,
                          WireNode runs, std::optional<DiffValue>& value) {
  ABSL_RETURN_IF_ERROR(
      ForEachValue(message, field, runs, [&](DiffValue& found) {
        value = std::move(found);
        return true;
      }));
  if (!value.has_value() && !field.has_presence) {
    value = MakeFieldValue(message, field, {});
  }
  return absl::OkStatus();
}

std::optional<Difference::LocatedValue> MakeLocatedValue(
    const DiffValue* value) {
  if (value == nullptr) return std::nullopt;
  return Difference::LocatedValue{value->view(),
                                  FormatFieldPath(value->path_node()),
                                  value->input->record()};
}

}  // namespace

absl::Status ValueComparer::Compare(const DiffValue* before,
                                    const DiffValue* after) {
  if (is_finished() || (before == nullptr && after == nullptr) ||
      (before != nullptr && before->ignore.is_ignored()) ||
      (after != nullptr && after->ignore.is_ignored())) {
    return absl::OkStatus();
  }
  if (before == nullptr || after == nullptr || before->type != after->type) {
    return ReportDifference(before, after);
  }
  if (AreValuesShallowEqual(*before, *after)) return absl::OkStatus();
  if (!before->is_message()) return CompareBytes(*before, *after);
  return HaveDifferentPayloadTypes(*before, *after)
             ? ReportDifference(before, after)
             : CompareMessages(*before, *after);
}

absl::Status ValueComparer::Compare(const DiffSequence& before,
                                    const DiffSequence& after,
                                    const AlignedPair& pair) {
  if (pair.is_equal || is_finished()) return absl::OkStatus();
  std::optional<DiffValue> old_value;
  std::optional<DiffValue> new_value;
  if (pair.before.has_value()) old_value = before.get_element(*pair.before);
  if (pair.after.has_value()) new_value = after.get_element(*pair.after);
  return Compare(GetPointerOrNull(old_value), GetPointerOrNull(new_value));
}

absl::StatusOr<bool> ValueComparer::AreEquivalent(const DiffValue& before,
                                                  const DiffValue& after) {
  ValueComparer comparer;
  ABSL_RETURN_IF_ERROR(comparer.Compare(&before, &after));
  return !comparer.found_difference();
}

absl::Status ValueComparer::CompareMessages(const DiffValue& before,
                                            const DiffValue& after) {
  MessageFields old_values;
  MessageFields new_values;
  ABSL_RETURN_IF_ERROR(ReadMessageFields(before, old_values));
  ABSL_RETURN_IF_ERROR(ReadMessageFields(after, new_values));
  using KnownField = MessageFields::KnownField;
  ABSL_RETURN_IF_ERROR(MergeSorted(
      old_values.known, new_values.known,
      [](const KnownField& a, const KnownField& b) {
        return a.field->number <=> b.field->number;
      },
      [&](const KnownField* a, const KnownField* b) {
        return CompareField(*(a != nullptr ? a : b)->field,
                            {before, a != nullptr ? a->runs : WireNode()},
                            {after, b != nullptr ? b->runs : WireNode()});
      }));
  using UnknownField = MessageFields::UnknownField;
  return MergeSorted(
      old_values.unknown, new_values.unknown,
      [](const UnknownField& a, const UnknownField& b) {
        return a.id <=> b.id;
      },
      [&](const UnknownField* a, const UnknownField* b) {
        const bool is_indexed = (a != nullptr && a->records.size() > 1) ||
                                (b != nullptr && b->records.size() > 1);
        const UnknownValueList old_list(before, a, is_indexed);
        const UnknownValueList new_list(after, b, is_indexed);
        return CompareSequences({old_list.size(), old_list},
                                {new_list.size(), new_list});
      });
}

// Compares scalars that are not shallowly equal. Bytes that contain messages
// are compared recursively.
absl::Status ValueComparer::CompareBytes(const DiffValue& before,
                                         const DiffValue& after) {
  const MessageLayout* type = before.ignore.payload_type();
  if (type == nullptr) type = after.ignore.payload_type();
  if (type != nullptr) {
    const DiffValue old_payload = MakePayloadValue(before, *type);
    const DiffValue new_payload = MakePayloadValue(after, *type);
    return Compare(&old_payload, &new_payload);
  }
  if (IsUnknownMessage(before) && IsUnknownMessage(after)) {
    const uint64_t previous_count = difference_count_;
    ABSL_RETURN_IF_ERROR(CompareMessages(before, after));
    // The classification as messages is heuristic and must not hide a
    // difference.
    if (difference_count_ > previous_count ||
        before.type == FieldType::TYPE_GROUP ||
        before.ignore.contains_ignored() || after.ignore.contains_ignored()) {
      return absl::OkStatus();
    }
  }
  return ReportDifference(&before, &after);
}

absl::Status ValueComparer::CompareField(const FieldInfo& field,
                                         const FieldOperand& before,
                                         const FieldOperand& after) {
  if (is_finished() || before.runs == after.runs ||
      before.message.ignore.EnterField(field.number).is_ignored() ||
      after.message.ignore.EnterField(field.number).is_ignored()) {
    return absl::OkStatus();
  }
  if (field.is_map) return CompareMaps(field, before, after);
  return field.repeated ? CompareLists(field, before, after)
                        : CompareSingulars(field, before, after);
}

absl::Status ValueComparer::CompareSingulars(const FieldInfo& field,
                                             const FieldOperand& before,
                                             const FieldOperand& after) {
  std::optional<DiffValue> old_value;
  std::optional<DiffValue> new_value;
  ABSL_RETURN_IF_ERROR(
      ReadSingular(before.message, field, before.runs, old_value));
  ABSL_RETURN_IF_ERROR(
      ReadSingular(after.message, field, after.runs, new_value));
  return Compare(GetPointerOrNull(old_value), GetPointerOrNull(new_value));
}

absl::Status ValueComparer::CompareLists(const FieldInfo& field,
                                         const FieldOperand& before,
                                         const FieldOperand& after) {
  ElementList old_values(before.message, field);
  ElementList new_values(after.message, field);
  ABSL_RETURN_IF_ERROR(old_values.Read(before.runs));
  ABSL_RETURN_IF_ERROR(new_values.Read(after.runs));
  return CompareSequences({old_values.size(), old_values},
                          {new_values.size(), new_values});
}

absl::Status ValueComparer::CompareMaps(const FieldInfo& field,
                                        const FieldOperand& before,
                                        const FieldOperand& after) {
  std::deque<DiffMapEntry> old_values;
  std::deque<DiffMapEntry> new_values;
  ABSL_RETURN_IF_ERROR(ReadMap(before.message, field, before.runs, old_values));
  ABSL_RETURN_IF_ERROR(ReadMap(after.message, field, after.runs, new_values));
  return MergeSorted(
      old_values, new_values,
      [&](const DiffMapEntry& a, const DiffMapEntry& b) {
        return CompareKeys(field.map_key().type, a.key, b.key);
      },
      [&](const DiffMapEntry* a, const DiffMapEntry* b) {
        return Compare(a != nullptr ? &a->value : nullptr,
                       b != nullptr ? &b->value : nullptr);
      });
}

absl::Status ValueComparer::CompareSequences(const DiffSequence& before,
                                             const DiffSequence& after) {
  const auto compare = [&](const AlignedPair& pair) {
    return Compare(before, after, pair);
  };
  const auto is_keyed = [&] {
    const DiffValue sample = before.get_element(0);
    return !GetKeyFields(sample.layout, sample.input->rules()).empty();
  };
  if (on_difference_.has_value() || (before.size > 0 && is_keyed())) {
    return AlignSequences(before, after, &AreEquivalent, compare);
  }
  // Without a callback, comparing by index is sufficient.
  if (before.size != after.size) return ReportDifference(nullptr, nullptr);
  for (size_t i = 0; i < before.size && !is_finished(); ++i) {
    ABSL_RETURN_IF_ERROR(compare({i, i}));
  }
  return absl::OkStatus();
}

absl::Status ValueComparer::ReportDifference(const DiffValue* before,
                                             const DiffValue* after) {
  ++difference_count_;
  if (!on_difference_.has_value()) return absl::OkStatus();
  return (*on_difference_)({MakeLocatedValue(before), MakeLocatedValue(after)});
}

}  // namespace dynmsg::internal
