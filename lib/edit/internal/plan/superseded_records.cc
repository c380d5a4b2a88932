#include "dynmsg/edit/internal/plan/superseded_records.h"

#include <concepts>
#include <cstddef>
#include <string>
#include <tuple>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/status.h"
#include "dynmsg/edit/internal/plan/plan.h"
#include "dynmsg/edit/internal/plan/plan_node.h"
#include "dynmsg/edit/internal/wire/splices.h"
#include "dynmsg/path/internal/message_walker.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/source/internal/view_access.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/source/internal/wire_source.h"
#include "dynmsg/source/view.h"
#include "dynmsg/wire/internal/record.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {
namespace {

// A record of a singular field, or a map entry.
struct FieldOccurrence {
  // Equal for records of the same field, oneof or map key.
  auto GetConflictKey() const {
    return std::tuple(field->oneof, field->oneof < 0 ? field->number : 0,
                      key.bits, key.bytes);
  }

  const FieldInfo* field;
  Scalar key;
  const char* begin;
};

// Removes the records of `message`, at any depth, that start at `offsets` from
// `base`. Consumes the offsets, which are ascending.
void SpliceOutRecords(absl::string_view message, const char* base,
                      absl::Span<const size_t>& offsets, Splices& splices) {
  const auto is_next_offset_before = [&](const char* limit) {
    return !offsets.empty() && base + offsets.front() < limit;
  };
  const char* const end = GetEnd(message);
  for (const char* position = message.data(); is_next_offset_before(end);) {
    Record record;
    position = ReadRecord(position, end, record);
    if (position == nullptr) return;
    if (base + offsets.front() == record.begin) {
      splices.Remove(record.bytes());
    } else if (is_next_offset_before(position)) {
      splices.EditRecord(record, [&] {
        SpliceOutRecords(record.payload, base, offsets, splices);
        return true;
      });
    }
    while (is_next_offset_before(position)) offsets.remove_prefix(1);
  }
}

// Sets the baseline of `payload` to `bytes` without the records at `offsets`.
absl::Status SetBaseline(absl::string_view bytes, std::vector<size_t>& offsets,
                         PlanNode& payload, Plan& plan) {
  if (payload.action != PlanAction::kEnter) return absl::OkStatus();
  absl::c_sort(offsets);
  absl::Span<const size_t> remaining = offsets;
  Splices splices(bytes);
  SpliceOutRecords(bytes, bytes.data(), remaining, splices);
  std::string baseline;
  ABSL_RETURN_IF_ERROR(splices.CopyTo(baseline));
  payload.value = &plan.StoreBytes(baseline);
  return absl::OkStatus();
}

void AppendOffsets(absl::Span<const char* const> records, const char* base,
                   std::vector<size_t>& offsets) {
  for (const char* record : records) {
    offsets.push_back(static_cast<size_t>(record - base));
  }
}

}  // namespace

void SupersededRecords::OnSuperseded(WireNode node, const FieldInfo& field,
                                     const Scalar* key) {
  AddRecords(node, *field.parent, {.field = &field, .key = key});
}

bool SupersededRecords::VisitPayload(const FieldPathNode& path_node,
                                     absl::string_view payload,
                                     absl::FunctionRef<bool()> visit) {
  const size_t first_index = records_.size();
  const bool should_continue = visit();
  // The baseline of a serialized root covers its payloads.
  if (records_.size() > first_index && ViewAccess::proto(root_) != nullptr) {
    EmbeddedPayload& entry = payloads_[FormatFieldPath(&path_node)];
    entry.plan_node = &plan_.Add(&path_node);
    entry.bytes = payload;
    AppendOffsets(absl::MakeConstSpan(records_).subspan(first_index),
                  payload.data(), entry.offsets);
  }
  return should_continue;
}

void SupersededRecords::AddSubtree(const MessageView& message,
                                   const FieldPathNode* path_node,
                                   const FieldInfo* field) {
  SourcePair sources(message);
  sources.wire().set_observer(this);
  MessageWalker walker(sources, [&](auto node, const MessageLayout& layout,
                                    const FieldPathNode*) {
    AddMessage(node, layout);
    return true;
  });
  const MessageLayout& layout = ViewAccess::layout(message);
  ViewAccess::VisitNode(message, [&]<typename Node>(Node node) {
    if (field == nullptr) return walker.WalkMessage(node, layout, path_node);
    if constexpr (std::same_as<Node, WireNode>) {
      AddRecords(node, layout, {.field = field, .includes_extraneous = true});
    }
    return walker.WalkField(node, *field, path_node);
  });
}

