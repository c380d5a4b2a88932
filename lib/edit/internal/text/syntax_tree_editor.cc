#include "dynmsg/edit/internal/text/syntax_tree_editor.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/internal/subsequence.h"
#include "dynmsg/base/status.h"
#include "dynmsg/edit/internal/text/syntax_tree.h"
#include "dynmsg/edit/internal/text/syntax_tree_reader.h"
#include "dynmsg/edit/internal/text/text_lines.h"
#include "dynmsg/edit/internal/text/text_values.h"
#include "dynmsg/edit/internal/text/text_writer.h"
#include "dynmsg/format/parse.h"
#include "dynmsg/message/message.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/internal/canonical.h"
#include "dynmsg/source/view.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {
namespace {

using InsertionSide = TextAddition::InsertionSide;

// Consecutive values are merged into one addition, so that they form one list.
void RecordAddition(TextSlot slot, InsertionSide side, bool is_new_field,
                    FieldValues values, const TextNode* moved_from = nullptr) {
  std::vector<TextAddition>& additions =
      slot.parent->GetMutableChanges().additions;
  if (additions.empty() || additions.back().child_index != slot.child_index ||
      additions.back().side != side ||
      additions.back().values.field != values.field ||
      additions.back().moved_from != nullptr || moved_from != nullptr) {
    additions.push_back(
        {slot.child_index, side, is_new_field, std::move(values), moved_from});
    return;
  }
  FieldValues& previous = additions.back().values;
  previous.items.insert(previous.items.end(), values.items.begin(),
                        values.items.end());
  previous.keys.insert(previous.keys.end(), values.keys.begin(),
                       values.keys.end());
}

// The position for `field`, which is absent from `block`: in field number order
// if the other fields are sorted, otherwise last. Never between the file header
// and the first field.
std::pair<size_t, InsertionSide> FindInsertPosition(const TextBlock& block,
                                                    const FieldInfo& field) {
  if (block.node.children.empty()) return {0, InsertionSide::kAfter};
  if (block.in_number_order) {
    const auto successor = absl::c_partition_point(
        block.fields, [&](const TextBlock::Occurrence& other) {
          return other.info->number < field.number;
        });
    if (successor != block.fields.begin()) {
      return {successor[-1].child_index, InsertionSide::kAfter};
    }
    if (!absl::StartsWith(block.node.value, "#")) {
      return {0, InsertionSide::kBefore};
    }
  }
  return {block.node.children.size() - 1, InsertionSide::kAfter};
}

// A new oneof member takes the position of the member that it replaces.
void AddField(const TextBlock& block, FieldValues values) {
  auto [child_index, side] = FindInsertPosition(block, *values.field);
  if (values.field->oneof >= 0) {
    for (const TextBlock::Occurrence& other : block.fields) {
      if (other.info->oneof != values.field->oneof) continue;
      child_index = other.child_index;
      block.node.children[child_index].removed = true;
    }
  }
  RecordAddition({&block.node, child_index}, side, /*is_new_field=*/true,
                 std::move(values));
}

bool HasPendingChanges(const TextNode& node) {
  return node.removed || node.changes != nullptr ||
         absl::c_any_of(node.children, HasPendingChanges);
}

// Whether any of `slots`, values of `field` in `block`, may have a comment that
// belongs to its value. A trailing comment after a number is excluded, because
// it usually describes the index.
bool AnyHasComment(const TextBlock& block, const FieldInfo& field,
                   absl::Span<const TextSlot> slots) {
  const TextLines lines(block.node.value);
  const bool is_number = !field.is_message() && !field.is_string_or_bytes();
  return absl::c_any_of(slots, [&](const TextSlot& slot) {
    const TextNode& node = slot.node();
    return !node.comment.empty() ||
           (!is_number && (absl::StrContains(node.value, '#') ||
                           lines.IsFollowedByComment(node.end())));
  });
}

// Returns, for each new element not in `kept`, an equal old element to move to
// its index, or null. Marks those old elements as moved.
std::vector<const TextNode*> MarkMoves(absl::Span<const TextSlot> slots,
                                       absl::Span<const uint64_t> old_ids,
                                       absl::Span<const uint64_t> new_ids,
                                       absl::Span<const IndexPair> kept) {
  std::vector<bool> is_old_kept(old_ids.size());
  std::vector<bool> is_new_kept(new_ids.size());
  for (const IndexPair pair : kept) {
    is_old_kept[pair.before] = true;
    is_new_kept[pair.after] = true;
  }
  absl::flat_hash_map<uint64_t, std::vector<TextNode*>> unpaired;
  for (size_t i = old_ids.size(); i-- > 0;) {
    if (!is_old_kept[i]) unpaired[old_ids[i]].push_back(&slots[i].node());
  }
  std::vector<const TextNode*> sources(new_ids.size());
  for (size_t i = 0; i < new_ids.size(); ++i) {
    std::vector<TextNode*>& candidates = unpaired[new_ids[i]];
    if (is_new_kept[i] || candidates.empty()) continue;
    candidates.back()->moved = true;
    sources[i] = candidates.back();
    candidates.pop_back();
  }
  return sources;
}

// The parser skips fields with reserved names, so no new value includes them.
void RemoveReservedFields(const TextBlock& block) {
  std::vector<bool> is_declared(block.node.children.size());
  for (const TextBlock::Occurrence& occurrence : block.fields) {
    is_declared[occurrence.child_index] = true;
  }
  for (size_t i = 0; i < is_declared.size(); ++i) {
    TextNode& child = block.node.children[i];
    if (!is_declared[i] && &child != block.payload) child.removed = true;
  }
}

auto MakeKeyComparator(const FieldInfo& map) {
  return [type = map.map_key().type](const TextMapEntry& a,
                                     const TextMapEntry& b) {
    return CompareKeys(type, a.key, b.key) < 0;
  };
}

}  // namespace

