// The Source for serialized bytes; source.h has the contract. It skips fields
// that are not requested, and every view that it returns points into the input.

#ifndef DYNMSG_SOURCE_INTERNAL_WIRE_SOURCE_H_
#define DYNMSG_SOURCE_INTERNAL_WIRE_SOURCE_H_

#include <cstddef>
#include <cstdint>
#include <utility>

#include "absl/base/attributes.h"
#include "absl/base/optimization.h"
#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/source/internal/source.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/wire/internal/record.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {

// Is notified when a read skips records that a later one supersedes.
class SupersededObserver {
 public:
  virtual ~SupersededObserver() = default;

  // `field` of `node`, or its oneof, has superseded records. For a map, `key`
  // is the key that was read, or null if all were.
  virtual void OnSuperseded(WireNode node, const FieldInfo& field,
                            const Scalar* key) = 0;

  // Returns the result of `visit`, which reads the Any payload or embedded
  // message `payload` at `path_node`.
  virtual bool VisitPayload(const FieldPathNode& path_node,
                            absl::string_view payload,
                            absl::FunctionRef<bool()> visit) = 0;
};

class WireSource {
 public:
  using Node = WireNode;

  // Error locations are relative to `root`, a message of type `layout`. Bytes
  // outside `root` can be read too; their errors have a cause but no location.
  WireSource(const MessageLayout& layout, Node root)
      : layout_(layout), root_(root) {}

  template <typename OnValue>
  ABSL_ATTRIBUTE_ALWAYS_INLINE bool VisitSingular(Node node,
                                                  const FieldInfo& field,
                                                  OnValue&& on_value) {
    LastValue last;
    if (!FindLastValue(node, field, last)) return false;
    if (last.count == 0 && !field.in_message_set) return true;
    FieldValue<Node> field_value;
    if (!field.is_message()) {
      field_value.scalar = {last.bits, {last.bytes.data(), last.bytes.size()}};
      if (!field.has_presence && field_value.scalar.is_zero()) return true;
    } else if (ABSL_PREDICT_TRUE(last.count == 1 && !field.in_message_set)) {
      field_value.message = {&last.bytes, 1};
    } else {
      // A copy, so that only this path needs the visitor in memory.
      return VisitMerged(node, field,
                         [on_value](const FieldValue<Node>& merged) {
                           return on_value(merged);
                         });
    }
    return on_value(field_value);
  }

  template <typename OnValue>
  ABSL_ATTRIBUTE_ALWAYS_INLINE bool VisitElements(Node node,
                                                  const FieldInfo& field,
                                                  OnValue&& on_value) {
    const uint32_t tag = field.tag;
    if (field.packed_tag == tag) {
      // Reused for every element, whether it is a message or bytes.
      FieldValue<Node> field_value;
      if (field.is_message()) {
        field_value.message = {&field_value.scalar.bytes, 1};
      }
      return VisitRecords(
          node, [&](const Record& record) ABSL_ATTRIBUTE_ALWAYS_INLINE {
            if (record.tag != tag) return true;
            field_value.scalar.bytes = record.payload;
            return on_value(std::as_const(field_value));
          });
    }
    FieldValue<Node> field_value;
    const FieldType type = field.type;
    return VisitNumbers(node, field,
                        [&](uint64_t raw, absl::string_view)
                            ABSL_ATTRIBUTE_ALWAYS_INLINE {
                              field_value.scalar.bits = DecodeBits(type, raw);
                              return !field.AcceptsValue(raw) ||
                                     on_value(std::as_const(field_value));
                            });
  }

  template <typename OnEntry>
  bool VisitEntries(Node node, const FieldInfo& field, OnEntry&& on_entry) {
    MapEntries entries;
    if (!SortEntries(node, field, entries)) return false;
    for (const MapEntry& entry : entries) {
      if (!VisitEntryValue(entry, field, [&](const FieldValue<Node>& value) {
            return on_entry(entry.key, value);
          })) {
        return false;
      }
    }
    return true;
  }

