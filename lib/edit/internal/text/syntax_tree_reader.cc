#include "dynmsg/edit/internal/text/syntax_tree_reader.h"

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/status.h"
#include "dynmsg/edit/internal/text/syntax_tree.h"
#include "dynmsg/format/internal/field_names.h"
#include "dynmsg/format/internal/text/text_tokens.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/reflection_source.h"
#include "dynmsg/source/internal/source.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"
#include "google/protobuf/text_format.h"

namespace dynmsg::internal {
namespace {

bool CompareByNumber(const TextBlock::Occurrence& a,
                     const TextBlock::Occurrence& b) {
  return a.info->number < b.info->number;
}

const FieldInfo* FindField(const FieldNameTable& names,
                           absl::string_view name) {
  if (!absl::StartsWith(name, "[")) return names.FindInText(name);
  return names.FindInText(absl::StrCat("[", ParseBracketedName(name), "]"));
}

}  // namespace

absl::Span<const TextBlock::Occurrence> TextBlock::FindOccurrences(
    const FieldInfo& field) const {
  const auto [first, end] =
      absl::c_equal_range(fields, Occurrence{&field, 0}, CompareByNumber);
  return absl::MakeConstSpan(fields).subspan(
      static_cast<size_t>(first - fields.begin()),
      static_cast<size_t>(end - first));
}

std::vector<TextSlot> TextBlock::ListValueSlots(const FieldInfo& field) const {
  std::vector<TextSlot> slots;
  for (const Occurrence& occurrence : FindOccurrences(field)) {
    TextNode& child = node.children[occurrence.child_index];
    if (child.syntax_kind != TextNode::SyntaxKind::kList) {
      slots.push_back({&node, occurrence.child_index});
      continue;
    }
    for (size_t i = 0; i < child.children.size(); ++i) {
      slots.push_back({&child, i});
    }
  }
  return slots;
}

std::string ParseBracketedName(absl::string_view name) {
  std::string joined;
  TextTokenizer tokens(name.substr(1, name.size() - 2));
  while (tokens.peek().kind != TextToken::Kind::kEnd) {
    joined.append(tokens.Next().text);
  }
  return joined;
}

const MessageLayout* TextBlock::FindPayloadType() const {
  return payload == nullptr
             ? nullptr
             : layout.FindPayloadType(ParseBracketedName(payload->name));
}

TextBlock ResolveBlock(TextNode& node, const MessageLayout& layout, int depth) {
  TextBlock block = {node, layout, depth};
  const FieldNameTable& names = FieldNameTable::ForLayout(layout);
  block.fields.reserve(node.children.size());
  for (size_t i = 0; i < node.children.size(); ++i) {
    TextNode& child = node.children[i];
    if (layout.is_any() && absl::StartsWith(child.name, "[")) {
      block.payload = &child;
    } else if (const FieldInfo* field = FindField(names, child.name)) {
      block.fields.push_back({field, i});
    }
  }
  block.in_number_order = absl::c_is_sorted(block.fields, CompareByNumber);
  if (!block.in_number_order) {
    absl::c_sort(block.fields, [](const auto& a, const auto& b) {
      return a.info == b.info ? a.child_index < b.child_index
                              : CompareByNumber(a, b);
    });
  }
  return block;
}

absl::StatusOr<Scalar> SyntaxTreeReader::ReadScalar(const FieldInfo& field,
                                                    const TextNode& node) {
  std::unique_ptr<google::protobuf::Message>& message = scratch_[field.parent];
  if (message == nullptr) {
    ABSL_ASSIGN_OR_RETURN(const auto* prototype, field.parent->GetPrototype());
    message.reset(prototype->New());
  }
  message->GetReflection()->ClearField(message.get(), field.descriptor);
  if (!google::protobuf::TextFormat::ParseFieldValueFromString(
          node.value, field.descriptor, message.get())) {
    return absl::InternalError(absl::StrCat("could not read a value of ",
                                            field.descriptor->full_name()));
  }
  Scalar value;
  const auto store_value = [&](const FieldValue<ReflectionSource::Node>& item) {
    bytes_.assign(item.scalar.bytes);
    value = {item.scalar.bits, bytes_};
    return true;
  };
  (field.repeated
       ? ReflectionSource::VisitElements
       : ReflectionSource::VisitSingular)(message.get(), field, store_value);
  return value;
}

absl::StatusOr<std::vector<TextMapEntry>> SyntaxTreeReader::ReadEntries(
    const TextBlock& block, const FieldInfo& map) {
  std::vector<TextMapEntry> entries;
  for (const TextSlot& slot : block.ListValueSlots(map)) {
    Scalar key;
    for (const TextNode& entry_field : slot.node().children) {
      if (entry_field.name != "key") continue;
      ABSL_ASSIGN_OR_RETURN(key, ReadScalar(map.map_key(), entry_field));
      if (!key.bytes.empty()) key = store_.StoreBytes(std::string(key.bytes));
    }
    entries.push_back({key, slot});
  }
  return entries;
}

}  // namespace dynmsg::internal