absl::Span<const TextMapEntry> TextMap::FindEntries(const Scalar& key) const {
  const auto [first, end] = absl::c_equal_range(entries, TextMapEntry{key, {}},
                                                MakeKeyComparator(field));
  return {entries.data() + (first - entries.begin()),
          static_cast<size_t>(end - first)};
}

absl::Status SyntaxTreeEditor::SetMessage(const TextBlock& block,
                                          absl::string_view bytes) {
  ABSL_ASSIGN_OR_RETURN(std::vector<FieldValues> fields,
                        SplitFields(block.layout, bytes, store_));
  if (!keeps_overridden_) RemoveReservedFields(block);
  // An Any that is written as bytes is not expanded.
  if (block.payload != nullptr || block.fields.empty()) {
    ExpandAny(block.layout, block.depth, fields);
  }
  if (!fields.empty() && fields.front().payload != nullptr) {
    return SetPayload(block, fields.front());
  }
  if (block.payload != nullptr) block.payload->removed = true;

  auto new_field = fields.begin();
  for (size_t i = 0; i < block.fields.size();) {
    const FieldInfo& old_field = *block.fields[i].info;
    i += block.FindOccurrences(old_field).size();
    while (new_field != fields.end() &&
           new_field->field->number < old_field.number) {
      ++new_field;
    }
    if (new_field == fields.end() || new_field->field != &old_field) {
      RemoveFieldIfPresent(block, old_field);
    }
  }
  for (FieldValues& values : fields) {
    ABSL_RETURN_IF_ERROR(SetField(block, std::move(values)));
  }
  return absl::OkStatus();
}

absl::Status SyntaxTreeEditor::SetEditedMessage(const TextBlock& block,
                                                absl::string_view bytes) {
  keeps_overridden_ = true;
  absl::Status status = SetMessage(block, bytes);
  keeps_overridden_ = false;
  return status;
}

