#include "dynmsg/source/internal/wire_source.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "absl/base/attributes.h"
#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/status.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/locate.h"
#include "dynmsg/source/internal/source.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/wire/internal/record.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {
namespace {

// Whether `record` clears `field` by setting another member of its oneof.
bool DisplacesOneofMember(const Record& record, const FieldInfo& field) {
  return field.oneof >= 0 && record.tag != field.tag &&
         FindOneofMember(*field.parent, field.oneof, record.tag, record.raw) !=
             nullptr;
}

}  // namespace

template <bool kIsOneofOrClosedEnum>
bool WireSource::FindLastValue(Node node, const FieldInfo& field,
                               LastValue& last) {
  const uint32_t tag = field.tag;
  bool is_displaced = false;
  const bool ok = VisitRecords(
      node, [&](const Record& record) ABSL_ATTRIBUTE_ALWAYS_INLINE {
        if (record.tag == tag) {
          if (kIsOneofOrClosedEnum && !field.AcceptsValue(record.raw)) {
            return true;
          }
          ++last.count;
          if (record.payload.data() != nullptr) {
            last.bytes = record.payload;
          } else {
            last.bits = DecodeBits(field.type, record.raw);
          }
        } else if (kIsOneofOrClosedEnum && last.count > 0 &&
                   DisplacesOneofMember(record, field)) {
          last.count = 0;
          is_displaced = true;
        }
        return true;
      });
  if (ABSL_PREDICT_FALSE(is_displaced ||
                         (last.count > 1 && !field.is_message()))) {
    NotifySuperseded(node, field);
  }
  return ok;
}
template bool WireSource::FindLastValue<false>(Node, const FieldInfo&,
                                               LastValue&);
template bool WireSource::FindLastValue<true>(Node, const FieldInfo&,
                                              LastValue&);

bool WireSource::ComputePresenceMask(Node node, const MessageLayout& layout,
                                     uint64_t& presence_mask) {
  // The items of a MessageSet do not have their field numbers in their tags.
  uint64_t bits = layout.is_message_set() ? ~uint64_t{0} : 0;
  const bool ok = VisitRecords(node, [&](const Record& record) {
    bits |= GetPresenceBit(record.number());
    return true;
  });
  presence_mask = bits;
  return ok;
}

bool WireSource::VisitMerged(
    Node node, const FieldInfo& field,
    absl::FunctionRef<bool(const FieldValue<Node>&)> on_value) {
  absl::InlinedVector<absl::string_view, 4> parts;
  const bool ok = VisitRecords(node, [&](Record record) {
    if (FindRecordField(*field.parent, record) == &field) {
      parts.push_back(record.payload);
    } else if (DisplacesOneofMember(record, field)) {
      parts.clear();
    }
    return true;
  });
  return ok && (parts.empty() || on_value({.message = parts}));
}

bool WireSource::CountElements(Node node, const FieldInfo& field,
                               size_t& count) {
  count = 0;
  if (!field.is_map) {
    return VisitElements(node, field, [&](const FieldValue<Node>&) {
      ++count;
      return true;
    });
  }
  MapEntries entries;
  const bool ok = SortEntries(node, field, entries);
  count = entries.size();
  return ok;
}

bool WireSource::FindActiveMember(Node node, const MessageLayout& layout,
                                  int oneof, const FieldInfo*& member) {
  member = nullptr;
  bool has_displaced = false;
  const bool ok = VisitRecords(node, [&](const Record& record) {
    const FieldInfo* field =
        FindOneofMember(layout, oneof, record.tag, record.raw);
    if (field == nullptr) return true;
    has_displaced |= member != nullptr && member != field;
    member = field;
    return true;
  });
  if (has_displaced) NotifySuperseded(node, *member);
  return ok;
}

