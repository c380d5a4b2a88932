// Records in a syntax tree the changes needed to represent new values. Nodes
// that already have the new value are unchanged and keep their comments.

#ifndef DYNMSG_EDIT_INTERNAL_TEXT_SYNTAX_TREE_EDITOR_H_
#define DYNMSG_EDIT_INTERNAL_TEXT_SYNTAX_TREE_EDITOR_H_

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/edit/internal/text/syntax_tree.h"
#include "dynmsg/edit/internal/text/syntax_tree_reader.h"
#include "dynmsg/edit/internal/text/text_values.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {

// An index of the entries of a map field in text.
struct TextMap {
  // The entries with `key`, in source order; the last one takes effect. If
  // there is none, the span is empty and starts at the insertion point of
  // `key`.
  absl::Span<const TextMapEntry> FindEntries(const Scalar& key) const;

  const TextBlock& block;
  const FieldInfo& field;
  std::vector<TextSlot> slots;        // In source order.
  std::vector<TextMapEntry> entries;  // Sorted by key.
  bool in_key_order;                  // Whether source order is also key order.
};

// New values and `store` must outlive the syntax tree.
class SyntaxTreeEditor {
 public:
  SyntaxTreeEditor(SyntaxTreeReader& reader, ByteStore& store)
      : reader_(reader), store_(store) {}

  absl::Status SetMessage(const TextBlock& block, absl::string_view bytes);

  // Like SetMessage, where `bytes` is an edited serialization of `block`.
  // Overridden map entries are removed only for keys whose value changes.
  absl::Status SetEditedMessage(const TextBlock& block,
                                absl::string_view bytes);

  // Sets a singular field, a whole list or a whole map.
  absl::Status SetField(const TextBlock& block, FieldValues values);
  static void RemoveField(const TextBlock& block, const FieldInfo& field);

  // Sets `node`, one value of `field` in a message at nesting depth `depth`.
  absl::Status SetValue(TextNode& node, const FieldInfo& field,
                        const Scalar& value, int depth);

  // Inserts `values` before `slots[index]`, or appends them if `index` is past
  // the end. `slots` are the field's existing values. See TextAddition for
  // `moved_from`.
  static void InsertValues(const TextBlock& block,
                           absl::Span<const TextSlot> slots, size_t index,
                           FieldValues values,
                           const TextNode* moved_from = nullptr);

  absl::StatusOr<TextMap> IndexMap(const TextBlock& block,
                                   const FieldInfo& field);
  // Calls for one `map` must be in ascending order of `key`.
  absl::Status PutMapEntry(const TextMap& map, const Scalar& key,
                           const Scalar& value);
  // Removes all but the last of `entries`, a non-empty result of
  // TextMap::FindEntries.
  static void RemoveOverriddenEntries(absl::Span<const TextMapEntry> entries);

 private:
  absl::Status SetPayload(const TextBlock& block, const FieldValues& values);
  absl::Status SetSingular(const TextBlock& block, FieldValues values);
  absl::Status SetList(const TextBlock& block, const FieldValues& values);
  // Replaces the `slots` in the range [`first`, `end`) with `items`.
  absl::Status OverwriteElements(const TextBlock& block,
                                 absl::Span<const TextSlot> slots, size_t first,
                                 size_t end, const FieldInfo& field,
                                 absl::Span<const Scalar> items);
  absl::Status SetMap(const TextBlock& block, const FieldValues& values);
  void RemoveFieldIfPresent(const TextBlock& block, const FieldInfo& field);
  // Whether `node`, a literal, has `value`.
  bool HasValue(const TextNode& node, const FieldInfo& field,
                const Scalar& value);
  // Returns IDs for the old elements (`slots`) and the new elements (`items`)
  // of a list. Two elements get the same ID only if they are equal.
  std::pair<std::vector<uint64_t>, std::vector<uint64_t>> AssignElementIds(
      const FieldInfo& field, absl::Span<const TextSlot> slots,
      absl::Span<const Scalar> items);

  SyntaxTreeReader& reader_;
  ByteStore& store_;
  bool keeps_overridden_ = false;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_EDIT_INTERNAL_TEXT_SYNTAX_TREE_EDITOR_H_