// Leaves an explicit implicit-presence zero or empty list in the text, since it
// already parses as absent.
void SyntaxTreeEditor::RemoveFieldIfPresent(const TextBlock& block,
                                            const FieldInfo& field) {
  const std::vector<TextSlot> slots = block.ListValueSlots(field);
  const bool is_absent =
      slots.empty() || (!field.repeated && !field.has_presence &&
                        HasValue(slots.back().node(), field, {}));
  if (!is_absent) RemoveField(block, field);
}

absl::Status SyntaxTreeEditor::SetPayload(const TextBlock& block,
                                          const FieldValues& values) {
  for (const TextBlock::Occurrence& field : block.fields) {
    block.node.children[field.child_index].removed = true;
  }
  size_t child_index = 0;
  if (TextNode* const old_payload = block.payload) {
    const std::string old_url = ParseBracketedName(old_payload->name);
    const absl::string_view url = values.keys.front().bytes;
    if (block.layout.FindPayloadType(old_url) == values.payload) {
      if (url != old_url) {
        old_payload->GetMutableChanges().name = absl::StrCat("[", url, "]");
      }
      return SetMessage(
          ResolveBlock(*old_payload, *values.payload, block.depth + 1),
          values.items.front().bytes);
    }
    old_payload->removed = true;
    child_index = static_cast<size_t>(old_payload - block.node.children.data());
  }
  RecordAddition({&block.node, child_index}, InsertionSide::kAfter,
                 /*is_new_field=*/true, values);
  return absl::OkStatus();
}

absl::Status SyntaxTreeEditor::SetField(const TextBlock& block,
                                        FieldValues values) {
  if (values.field->is_map) return SetMap(block, values);
  if (values.field->repeated) return SetList(block, values);
  return SetSingular(block, std::move(values));
}

void SyntaxTreeEditor::RemoveField(const TextBlock& block,
                                   const FieldInfo& field) {
  for (const TextBlock::Occurrence& occurrence : block.FindOccurrences(field)) {
    block.node.children[occurrence.child_index].removed = true;
  }
}

// A zero that replaces an existing literal is written, to preserve its
// comments.
absl::Status SyntaxTreeEditor::SetSingular(const TextBlock& block,
                                           FieldValues values) {
  const FieldInfo& field = *values.field;
  const Scalar value = values.items.front();
  const absl::Span<const TextBlock::Occurrence> occurrences =
      block.FindOccurrences(field);
  if (occurrences.empty()) {
    const bool is_implied =
        !field.has_presence || block.layout.descriptor().map_key() != nullptr;
    if (!is_implied || value != field.default_value) {
      AddField(block, std::move(values));
    }
    return absl::OkStatus();
  }
  return SetValue(block.node.children[occurrences.back().child_index], field,
                  value, block.depth);
}

absl::Status SyntaxTreeEditor::SetValue(TextNode& node, const FieldInfo& field,
                                        const Scalar& value, int depth) {
  if (field.is_message()) {
    return SetMessage(ResolveBlock(node, field.message(), depth + 1),
                      value.bytes);
  }
  if (!HasValue(node, field, value)) {
    node.GetMutableChanges().literal =
        FormatReplacementLiteral(node.value, field, value);
  }
  return absl::OkStatus();
}

bool SyntaxTreeEditor::HasValue(const TextNode& node, const FieldInfo& field,
                                const Scalar& value) {
  const absl::StatusOr<Scalar> old_value = reader_.ReadScalar(field, node);
  return old_value.ok() && *old_value == value;
}