bool WireSource::ReadEntry(absl::string_view payload, const FieldInfo& field,
                           MapEntry& entry) {
  const FieldInfo& key = field.map_key();
  const FieldInfo& value = field.map_value();
  // Member by member: copying a temporary causes a store-forwarding stall.
  entry.key = {};
  entry.value = value.default_value;
  entry.payload = payload;
  entry.value_count = 0;
  entry.has_dropped_records = false;
  const bool ok = VisitRecords({&payload, 1}, [&](const Record& record) {
    if (record.tag == key.tag) {
      entry.key = DecodeScalar(key, record);
    } else if (record.tag == value.tag) {
      entry.value = DecodeScalar(value, record);
      ++entry.value_count;
    } else {
      entry.has_dropped_records = true;
    }
    return true;
  });
  entry.is_unknown = !value.AcceptsValue(entry.value.bits);
  return ok;
}

bool WireSource::FindEntry(Node node, const FieldInfo& field, const Scalar& key,
                           MapEntry& entry) {
  const FieldInfo& key_field = field.map_key();
  const uint32_t tag = field.tag;
  size_t match_count = 0;
  const bool ok = VisitRecords(
      node, [&](const Record& record) ABSL_ATTRIBUTE_ALWAYS_INLINE {
        if (record.tag != tag) return true;
        Scalar entry_key;
        if (!VisitRecords({&record.payload, 1},
                          [&](const Record& inner)
                              ABSL_ATTRIBUTE_ALWAYS_INLINE {
                                if (inner.tag == key_field.tag) {
                                  entry_key = DecodeScalar(key_field, inner);
                                }
                                return true;
                              })) {
          return false;
        }
        if (entry_key != key) return true;
        const MapEntry previous_entry = entry;
        if (!ReadEntry(record.payload, field, entry)) return false;
        if (entry.is_unknown) entry = previous_entry;
        ++match_count;
        return true;
      });
  if (match_count > 1) NotifySuperseded(node, field, &key);
  return ok;
}

bool WireSource::SortEntries(Node node, const FieldInfo& field,
                             MapEntries& entries) {
  const bool ok = VisitRecords(node, [&](const Record& record) {
    if (record.tag != field.tag) return true;
    if (!ReadEntry(record.payload, field, entries.emplace_back())) return false;
    if (entries.back().is_unknown) entries.pop_back();
    return true;
  });
  if (!ok || entries.size() < 2) return ok;

  // Among equal keys the last in the input sorts first, so that std::unique
  // keeps it.
  const FieldType type = field.map_key().type;
  const auto is_less = [type](const MapEntry& a, const MapEntry& b) {
    const auto order = CompareKeys(type, a.key, b.key);
    return order != 0 ? order < 0 : a.payload.data() > b.payload.data();
  };
  if (!std::is_sorted(entries.begin(), entries.end(), is_less)) {
    std::sort(entries.begin(), entries.end(), is_less);
  }
  const auto same_key = [](const MapEntry& a, const MapEntry& b) {
    return a.key == b.key;
  };
  auto* const unique_end =
      std::unique(entries.begin(), entries.end(), same_key);
  if (unique_end != entries.end()) NotifySuperseded(node, field);
  entries.erase(unique_end, entries.end());
  return true;
}

bool WireSource::SplitByField(Node node, const MessageLayout& layout,
                              FieldRuns& runs) {
  uint32_t run_tag = 0;
  const char* run_end = nullptr;
  uint32_t highest_number = 0;
  uint64_t oneofs_seen = 0;
  bool is_canonical = true;
  const bool ok = VisitRecords(node, [&](Record record) {
    if (record.tag == run_tag && record.begin == run_end) {
      run_end = record.end;
      runs.bytes.back() = {runs.bytes.back().data(), run_end};
      return true;
    }
    const uint32_t tag = record.tag;
    const FieldInfo* field = FindRecordField(layout, record);
    run_tag = 0;
    if (field == nullptr || field->in_message_set || HoldsClosedEnum(*field)) {
      runs.may_have_unknown = true;
      if (field == nullptr) return true;
      if (!field->repeated && !field->AcceptsValue(record.raw)) return true;
    } else {
      run_tag = tag;
      run_end = record.end;
    }
    const uint64_t oneof_bit =
        field->oneof < 0 ? 0 : uint64_t{1} << (field->oneof & 63);
    is_canonical &=
        field->number >= highest_number && (oneofs_seen & oneof_bit) == 0;
    highest_number = field->number;
    oneofs_seen |= oneof_bit;
    runs.fields.push_back(field);
    runs.bytes.push_back(record.bytes());
    return true;
  });
  if (!is_canonical) NormalizeRuns(runs);
  return ok;
}

