#include "dynmsg/edit/internal/wire/bytes_applier.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/base/attributes.h"
#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/status.h"
#include "dynmsg/edit/internal/plan/plan_node.h"
#include "dynmsg/edit/internal/wire/field_encoder.h"
#include "dynmsg/edit/internal/wire/splices.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/source/internal/wire_source.h"
#include "dynmsg/wire/internal/record.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {
namespace {

// Whether `record` holds elements of the list `field`.
bool BelongsToList(const FieldInfo& field, Record& record) {
  if (!field.is_unknown()) return field.AcceptsTag(record.tag);
  return FindRecordField(*field.parent, record) == nullptr &&
         record.number() == field.number &&
         (!field.has_presence || field.AcceptsTag(record.tag));
}

bool IsPacked(const FieldInfo& field, const Record& record) {
  return record.tag == field.packed_tag && record.tag != field.tag;
}

// `bytes` is a whole record of `field`.
Record ReparseRecord(absl::string_view bytes, const FieldInfo& field) {
  Record record;
  ReadRecord(bytes.data(), GetEnd(bytes), record);
  if (field.in_message_set) FindRecordField(*field.parent, record);
  return record;
}

// Whether `bytes`, a whole record of a MessageSet, belongs to `field`.
bool IsMessageSetItem(const FieldInfo& field, absl::string_view bytes) {
  Record record;
  ReadRecord(bytes.data(), GetEnd(bytes), record);
  return FindRecordField(*field.parent, record) == &field;
}

bool RemovesUnknownVarints(const PlanNode& siblings, uint32_t number) {
  for (const PlanNode* plan_node = &siblings; plan_node != nullptr;
       plan_node = FindNextField(*plan_node)) {
    if (plan_node->field->is_unknown() &&
        plan_node->action == PlanAction::kRemove &&
        (plan_node->field->number == 0 || plan_node->field->number == number) &&
        (!plan_node->field->has_presence ||
         plan_node->field->AcceptsTag(MakeTag(number, WireType::kVarint)))) {
      return true;
    }
  }
  return false;
}

// Converts plan nodes to splices. Each method returns false on a parse error,
// which is available from `source.status()`.
class Splicer {
 public:
  Splicer(WireSource& source, Splices& splices)
      : source_(source), splices_(splices) {}

  // `node` is the content of `parent`: a message, or bytes that hold one.
  bool EditChildren(WireNode node, const PlanNode& parent) {
    const PlanNode* siblings = parent.first_child;
    if (siblings != nullptr &&
        siblings->kind == FieldPathNode::Kind::kPayload) {
      siblings = siblings->first_child;
    }
    for (const PlanNode* plan_node = siblings; plan_node != nullptr;
         plan_node = FindNextField(*plan_node)) {
      if (!EditField(node, *plan_node, *siblings)) return false;
    }
    return true;
  }

 private:
  bool EditField(WireNode node, const PlanNode& first_node,
                 const PlanNode& siblings) {
    const FieldInfo& field = *first_node.field;
    if (!field.repeated) {
      return EditSingularField(node, first_node, field, field.has_presence);
    }
    const bool is_whole_field = first_node.kind == FieldPathNode::Kind::kField;
    if (field.is_map) {
      return is_whole_field ? ReplaceMap(node, first_node)
                            : EditEntries(node, first_node);
    }
    if (is_whole_field && first_node.action == PlanAction::kInsert &&
        first_node.index == kAppend) {
      return AppendToList(node, first_node);
    }
    if (is_whole_field && first_node.action == PlanAction::kRemove &&
        field.is_unknown()) {
      return RemoveUnknownFields(node, field, siblings);
    }
    return EditList(node, first_node,
                    field.closed_enum != nullptr &&
                        RemovesUnknownVarints(siblings, field.number));
  }

  bool EnterRecord(const Record& record, const PlanNode& plan_node) {
    return splices_.EditRecord(
        record, [&] { return EditChildren({&record.payload, 1}, plan_node); });
  }

  // Finds the position for the first record of `field`, preserving field number
  // order if the existing records are sorted.
  bool FindInsertionPoint(WireNode node, const FieldInfo& field,
                          const char*& insertion_point) {
    insertion_point = GetEnd(node.back());
    return source_.VisitRecords(node.last(1), [&](const Record& record) {
      if (record.number() <= field.number) return true;
      insertion_point = record.begin;
      return false;
    }) || source_.status().ok();
  }