std::pair<std::vector<uint64_t>, std::vector<uint64_t>>
SyntaxTreeEditor::AssignElementIds(const FieldInfo& field,
                                   absl::Span<const TextSlot> slots,
                                   absl::Span<const Scalar> items) {
  absl::flat_hash_map<std::pair<uint64_t, std::string>, uint64_t> ids;
  const auto get_id = [&](const Scalar& value) {
    return ids.try_emplace({value.bits, std::string(value.bytes)}, ids.size())
        .first->second;
  };
  const auto get_message_id = [&](const MessageView& message) {
    return get_id({.bytes = SerializeCanonical(message).bytes});
  };
  // No new element has this ID, so an unreadable one matches none.
  constexpr uint64_t kUnreadable = UINT64_MAX;
  std::vector<uint64_t> old_ids(slots.size());
  absl::c_transform(slots, old_ids.begin(), [&](const TextSlot& slot) {
    if (!field.is_message()) {
      const absl::StatusOr<Scalar> value =
          reader_.ReadScalar(field, slot.node());
      return value.ok() ? get_id(*value) : kUnreadable;
    }
    const absl::StatusOr<Message> message =
        ParseText(Type(field.message()), slot.node().content(),
                  {.partial = true, .lossy = true});
    return message.ok() ? get_message_id(*message) : kUnreadable;
  });
  std::vector<uint64_t> new_ids(items.size());
  absl::c_transform(items, new_ids.begin(), [&](const Scalar& item) {
    return field.is_message()
               ? get_message_id(MessageView(Type(field.message()), item.bytes))
               : get_id(item);
  });
  return {std::move(old_ids), std::move(new_ids)};
}

// Equal elements are kept, or moved with their comments. Between two kept
// elements, a commented element is overwritten only if that range has no
// insertion, removal or move, so that its comment is not attached to a
// different element.
absl::Status SyntaxTreeEditor::SetList(const TextBlock& block,
                                       const FieldValues& values) {
  const FieldInfo& field = *values.field;
  const std::vector<TextSlot> slots = block.ListValueSlots(field);
  const absl::Span<const Scalar> items = values.items;
  const bool has_comments = AnyHasComment(block, field, slots);
  if (slots.empty() || (!has_comments && slots.size() == items.size())) {
    return OverwriteElements(block, slots, 0, slots.size(), field, items);
  }
  const auto [old_ids, new_ids] = AssignElementIds(field, slots, items);
  std::vector<IndexPair> kept =
      FindCommonSubsequence(old_ids, new_ids, [](IndexPair) { return true; });
  const std::vector<const TextNode*> sources =
      has_comments ? MarkMoves(slots, old_ids, new_ids, kept)
                   : std::vector<const TextNode*>(items.size());
  kept.push_back({static_cast<uint32_t>(slots.size()),
                  static_cast<uint32_t>(items.size())});
  IndexPair start = {0, 0};
  for (const IndexPair end : kept) {
    const auto old_slots = absl::MakeConstSpan(slots).subspan(
        start.before, end.before - start.before);
    const auto new_items = items.subspan(start.after, end.after - start.after);
    const bool has_moves =
        absl::c_any_of(
            old_slots,
            [](const TextSlot& slot) { return slot.node().moved; }) ||
        std::any_of(sources.begin() + start.after, sources.begin() + end.after,
                    [](const TextNode* source) { return source != nullptr; });
    if (has_moves || (old_slots.size() != new_items.size() &&
                      AnyHasComment(block, field, old_slots))) {
      for (const TextSlot& slot : old_slots) slot.node().removed = true;
      for (size_t i = start.after; i < end.after; ++i) {
        InsertValues(block, slots, end.before, {&field, {items[i]}},
                     sources[i]);
      }
    } else {
      ABSL_RETURN_IF_ERROR(OverwriteElements(block, slots, start.before,
                                             end.before, field, new_items));
    }
    start = {end.before + 1, end.after + 1};
  }
  return absl::OkStatus();
}

absl::Status SyntaxTreeEditor::OverwriteElements(
    const TextBlock& block, absl::Span<const TextSlot> slots, size_t first,
    size_t end, const FieldInfo& field, absl::Span<const Scalar> items) {
  for (const TextSlot& slot : slots.subspan(first, end - first)) {
    if (items.empty()) {
      slot.node().removed = true;
      continue;
    }
    ABSL_RETURN_IF_ERROR(SetValue(slot.node(), field, items[0], block.depth));
    items.remove_prefix(1);
  }
  InsertValues(block, slots, end, {&field, {items.begin(), items.end()}});
  return absl::OkStatus();
}