// Drops the runs of displaced oneof members, and sorts the rest.
void WireSource::NormalizeRuns(FieldRuns& runs) {
  absl::InlinedVector<std::pair<const FieldInfo*, absl::string_view>, 16> kept;
  // For each oneof, its last member; null once a different member is found
  // before it.
  absl::InlinedVector<std::pair<int, const FieldInfo*>, 4> active;
  for (size_t i = runs.fields.size(); i-- > 0;) {
    const FieldInfo* field = runs.fields[i];
    if (field->oneof >= 0) {
      auto* state = std::find_if(active.begin(), active.end(), [&](auto seen) {
        return seen.first == field->oneof;
      });
      if (state == active.end()) {
        active.emplace_back(field->oneof, field);
      } else if (state->second != field) {
        state->second = nullptr;
        continue;
      }
    }
    kept.emplace_back(field, runs.bytes[i]);
  }
  std::sort(kept.begin(), kept.end(), [](const auto& a, const auto& b) {
    return std::pair(a.first->number, a.second.data()) <
           std::pair(b.first->number, b.second.data());
  });
  runs.fields.resize(kept.size());
  runs.bytes.resize(kept.size());
  for (size_t i = 0; i < kept.size(); ++i) {
    runs.fields[i] = kept[i].first;
    runs.bytes[i] = kept[i].second;
  }
}

bool WireSource::VisitUnknownFields(
    Node node, const MessageLayout& layout,
    absl::FunctionRef<bool(const Record&)> on_record) {
  return VisitRecords(node, [&](Record record) {
    if (record.tag == kMessageSetItemTag && layout.is_message_set()) {
      const MessageSetItem item = ParseMessageSetItem(layout, record);
      if (item.has_dropped_records) MarkDropped(record.begin);
      const bool is_dropped =
          item.has_dropped_records && item.record.tag == kMessageSetItemTag;
      return item.field != nullptr || is_dropped || on_record(item.record);
    }
    const FieldInfo* field = FindRecordField(layout, record);
    if (field == nullptr) return on_record(record);
    if (!HoldsClosedEnum(*field)) return true;
    if (field->is_map) {
      MapEntry entry;
      return ReadEntry(record.payload, *field, entry) &&
             (!entry.is_unknown || on_record(record));
    }
    const auto visit_if_unknown = [&](uint64_t raw, absl::string_view bytes) {
      // A parse keeps 32 bits of such a number.
      return field->AcceptsValue(raw) ||
             on_record({field->tag,
                        bytes.data(),
                        bytes.data(),
                        GetEnd(bytes),
                        DecodeBits(field->type, raw),
                        {}});
    };
    return record.tag == field->tag
               ? visit_if_unknown(record.raw, record.bytes())
               : VisitPacked(record.payload, WireType::kVarint,
                             visit_if_unknown);
  });
}

bool WireSource::Fail(const char* position, const absl::Status& cause) {
  status_.Update(AnnotateWireError(layout_, root_, position, cause));
  return false;
}

void WireSource::NotifySuperseded(Node node, const FieldInfo& field,
                                  const Scalar* key) {
  if (observer_ != nullptr) observer_->OnSuperseded(node, field, key);
}

bool WireSource::FailRecord(const char* cursor, const char* end) {
  const WireParseError error = DiagnoseRecord(cursor, end);
  return Fail(error.position, error.cause);
}

bool WireSource::FailPacked(const char* cursor) {
  return Fail(cursor, absl::DataLossError(kMalformedPackedNumberMessage));
}

}  // namespace dynmsg::internal
