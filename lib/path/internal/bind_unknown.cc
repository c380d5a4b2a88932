// Binds `#5`, `#5:type` and `#*`.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/path/internal/binder.h"
#include "dynmsg/path/internal/step.h"
#include "dynmsg/path/internal/syntax.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/wire/internal/record.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg::internal {
namespace {

using google::protobuf::FieldDescriptor;
using Kind = Selector::Kind;

constexpr size_t kWireTypeCount = 6;

size_t GetBranchIndex(WireType type) { return static_cast<size_t>(type); }

}  // namespace

Binder::StepOrError Binder::BindNumber(const MessageLayout& message,
                                       const Selector& selector,
                                       const RemainingSelectors& remaining) {
  std::optional<FieldType> type;
  std::vector<absl::string_view> names;
  for (int i = 1; i <= FieldDescriptor::MAX_TYPE; ++i) {
    const auto candidate = static_cast<FieldType>(i);
    // Without a schema an enum has no names; int32 reads its numbers.
    if (candidate == FieldType::TYPE_ENUM) continue;
    names.push_back(FieldDescriptor::TypeName(candidate));
    if (names.back() == selector.name) type = candidate;
  }
  const FieldInfo* declared = message.FindField(selector.number);
  if (declared != nullptr &&
      (selector.name.empty() ||
       selector.name == FieldDescriptor::TypeName(declared->type))) {
    return BindField(*declared, remaining, false);
  }
  if (!selector.name.empty() && !type.has_value()) {
    return MakeError(selector.offset, absl::StrCat(QuoteForError(selector.name),
                                                   " is not one of the types ",
                                                   absl::StrJoin(names, ", ")));
  }
  // A declared number is unknown only in a record that its field rejects.
  if (declared != nullptr && type.has_value() &&
      (remaining.terminal->options.edits ||
       remaining.terminal->options.containers ||
       (declared->AcceptsTag(MakeTag(selector.number, GetWireType(*type))) &&
        !HoldsClosedEnum(*declared)))) {
    return MakeError(
        selector.offset,
        absl::StrCat("field ", selector.number, " is declared as ",
                     FieldDescriptor::TypeName(declared->type), " ",
                     EscapeForError(declared->descriptor->name())));
  }
  return BindUnknown(message, selector, type, remaining);
}

Binder::StepOrError Binder::BindUnknown(const MessageLayout& message,
                                        const Selector& selector,
                                        std::optional<FieldType> type,
                                        const RemainingSelectors& remaining) {
  const BindOptions& options = remaining.terminal->options;
  const bool selects_all = selector.kind == Kind::kAllUnknown;
  if (remaining.first() != nullptr &&
      (options.edits ? selects_all : options.containers)) {
    return MakeError(remaining.first()->offset,
                     "these unknown fields can only be edited as a whole");
  }
  // An unknown parent needs no type, since it is only traversed.
  const bool writes = options.creates || (options.edits && !options.containers);
  const bool is_parent =
      absl::c_any_of(remaining.selectors, [](const Selector& later) {
        return later.kind == Kind::kNumber || later.kind == Kind::kQualified;
      });
  if (writes && !is_parent && !type.has_value()) {
    return MakeError(
        selector.offset,
        "writing an unknown field requires its number and type, as in "
        "#5:int32");
  }

  FieldInfo& field =
      CreateField(selector.number, type.value_or(FieldType::TYPE_BYTES));
  field.parent = &message;
  field.repeated = true;
  field.has_presence = type.has_value();
  if (field.wire_type() != WireType::kStartGroup &&
      message.FindField(selector.number) == nullptr) {
    field.packed_tag = MakeTag(selector.number, WireType::kLength);
  }
  return BindCollection(
      {.kind = BoundStep::Kind::kUnknown,
       .key_kind = selects_all ? KeyKind::kFieldNumber : KeyKind::kIndex,
       .field = &field,
       .branches = std::vector<const BoundStep*>(kWireTypeCount)},
      remaining,
      [this](BoundStep& collection_step, const RemainingSelectors& rest) {
        return BindWireTypes(collection_step, rest);
      });
}

absl::Status Binder::BindWireTypes(BoundStep& collection_step,
                                   const RemainingSelectors& remaining) {
  const FieldInfo& field = *collection_step.field;
  std::vector<std::pair<size_t, StaticType>> alternatives;
  const auto add = [&](FieldType type) {
    alternatives.emplace_back(GetBranchIndex(GetWireType(type)),
                              StaticType::FromField(GetSyntheticField(type),
                                                    collection_step.key_kind));
  };
  if (field.has_presence) {
    add(field.type);
    return BindBranches(alternatives, remaining, collection_step);
  }
  for (const FieldType type :
       {FieldType::TYPE_BYTES, FieldType::TYPE_UINT64, FieldType::TYPE_FIXED64,
        FieldType::TYPE_FIXED32, FieldType::TYPE_GROUP}) {
    add(type);
  }
  // A length-delimited record is bytes, unless `remaining` requires a message.
  if (!BindSelectors(alternatives.front().second, remaining).ok()) {
    const StaticType message = StaticType::FromField(
        GetSyntheticField(FieldType::TYPE_MESSAGE), collection_step.key_kind);
    if (BindSelectors(message, remaining).ok() ||
        remaining.StartsWith(Kind::kNumber)) {
      alternatives.front().second = message;
    }
  }
  return BindBranches(alternatives, remaining, collection_step);
}

FieldInfo& Binder::CreateField(uint32_t number, FieldType type) {
  FieldInfo& field = fields_.emplace_back(number, type);
  if (field.is_message() || number != 0) {
    if (!empty_type_.has_value()) {
      empty_type_ = *Schema::WellKnown().FindType("google.protobuf.Empty");
    }
    field.cached_message = &empty_type_->layout();
  }
  return field;
}

const FieldInfo& Binder::GetSyntheticField(FieldType type) {
  const FieldInfo*& field = synthetic_fields_[type];
  if (field == nullptr) field = &CreateField(0, type);
  return *field;
}

}  // namespace dynmsg::internal