void SupersededRecords::AddRecords(WireNode node, const MessageLayout& layout,
                                   const RecordFilter& filter) {
  WireSource source(layout, {});
  absl::InlinedVector<FieldOccurrence, 16> occurrences;
  const auto add_entry = [&](const FieldInfo& map, const Record& record) {
    WireSource::MapEntry entry;
    if (!source.ReadEntry(record.payload, map, entry)) return false;
    if (entry.is_unknown) return true;
    if (filter.key != nullptr && *filter.key != entry.key) return true;
    occurrences.push_back({&map, entry.key, record.begin});
    if (filter.includes_extraneous) {
      AddRecords({&record.payload, 1}, map.message(), {.is_map_entry = true});
    }
    return true;
  };
  source.VisitRecords(node, [&](Record record) {
    if (filter.includes_extraneous && record.tag == kMessageSetItemTag &&
        layout.is_message_set()) {
      AddExtraneousItemRecords(layout, record);
    }
    const FieldInfo* field = FindRecordField(layout, record);
    if (field == nullptr) {
      if (filter.is_map_entry) records_.push_back(record.begin);
      return true;
    }
    // The whole oneof is handled together: removing only the member that
    // displaces another would restore that one.
    if (filter.field != nullptr && field != filter.field &&
        (field->oneof < 0 || field->oneof != filter.field->oneof)) {
      return true;
    }
    if (field->is_map) return add_entry(*field, record);
    if (!field->repeated &&
        (filter.is_map_entry || field->AcceptsValue(record.raw))) {
      occurrences.push_back({field, {}, record.begin});
    }
    return true;
  });

  // Among records with the same conflict key, the last sorts first.
  absl::c_sort(occurrences,
               [](const FieldOccurrence& a, const FieldOccurrence& b) {
                 return std::tuple(a.GetConflictKey(), b.begin) <
                        std::tuple(b.GetConflictKey(), a.begin);
               });
  bool is_superseded = false;
  for (size_t i = 1; i < occurrences.size(); ++i) {
    const FieldOccurrence& later = occurrences[i - 1];
    const FieldOccurrence& current = occurrences[i];
    const bool merges = current.field == later.field &&
                        current.field->is_message() && !current.field->is_map;
    is_superseded = current.GetConflictKey() == later.GetConflictKey() &&
                    (is_superseded || !merges);
    if (is_superseded) records_.push_back(current.begin);
  }
}

void SupersededRecords::AddExtraneousItemRecords(const MessageLayout& layout,
                                                 const Record& group) {
  const MessageSetItem item = ParseMessageSetItem(layout, group);
  if (!item.has_dropped_records) return;
  if (item.record.tag == kMessageSetItemTag) {
    // A parser discards the whole item.
    records_.push_back(group.begin);
    return;
  }
  bool has_type_id = false;
  WireSource(layout, {})
      .VisitRecords({&group.payload, 1}, [&](const Record& item_record) {
        if (item_record.tag == kMessageSetTypeIdTag && !has_type_id) {
          has_type_id = true;
        } else if (item_record.body != item.record.body) {
          records_.push_back(item_record.begin);
        }
        return true;
      });
}

absl::Status SupersededRecords::PlanRemovals() {
  for (auto& [path, payload] : payloads_) {
    ABSL_RETURN_IF_ERROR(
        SetBaseline(payload.bytes, payload.offsets, *payload.plan_node, plan_));
  }
  if (ViewAccess::proto(root_) == nullptr) {
    const absl::string_view bytes = ViewAccess::wire(root_).front();
    std::vector<size_t> offsets;
    AppendOffsets(records_, bytes.data(), offsets);
    ABSL_RETURN_IF_ERROR(
        SetBaseline(bytes, offsets, plan_.Add(nullptr), plan_));
  }
  return plan_.Finish(true);
}

}  // namespace dynmsg::internal