  template <typename WriteFunction>
  bool InsertFirstRecord(WireNode node, const FieldInfo& field,
                         WriteFunction&& write) {
    const char* insertion_point = nullptr;
    if (!FindInsertionPoint(node, field, insertion_point)) return false;
    splices_.Insert(insertion_point, write);
    return true;
  }

  // Serializes into `content` the children of `plan_node`, whose value is
  // absent.
  bool CreateContent(const PlanNode& plan_node, std::string& content) {
    const absl::string_view empty;
    Splices splices(empty);
    if (!Splicer(source_, splices).EditChildren({&empty, 1}, plan_node)) {
      return false;
    }
    const absl::Status status = splices.CopyTo(content);
    return status.ok() || source_.Fail(nullptr, status);
  }

  // The records that affect one singular field. Usually there is at most one.
  struct SingularFieldRecords {
    absl::string_view last;  // Empty if there is none.
    std::vector<absl::string_view> earlier;
    std::vector<absl::string_view> other_oneof_records;
    // The number of the field's records that precede another oneof member.
    size_t overridden_count = 0;
    // See FindInsertionPoint. Null for the end of the message.
    const char* insertion_point = nullptr;
  };

  bool FindSingularFieldRecords(WireNode node, const FieldInfo& field,
                                SingularFieldRecords& field_records) {
    const char* const last_part = node.back().data();
    return source_.VisitRecords(
        node, [&](const Record& record) ABSL_ATTRIBUTE_ALWAYS_INLINE {
          if (field.in_message_set ? IsMessageSetItem(field, record.bytes())
                                   : record.tag == field.tag) {
            if (!field_records.last.empty()) {
              field_records.earlier.push_back(field_records.last);
            }
            field_records.last = record.bytes();
            // A number not defined in a closed enum is preserved as an unknown
            // field. The new value is inserted after it, so that it also takes
            // precedence under a newer schema.
            if (!field.AcceptsValue(record.raw)) {
              field_records.last = {};
              field_records.insertion_point = record.end;
            }
            return true;
          }
          if (field.oneof >= 0 &&
              FindOneofMember(*field.parent, field.oneof, record.tag,
                              record.raw) != nullptr) {
            field_records.other_oneof_records.push_back(record.bytes());
            field_records.overridden_count =
                field_records.earlier.size() +
                (field_records.last.empty() ? 0 : 1);
          }
          if (field_records.insertion_point == nullptr &&
              record.number() > field.number && record.begin >= last_part) {
            field_records.insertion_point = record.begin;
          }
          return true;
        });
  }

  bool EditSingularField(WireNode node, const PlanNode& plan_node,
                         const FieldInfo& field, bool writes_zero) {
    SingularFieldRecords field_records;
    if (!FindSingularFieldRecords(node, field, field_records)) return false;
    const bool is_present = !field_records.last.empty();
    if (plan_node.action == PlanAction::kEnter && is_present &&
        field_records.overridden_count <= field_records.earlier.size()) {
      if (field_records.overridden_count == field_records.earlier.size() ||
          !field.is_message()) {
        return EnterRecord(ReparseRecord(field_records.last, field), plan_node);
      }
      field_records.earlier.push_back(field_records.last);
      return EnterMergedRecords(absl::MakeConstSpan(field_records.earlier)
                                    .subspan(field_records.overridden_count),
                                plan_node);
    }

    std::string storage;
    const Scalar* value = nullptr;
    Scalar created_value;
    if (plan_node.action == PlanAction::kSet) {
      value = &plan_node.value->items.front();
    } else if (plan_node.action == PlanAction::kEnter) {
      if (!CreateContent(plan_node, storage)) return false;
      // A map entry without a value record already has the empty value.
      if (storage.empty() && plan_node.kind == FieldPathNode::Kind::kEntry) {
        return true;
      }
      created_value.bytes = storage;
      value = &created_value;
    }
    for (const absl::string_view other_record :
         field_records.other_oneof_records) {
      splices_.Remove(other_record);
    }
    for (const absl::string_view superseded_record : field_records.earlier) {
      splices_.Remove(superseded_record);
    }
    if (value == nullptr || (!writes_zero && value->is_zero())) {
      if (is_present) splices_.Remove(field_records.last);
      return true;
    }
    const char* const insertion_point = field_records.insertion_point != nullptr
                                            ? field_records.insertion_point
                                            : GetEnd(node.back());
    if (value != cached_record_.value || &field != cached_record_.field) {
      cached_record_ = {&field, value == &created_value ? nullptr : value,
                        splices_.Store([&](std::string& out) {
                          AppendRecord(field, *value, out);
                        })};
    }
    splices_.Replace(is_present
                         ? field_records.last
                         : absl::string_view(insertion_point, insertion_point),
                     cached_record_.replacement);
    return true;
  }