void SyntaxTreeEditor::InsertValues(const TextBlock& block,
                                    absl::Span<const TextSlot> slots,
                                    size_t index, FieldValues values,
                                    const TextNode* moved_from) {
  if (values.items.empty()) return;
  const absl::Span<const TextBlock::Occurrence> occurrences =
      block.FindOccurrences(*values.field);
  if (occurrences.empty()) {
    AddField(block, std::move(values));
  } else if (slots.empty()) {  // The field is written as `[]`.
    RecordAddition({&block.node.children[occurrences.back().child_index], 0},
                   InsertionSide::kAfterSameField,
                   /*is_new_field=*/false, std::move(values));
  } else if (index < slots.size()) {
    RecordAddition(slots[index], InsertionSide::kBefore, /*is_new_field=*/false,
                   std::move(values), moved_from);
  } else {
    RecordAddition(slots.back(), InsertionSide::kAfterSameField,
                   /*is_new_field=*/false, std::move(values), moved_from);
  }
}

absl::StatusOr<TextMap> SyntaxTreeEditor::IndexMap(const TextBlock& block,
                                                   const FieldInfo& field) {
  ABSL_ASSIGN_OR_RETURN(std::vector<TextMapEntry> entries,
                        reader_.ReadEntries(block, field));
  const bool in_key_order =
      absl::c_is_sorted(entries, MakeKeyComparator(field));
  if (!in_key_order) {
    absl::c_sort(entries, [compare_keys = MakeKeyComparator(field)](
                              const auto& a, const auto& b) {
      return a.key == b.key ? a.slot.node().begin() < b.slot.node().begin()
                            : compare_keys(a, b);
    });
  }
  return TextMap{block, field, block.ListValueSlots(field), std::move(entries),
                 in_key_order};
}

absl::Status SyntaxTreeEditor::SetMap(const TextBlock& block,
                                      const FieldValues& values) {
  ABSL_ASSIGN_OR_RETURN(const TextMap map, IndexMap(block, *values.field));
  for (const TextMapEntry& entry : map.entries) {
    entry.slot.node().removed = true;
  }
  for (size_t i = 0; i < values.items.size(); ++i) {
    for (const TextMapEntry& entry : map.FindEntries(values.keys[i])) {
      entry.slot.node().removed = false;
    }
    ABSL_RETURN_IF_ERROR(PutMapEntry(map, values.keys[i], values.items[i]));
  }
  return absl::OkStatus();
}

// A new key is inserted in key order if `map` is sorted, and otherwise
// appended.
absl::Status SyntaxTreeEditor::PutMapEntry(const TextMap& map,
                                           const Scalar& key,
                                           const Scalar& value) {
  const absl::Span<const TextMapEntry> occurrences = map.FindEntries(key);
  if (occurrences.empty()) {
    const size_t index =
        map.in_key_order
            ? static_cast<size_t>(occurrences.data() - map.entries.data())
            : map.slots.size();
    InsertValues(map.block, map.slots, index, {&map.field, {value}, {key}});
    return absl::OkStatus();
  }
  TextNode& entry = occurrences.back().slot.node();
  ABSL_RETURN_IF_ERROR(
      SetSingular(ResolveBlock(entry, map.field.message(), map.block.depth + 1),
                  {&map.field.map_value(), {value}}));
  if (occurrences.size() > 1 &&
      (!keeps_overridden_ || HasPendingChanges(entry))) {
    RemoveOverriddenEntries(occurrences);
  }
  return absl::OkStatus();
}

void SyntaxTreeEditor::RemoveOverriddenEntries(
    absl::Span<const TextMapEntry> entries) {
  for (const TextMapEntry& previous : entries.first(entries.size() - 1)) {
    previous.slot.node().removed = true;
  }
}

}  // namespace dynmsg::internal