  template <typename OnValue>
  bool VisitEntry(Node node, const FieldInfo& field, const Scalar& key,
                  OnValue&& on_value) {
    MapEntry entry;
    if (!FindEntry(node, field, key, entry)) return false;
    return entry.payload.data() == nullptr ||
           VisitEntryValue(entry, field, on_value);
  }

  bool CountElements(Node node, const FieldInfo& field, size_t& count);

  bool FindActiveMember(Node node, const MessageLayout& layout, int oneof,
                        const FieldInfo*& member);

  bool ComputePresenceMask(Node node, const MessageLayout& layout,
                           uint64_t& presence_mask);

  template <typename OnField, typename OnRecord>
  bool VisitFields(Node node, const MessageLayout& layout, OnField&& on_field,
                   OnRecord&& on_record) {
    FieldRuns runs;
    if (!SplitByField(node, layout, runs)) return false;
    const size_t size = runs.fields.size();
    for (size_t first = 0, next = 0; first < size; first = next) {
      const FieldInfo* field = runs.fields[first];
      while (next < size && runs.fields[next] == field) ++next;
      if (!on_field(*field, Node(&runs.bytes[first], next - first))) {
        return false;
      }
    }
    return !runs.may_have_unknown ||
           VisitUnknownFields(node, layout, on_record);
  }

  bool VisitUnknownFields(Node node, const MessageLayout& layout,
                          absl::FunctionRef<bool(const Record&)> on_record);

  const absl::Status& status() const { return status_; }

  // The position of the first bytes read that a parse silently drops (extra
  // records in a map entry or a MessageSet item), or null.
  const char* first_dropped_position() const { return first_dropped_; }

  // The remaining functions are for code that needs the positions of values.

  // Returns the previous observer. Either may be null.
  SupersededObserver* set_observer(SupersededObserver* observer) {
    return std::exchange(observer_, observer);
  }

  // As SupersededObserver::VisitPayload, with or without an observer.
  template <typename Visit>
  bool VisitPayload(const FieldPathNode& path_node, absl::string_view payload,
                    Visit&& visit) {
    return observer_ == nullptr
               ? visit()
               : observer_->VisitPayload(path_node, payload, visit);
  }

  // Visits every record.
  template <typename OnRecord>
  ABSL_ATTRIBUTE_ALWAYS_INLINE bool VisitRecords(Node node,
                                                 OnRecord&& on_record) {
    for (const absl::string_view part : node) {
      const auto on_malformed =
          [&](const Record& record) ABSL_ATTRIBUTE_ALWAYS_INLINE {
            return FailRecord(record.begin, GetEnd(part));
          };
      if (!ForEachRecord(part, on_record, on_malformed)) return false;
    }
    return true;
  }

  // Visits the numbers in the payload of a packed record, each with its bytes.
  template <typename OnNumber>
  ABSL_ATTRIBUTE_ALWAYS_INLINE bool VisitPacked(absl::string_view payload,
                                                WireType type,
                                                OnNumber&& on_number) {
    const char* const end = GetEnd(payload);
    for (const char* cursor = payload.data(); cursor < end;) {
      const VarintReadResult read = ReadPackedElement(cursor, end, type);
      if (ABSL_PREDICT_FALSE(read.next == nullptr)) return FailPacked(cursor);
      if (!on_number(read.value, absl::string_view(cursor, read.next))) {
        return false;
      }
      cursor = read.next;
    }
    return true;
  }

  // One parsed record of a map.
  struct MapEntry {
    Scalar key;
    Scalar value;  // For a message, `bytes` is its last occurrence.
    absl::string_view payload;
    uint32_t value_count = 0;
    bool has_dropped_records = false;
    bool is_unknown = false;  // Its value is not in its closed enum.
  };
  bool ReadEntry(absl::string_view payload, const FieldInfo& field,
                 MapEntry& entry);