  bool EnterMergedRecords(absl::Span<const absl::string_view> occurrences,
                          const PlanNode& plan_node) {
    std::vector<Record> records;
    std::vector<absl::string_view> parts;
    for (const absl::string_view bytes : occurrences) {
      parts.push_back(
          records.emplace_back(ReparseRecord(bytes, plan_node.value_field()))
              .payload);
    }
    return splices_.EditMergedRecords(
        records, [&] { return EditChildren(parts, plan_node); });
  }

  // The current element index and plan node of a list traversal.
  struct ListCursor {
    const FieldInfo& field;
    const PlanNode* plan_node;  // The next to apply; null once all have been.
    size_t index = 0;
  };

  // The length of a packed record can be updated only once, so if
  // `removes_unknown`, this also removes its unknown closed enum values.
  bool EditList(WireNode node, const PlanNode& first_node,
                bool removes_unknown) {
    const FieldInfo& field = *first_node.field;
    ListCursor cursor{field, &first_node};
    const auto edit_element = [&](uint64_t raw, absl::string_view bytes,
                                  const Record* record) {
      if (field.AcceptsValue(raw)) {
        if (cursor.plan_node != nullptr &&
            !EditElement(cursor, bytes, record)) {
          return false;
        }
      } else if (removes_unknown && record == nullptr) {
        splices_.Remove(bytes);
      }
      return cursor.plan_node != nullptr || removes_unknown;
    };
    source_.VisitRecords(node, [&](Record record) ABSL_ATTRIBUTE_ALWAYS_INLINE {
      if (!BelongsToList(field, record)) return true;
      if (!IsPacked(field, record)) {
        return edit_element(record.raw, record.bytes(), &record);
      }
      if (record.payload.empty() && first_node.action == PlanAction::kRemove &&
          first_node.kind == FieldPathNode::Kind::kField) {
        splices_.Remove(record.bytes());
        return true;
      }
      return splices_.EditPackedRecord(record, [&] {
        return source_.VisitPacked(record.payload, field.wire_type(),
                                   [&](uint64_t raw, absl::string_view bytes) {
                                     return edit_element(raw, bytes, nullptr);
                                   });
      });
    });
    if (!source_.status().ok()) return false;
    const bool was_empty =
        cursor.index == 0 && first_node.action == PlanAction::kSet;
    return !was_empty || InsertFirstRecord(node, field, [&](std::string& out) {
      AppendList(field, first_node.value->items, out);
    });
  }

  // `record` is null for an element of a packed record.
  bool EditElement(ListCursor& cursor, absl::string_view bytes,
                   const Record* record) {
    const PlanNode& plan_node = *cursor.plan_node;
    const size_t index = cursor.index++;
    const auto write = [&](std::string& out) {
      AppendElements(cursor.field, plan_node.value->items, record == nullptr,
                     out);
    };
    if (plan_node.kind == FieldPathNode::Kind::kField &&
        plan_node.action != PlanAction::kInsert) {
      if (index == 0 && plan_node.action == PlanAction::kSet) {
        splices_.Replace(bytes, write);
      } else {
        splices_.Remove(bytes);
      }
      return true;
    }
    if (index != plan_node.index) return true;
    switch (plan_node.action) {
      case PlanAction::kEnter:
        if (!EnterRecord(*record, plan_node)) return false;
        break;
      case PlanAction::kSet:
        splices_.Replace(bytes, write);
        break;
      case PlanAction::kRemove:
        splices_.Remove(bytes);
        break;
      case PlanAction::kInsert:
        splices_.Insert(bytes.data(), write);
        break;
    }
    const bool has_more =
        plan_node.next != nullptr && plan_node.next->field == &cursor.field;
    cursor.plan_node = has_more ? plan_node.next : nullptr;
    return true;
  }

  bool AppendToList(WireNode node, const PlanNode& plan_node) {
    const FieldInfo& field = *plan_node.field;
    const absl::Span<const Scalar> items = plan_node.value->items;
    if (field.number == 0) {
      splices_.Insert(GetEnd(node.back()),
                      [&](std::string& out) { out.append(items[0].bytes); });
      return true;
    }
    Record last;
    if (!source_.VisitRecords(node, [&](Record record) {
          if (BelongsToList(field, record)) last = record;
          return true;
        })) {
      return false;
    }
    if (last.tag == 0) {
      return InsertFirstRecord(node, field, [&](std::string& out) {
        AppendList(field, items, out);
      });
    }
    const bool is_packed = IsPacked(field, last);
    const auto append = [&] {
      splices_.Insert(last.end, [&](std::string& out) {
        AppendElements(field, items, is_packed, out);
      });
      return true;
    };
    // Validate first: appended bytes must not complete a truncated element.
    return !is_packed ? append()
                      : source_.VisitPacked(
                            last.payload, field.wire_type(),
                            [](uint64_t, absl::string_view) { return true; }) &&
                            splices_.EditRecord(last, append);
  }

  bool RemoveUnknownFields(WireNode node, const FieldInfo& field,
                           const PlanNode& siblings) {
    const MessageLayout& layout = *field.parent;
    std::vector<const FieldInfo*> edited_enum_fields;
    for (const PlanNode* plan_node = &siblings; plan_node != nullptr;
         plan_node = FindNextField(*plan_node)) {
      if (plan_node->field->closed_enum != nullptr) {
        edited_enum_fields.push_back(plan_node->field);
      }
    }
    return source_.VisitRecords(node, [&](Record record) {
      const absl::string_view bytes = record.bytes();
      const auto remove_unknown_fields = [&] {
        return source_.VisitUnknownFields(
            {&bytes, 1}, layout, [&](const Record& unknown) {
              if (field.number == 0 ||
                  (unknown.number() == field.number &&
                   (!field.has_presence || field.AcceptsTag(unknown.tag)))) {
                splices_.Remove(unknown.bytes());
              }
              return true;
            });
      };
      // A packed record of a closed enum may contain unknown values.
      const FieldInfo* known_field = FindRecordField(layout, record);
      if (known_field == nullptr || !IsPacked(*known_field, record)) {
        return remove_unknown_fields();
      }
      return std::find(edited_enum_fields.begin(), edited_enum_fields.end(),
                       known_field) != edited_enum_fields.end() ||
             splices_.EditPackedRecord(record, remove_unknown_fields);
    });
  }

  // Calls `on_entry` for each record of `field` that parses as a map entry.
  template <typename OnEntry>
  bool ForEachMapRecord(WireNode node, const FieldInfo& field,
                        OnEntry&& on_entry) {
    return source_.VisitRecords(node, [&](const Record& record) {
      if (record.tag != field.tag) return true;
      WireSource::MapEntry entry;
      if (!source_.ReadEntry(record.payload, field, entry)) return false;
      if (!entry.is_unknown) on_entry(record, entry.key);
      return true;
    });
  }

  bool ReplaceMap(WireNode node, const PlanNode& plan_node) {
    const FieldInfo& field = *plan_node.field;
    bool is_write_pending = plan_node.action == PlanAction::kSet;
    const auto write = [&](std::string& out) {
      for (size_t i = 0; i < plan_node.value->items.size(); ++i) {
        AppendEntry(field, plan_node.value->keys[i], plan_node.value->items[i],
                    out);
      }
      is_write_pending = false;
    };
    return ForEachMapRecord(node, field,
                            [&](const Record& record, const Scalar&) {
                              if (is_write_pending) {
                                splices_.Insert(record.begin, write);
                              }
                              splices_.Remove(record.bytes());
                            }) &&
           (!is_write_pending || InsertFirstRecord(node, field, write));
  }