  // Stores the error `cause` at `position` in status(). Returns false.
  bool Fail(const char* position, const absl::Status& cause);

 private:
  using MapEntries = absl::InlinedVector<MapEntry, 6>;

  // Runs of consecutive records of one field, ordered by field number.
  struct FieldRuns {
    absl::InlinedVector<const FieldInfo*, 16> fields;
    absl::InlinedVector<absl::string_view, 16> bytes;
    bool may_have_unknown = false;
  };

  // The last value of a singular field, and the number of its occurrences that
  // no other member of its oneof follows.
  struct LastValue {
    size_t count = 0;
    uint64_t bits = 0;
    absl::string_view bytes;
  };
  bool FindLastValue(Node node, const FieldInfo& field, LastValue& last) {
    return ABSL_PREDICT_TRUE(field.oneof < 0 && field.closed_enum == nullptr)
               ? FindLastValue<false>(node, field, last)
               : FindLastValue<true>(node, field, last);
  }
  template <bool kIsOneofOrClosedEnum>
  bool FindLastValue(Node node, const FieldInfo& field, LastValue& last);

  // Visits a singular message that has several occurrences.
  bool VisitMerged(Node node, const FieldInfo& field,
                   absl::FunctionRef<bool(const FieldValue<Node>&)> on_value);

  // Visits the numbers of a list, packed or not, each with its bytes.
  template <typename OnNumber>
  ABSL_ATTRIBUTE_ALWAYS_INLINE bool VisitNumbers(Node node,
                                                 const FieldInfo& field,
                                                 OnNumber&& on_number) {
    return VisitRecords(node, [&](const Record& record) {
      if (!field.AcceptsTag(record.tag)) return true;
      // An unpacked record's value reads as a packed list of one.
      return VisitPacked(record.tag == field.tag
                             ? absl::string_view(record.body, record.end)
                             : record.payload,
                         field.wire_type(), on_number);
    });
  }

  template <typename OnValue>
  bool VisitEntryValue(const MapEntry& entry, const FieldInfo& field,
                       OnValue&& on_value) {
    if (ABSL_PREDICT_FALSE(entry.has_dropped_records)) {
      MarkDropped(entry.payload.data());
    }
    const FieldInfo& value = field.map_value();
    if (ABSL_PREDICT_FALSE(entry.value_count > 1)) {
      if (value.is_message()) {
        return VisitMerged({&entry.payload, 1}, value, on_value);
      }
      NotifySuperseded({&entry.payload, 1}, value);
    }
    if (!value.is_message()) {
      return on_value(FieldValue<Node>{.scalar = entry.value});
    }
    return on_value(FieldValue<Node>{.message = {&entry.value.bytes, 1}});
  }

  // Leaves `entry` unchanged if the map lacks `key`.
  bool FindEntry(Node node, const FieldInfo& field, const Scalar& key,
                 MapEntry& entry);
  bool SortEntries(Node node, const FieldInfo& field, MapEntries& entries);
  bool SplitByField(Node node, const MessageLayout& layout, FieldRuns& runs);
  static void NormalizeRuns(FieldRuns& runs);

  void MarkDropped(const char* position) {
    if (first_dropped_ == nullptr) first_dropped_ = position;
  }
  ABSL_ATTRIBUTE_COLD ABSL_ATTRIBUTE_NOINLINE void NotifySuperseded(
      Node node, const FieldInfo& field, const Scalar* key = nullptr);
  ABSL_ATTRIBUTE_COLD bool FailRecord(const char* cursor, const char* end);
  ABSL_ATTRIBUTE_COLD bool FailPacked(const char* cursor);

  const MessageLayout& layout_;
  Node root_;
  absl::Status status_;
  const char* first_dropped_ = nullptr;
  SupersededObserver* observer_ = nullptr;
};

static_assert(Source<WireSource>);

}  // namespace dynmsg::internal

#endif  // DYNMSG_SOURCE_INTERNAL_WIRE_SOURCE_H_