  bool EditEntries(WireNode node, const PlanNode& first_node) {
    struct EntryTarget {
      const PlanNode* plan_node;
      Record record = {};  // The last with the key; tag 0 if none.
    };
    const FieldInfo& field = *first_node.field;
    absl::InlinedVector<EntryTarget, 2> targets;
    for (const PlanNode* plan_node = &first_node;
         plan_node != nullptr && plan_node->field == &field;
         plan_node = plan_node->next) {
      targets.push_back({plan_node});
    }
    const FieldType key_type = field.map_key().type;
    const char* insertion_point = nullptr;
    if (!ForEachMapRecord(
            node, field, [&](const Record& record, const Scalar& key) {
              insertion_point = record.end;
              EntryTarget* target = std::partition_point(
                  targets.begin(), targets.end(),
                  [&](const EntryTarget& candidate) {
                    return CompareKeys(key_type, *candidate.plan_node->key,
                                       key) < 0;
                  });
              if (target == targets.end() || *target->plan_node->key != key) {
                return;
              }
              if (target->record.tag != 0) {
                splices_.Remove(target->record.bytes());
              }
              target->record = record;
            })) {
      return false;
    }
    if (insertion_point == nullptr &&
        !FindInsertionPoint(node, field, insertion_point)) {
      return false;
    }
    return std::all_of(
        targets.begin(), targets.end(), [&](const EntryTarget& target) {
          return EditEntry(*target.plan_node, target.record, insertion_point);
        });
  }

  bool EditEntry(const PlanNode& plan_node, const Record& record,
                 const char* insertion_point) {
    const FieldInfo& field = *plan_node.field;
    if (plan_node.action == PlanAction::kRemove) {
      if (record.tag != 0) splices_.Remove(record.bytes());
      return true;
    }
    if (record.tag != 0) {
      return splices_.EditRecord(record, [&] {
        return EditSingularField({&record.payload, 1}, plan_node,
                                 field.map_value(), true);
      });
    }
    std::string content;
    if (plan_node.action == PlanAction::kEnter &&
        !CreateContent(plan_node, content)) {
      return false;
    }
    const Scalar value = plan_node.action == PlanAction::kSet
                             ? plan_node.value->items.front()
                             : Scalar{.bytes = content};
    splices_.Insert(insertion_point, [&](std::string& out) {
      AppendEntry(field, *plan_node.key, value, out);
    });
    return true;
  }

  // Caches the last record encoded for a singular field, since consecutive
  // targets often have the same value.
  struct CachedRecord {
    const FieldInfo* field = nullptr;
    const Scalar* value = nullptr;  // Null unless the plan owns the value.
    Splices::Replacement replacement = {};
  };

  WireSource& source_;
  Splices& splices_;
  CachedRecord cached_record_;
};

absl::Status ComputeSplices(const PlanNode& root, absl::string_view bytes,
                            Splices& splices) {
  if (root.action != PlanAction::kEnter) {
    splices.Replace(bytes, [&](std::string& out) {
      if (root.action == PlanAction::kSet) {
        out.append(root.value->items[0].bytes);
      }
    });
    return absl::OkStatus();
  }
  WireSource source(*root.payload, {&bytes, 1});
  Splicer(source, splices).EditChildren({&bytes, 1}, root);
  return source.status();
}

}  // namespace

absl::StatusOr<std::string> ApplyToBytes(const PlanNode& root,
                                         absl::string_view bytes) {
  std::string result;
  ABSL_RETURN_IF_ERROR(ApplyToBytes(
      root, bytes, [&](Splices& splices) { return splices.CopyTo(result); }));
  return result;
}

absl::Status ApplyToBytes(const PlanNode& root, absl::string_view bytes,
                          absl::FunctionRef<absl::Status(Splices&)> write) {
  if (root.action == PlanAction::kEnter && root.value != nullptr) {
    bytes = root.value->items.front().bytes;
  }
  Splices splices(bytes);
  ABSL_RETURN_IF_ERROR(ComputeSplices(root, bytes, splices));
  return write(splices);
}

}  // namespace dynmsg::internal
