#include "dynmsg/path/internal/binder.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/status.h"
#include "dynmsg/base/suggest.h"
#include "dynmsg/path/internal/comparison.h"
#include "dynmsg/path/internal/diagnostics.h"
#include "dynmsg/path/internal/program.h"
#include "dynmsg/path/internal/step.h"
#include "dynmsg/path/internal/syntax.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/internal/utf8.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg::internal {
namespace {

using google::protobuf::FieldDescriptor;
using Kind = Selector::Kind;

const FieldInfo& GetFieldInfo(const MessageLayout& message,
                              const FieldDescriptor& field) {
  return *message.FindField(static_cast<uint32_t>(field.number()));
}

bool IsBracket(Kind kind) {
  return kind == Kind::kSubscript || kind == Kind::kSlice ||
         kind == Kind::kWildcard || kind == Kind::kFilter;
}

}  // namespace

Binder::StaticType Binder::StaticType::FromField(const FieldInfo& field,
                                                 KeyKind key) {
  const FieldInfo& value = field.value_field();
  return {.field = &value,
          .message = value.is_message() ? &value.message() : nullptr,
          .key_kind = key,
          .map_key = field.is_map ? &field.map_key() : nullptr};
}

Binder::StepOrError Binder::BindRoot(const SelectorList& query,
                                     BindOptions options) {
  for (const Selector& selector : query) {
    if ((options.edits || options.containers) &&
        Selector::IsComputed(selector.kind)) {
      return MakeError(selector.offset, "a computed value cannot be edited");
    }
  }
  return BindSelectors(
      {.message = &root_.layout(), .key_kind = KeyKind::kRecord},
      StartQuery(query, {.options = options}));
}

Binder::StepOrError Binder::BindSelectors(const StaticType& static_type,
                                          const RemainingSelectors& remaining) {
  const auto key =
      std::pair(static_type.GetCacheKey(), remaining.GetCacheKey());
  if (const auto cached = step_cache_.find(key); cached != step_cache_.end()) {
    return cached->second;
  }
  StepOrError step = remaining.first() == nullptr
                         ? BindTerminal(static_type, *remaining.terminal)
                         : BindSelector(static_type, *remaining.first(),
                                        remaining.DropFirst());
  step_cache_.emplace(key, step);
  return step;
}

Binder::StepOrError Binder::BindTerminal(const StaticType& static_type,
                                         TerminalSpec& terminal) {
  if (terminal.kind == BoundStep::Kind::kCompare ||
      terminal.kind == BoundStep::Kind::kCollect) {
    return BindComparisonTerminal(static_type, terminal);
  }
  const BoundStep* end = AddStep({.kind = terminal.kind,
                                  .field = static_type.field,
                                  .message = static_type.message});
  if (terminal.kind == BoundStep::Kind::kEmit) terminal_steps_.push_back(end);
  return end;
}

Binder::StepOrError Binder::BindSelector(const StaticType& static_type,
                                         const Selector& selector,
                                         const RemainingSelectors& remaining) {
  switch (selector.kind) {
    case Kind::kFilter: {
      ABSL_ASSIGN_OR_RETURN(const Predicate* predicate,
                            BindCondition(static_type, *selector.condition));
      ABSL_ASSIGN_OR_RETURN(
          const BoundStep* next,
          BindSelectors(static_type, remaining.MarkMultiValued()));
      return AddStep({.kind = BoundStep::Kind::kFilter,
                      .next = next,
                      .predicate = predicate});
    }
    case Kind::kCount:
    case Kind::kHas: {
      const bool is_count = selector.kind == Kind::kCount;
      const TerminalSpec terminal{.kind = is_count ? BoundStep::Kind::kIncrement
                                                   : BoundStep::Kind::kFound};
      ABSL_ASSIGN_OR_RETURN(
          const BoundStep* argument,
          BindSelectors(static_type, StartQuery(selector.argument, terminal)));
      return BindComputed(
          {.kind = is_count ? BoundStep::Kind::kCount : BoundStep::Kind::kHas,
           .argument = argument},
          is_count ? FieldType::TYPE_INT64 : FieldType::TYPE_BOOL, remaining);
    }
    case Kind::kKey:
      return BindKey(static_type, selector.offset, remaining);
    case Kind::kLength:
      return BindLength(static_type, selector.offset, remaining);
    case Kind::kWhich:
      return MakeError(selector.offset, "which() requires the name of a oneof");
    case Kind::kSubscript:
    case Kind::kSlice:
    case Kind::kWildcard:
      return MakeError(
          selector.offset,
          absl::StrCat(DescribeType(static_type), " is not a list or a map"));
    case Kind::kQualified:
      if (!selector.descends) {
        return BindQualified(static_type, selector, remaining);
      }
      break;
    default:
      break;
  }

  if (static_type.message == nullptr) {
    return MakeError(
        selector.offset,
        absl::StrCat(DescribeType(static_type), " has no ",
                     selector.kind == Kind::kKeys ? "keys" : "fields",
                     static_type.field->type == FieldType::TYPE_BYTES
                         ? "; .(Type) reads bytes as a message"
                         : ""));
  }
  const MessageLayout& message = *static_type.message;
  if (selector.descends) return BindDescent(message, selector, remaining);
  switch (selector.kind) {
    case Kind::kNumber:
      return BindNumber(message, selector, remaining);
    case Kind::kAllUnknown:
      return BindUnknown(message, selector, std::nullopt, remaining);
    case Kind::kKeys:
      return BindComputed(
          {.kind = BoundStep::Kind::kFieldNames, .message = &message},
          FieldType::TYPE_STRING, remaining);
    default:
      return BindName(message, selector, remaining);
  }
}

Binder::StepOrError Binder::BindName(const MessageLayout& message,
                                     const Selector& selector,
                                     const RemainingSelectors& remaining) {
  const auto* oneof = message.descriptor().FindOneofByName(selector.name);
  if (oneof != nullptr && GetFieldInfo(message, *oneof->field(0)).oneof >= 0) {
    return BindOneof(message, oneof->index(), remaining);
  }
  const auto field = Type(message).FindField(selector.name);
  if (field.ok()) {
    return BindField(GetFieldInfo(message, **field), remaining,
                     selector.descends);
  }
  std::string cause(field.status().message());
  if (message.is_any()) cause.append(" (select its payload with .(Type))");
  if (const auto extension = Type(message).FindExtension(selector.name);
      extension.ok()) {
    absl::StrAppend(&cause, "; for the extension write (",
                    (*extension)->full_name(), ")");
  }
  return AnnotateWithCaret(text_, selector.offset, absl::NotFoundError(cause));
}

Binder::StepOrError Binder::BindOneof(const MessageLayout& message, int oneof,
                                      const RemainingSelectors& remaining) {
  BoundStep step{
      .kind = BoundStep::Kind::kOneof, .oneof = oneof, .message = &message};
  const BoundStep* name = nullptr;
  if (remaining.StartsWith(Kind::kWhich)) {
    if (remaining.selectors.size() == 1 &&
        remaining.terminal->op == Operator::kEqual) {
      ABSL_RETURN_IF_ERROR(CheckMemberNames(
          *message.descriptor().oneof_decl(oneof), *remaining.terminal));
    }
    ABSL_ASSIGN_OR_RETURN(
        name, BindComputed({.kind = BoundStep::Kind::kName},
                           FieldType::TYPE_STRING, remaining.DropFirst()));
  }
  std::vector<std::pair<size_t, StaticType>> members;
  const auto& descriptor = *message.descriptor().oneof_decl(oneof);
  members.reserve(descriptor.field_count());
  for (int i = 0; i < descriptor.field_count(); ++i) {
    members.emplace_back(
        i, StaticType::FromField(GetFieldInfo(message, *descriptor.field(i))));
  }
  step.branches.assign(members.size(), name);
  if (name == nullptr) {
    ABSL_RETURN_IF_ERROR(BindBranches(members, remaining, step));
  }
  return AddStep(std::move(step));
}

absl::Status Binder::CheckMemberNames(
    const google::protobuf::OneofDescriptor& oneof, TerminalSpec& terminal) {
  std::vector<absl::string_view> members(oneof.field_count());
  for (int i = 0; i < oneof.field_count(); ++i) {
    members[i] = oneof.field(i)->name();
  }
  std::vector<Literal>& names = literals_.emplace_back(
      terminal.literals.begin(), terminal.literals.end());
  for (Literal& name : names) {
    if (!absl::c_linear_search(members, name.text)) {
      return AnnotateWithCaret(
          text_, name.offset,
          absl::NotFoundError(absl::StrCat(
              "the oneof ", EscapeForError(oneof.name()), " has no member ",
              QuoteForError(name.text), FormatSuggestion(name.text, members))));
    }
    name.kind = Literal::Kind::kString;  // It need not be quoted.
  }
  terminal.literals = names;
  return absl::OkStatus();
}

absl::Status Binder::BindBranches(
    absl::Span<const std::pair<size_t, StaticType>> alternatives,
    const RemainingSelectors& remaining, BoundStep& step) {
  absl::Status error;
  bool has_bound_branch = false;
  for (const auto& [index, static_type] : alternatives) {
    const StepOrError branch = BindSelectors(static_type, remaining);
    step.branches[index] = branch.value_or(nullptr);
    has_bound_branch |= branch.ok();
    // Prefer NotFound: a misspelled name is more informative than a type error.
    if (error.ok() ||
        (absl::IsNotFound(branch.status()) && !absl::IsNotFound(error))) {
      error = branch.status();
    }
  }
  return has_bound_branch ? absl::OkStatus() : error;
}

Binder::StepOrError Binder::BindQualified(const StaticType& static_type,
                                          const Selector& selector,
                                          const RemainingSelectors& remaining) {
  const MessageLayout* message = static_type.message;
  if (message != nullptr && !message->is_any()) {
    const auto extension = Type(*message).FindExtension(selector.name);
    if (extension.ok()) {
      return BindField(GetFieldInfo(*message, **extension), remaining, false);
    }
    if (!root_.schema().FindType(selector.name).ok()) {
      return AnnotateWithCaret(text_, selector.offset, extension.status());
    }
  }
  if (message != nullptr ? !message->is_any()
                         : static_type.field->type != FieldType::TYPE_BYTES) {
    return MakeError(
        selector.offset,
        absl::StrCat(DescribeType(static_type),
                     " is neither an Any nor bytes, so it cannot be "
                     "read as another type"));
  }
  const absl::StatusOr<Type> type = root_.schema().FindType(selector.name);
  if (!type.ok()) {
    return AnnotateWithCaret(text_, selector.offset, type.status());
  }
  BoundStep step{.kind = message != nullptr ? BoundStep::Kind::kAny
                                            : BoundStep::Kind::kEmbedded,
                 .message = message,
                 .payload = &type->layout()};
  AllowCreation(remaining, step);
  ABSL_ASSIGN_OR_RETURN(step.next,
                        BindSelectors({.message = step.payload}, remaining));
  return AddStep(std::move(step));
}

void Binder::AllowCreation(const RemainingSelectors& remaining,
                           BoundStep& step) {
  const BindOptions& options = remaining.terminal->options;
  // A filter tests only existing values.
  if (!options.creates || remaining.StartsWith(Kind::kFilter)) return;
  step.when_absent = WhenAbsent::kCreate;
  step.is_guarded = remaining.is_multi_valued && !options.creates_everywhere;
}

Binder::StepOrError Binder::BindSingular(const FieldInfo& field,
                                         const RemainingSelectors& remaining,
                                         bool only_if_set) {
  BoundStep step{.kind = BoundStep::Kind::kField, .field = &field};
  ABSL_ASSIGN_OR_RETURN(step.next,
                        BindSelectors(StaticType::FromField(field), remaining));
  if (only_if_set) return AddStep(std::move(step));

  const BoundStep::Kind terminal_kind = remaining.terminal->kind;
  const bool is_operand =
      (terminal_kind == BoundStep::Kind::kCompare ||
       terminal_kind == BoundStep::Kind::kCollect) &&
      (remaining.first() == nullptr || remaining.StartsWith(Kind::kLength));
  const bool tests_presence = terminal_kind == BoundStep::Kind::kFound &&
                              !remaining.StartsWith(Kind::kFilter);
  if (field.has_presence ? is_operand && !field.is_message() && field.oneof < 0
                         : !tests_presence) {
    step.when_absent = WhenAbsent::kDefault;
  }
  AllowCreation(remaining, step);
  return AddStep(std::move(step));
}

Binder::StepOrError Binder::BindField(const FieldInfo& field,
                                      const RemainingSelectors& remaining,
                                      bool only_if_set) {
  if (!field.repeated) return BindSingular(field, remaining, only_if_set);
  const BoundStep collection_step{
      .kind =
          field.is_map ? BoundStep::Kind::kEntries : BoundStep::Kind::kElements,
      .key_kind = field.is_map ? KeyKind::kMapKey : KeyKind::kIndex,
      .field = &field};
  const StaticType static_type =
      StaticType::FromField(field, collection_step.key_kind);
  ABSL_ASSIGN_OR_RETURN(
      const BoundStep* step,
      BindCollection(collection_step, remaining,
                     [&](BoundStep& values, const RemainingSelectors& rest) {
                       const StepOrError next =
                           BindSelectors(static_type, rest);
                       values.next = next.value_or(nullptr);
                       return next.status();
                     }));
  // Only these cases distinguish an empty collection from an absent one.
  const BindOptions& options = remaining.terminal->options;
  if (!only_if_set || !(options.containers || options.edits ||
                        remaining.StartsWith(Kind::kLength))) {
    return step;
  }
  BoundStep any_value = collection_step;
  any_value.next = AddStep({.kind = BoundStep::Kind::kFound});
  const Predicate* is_set = AddPredicate(Predicate{
      .kind = Predicate::Kind::kExists, .left = AddStep(std::move(any_value))});
  return AddStep(
      {.kind = BoundStep::Kind::kFilter, .next = step, .predicate = is_set});
}

Binder::StepOrError Binder::BindCollection(BoundStep collection_step,
                                           const RemainingSelectors& remaining,
                                           BindValues bind_values) {
  const Selector* selector = remaining.first();
  const FieldInfo& field = *collection_step.field;
  const TerminalSpec& terminal = *remaining.terminal;
  if (selector == nullptr && terminal.options.containers) {
    terminal_steps_.push_back(AddStep({.kind = BoundStep::Kind::kContainer,
                                       .field = &field,
                                       .message = field.parent}));
    return terminal_steps_.back();
  }
  if (remaining.StartsWith(Kind::kLength)) {
    collection_step.next = AddStep({.kind = BoundStep::Kind::kIncrement});
    collection_step.branches.assign(collection_step.branches.size(),
                                    collection_step.next);
    return BindComputed({.kind = BoundStep::Kind::kCount,
                         .field = &field,
                         .argument = AddStep(std::move(collection_step))},
                        FieldType::TYPE_INT64, remaining.DropFirst());
  }
  if (remaining.StartsWith(Kind::kKeys) ||
      (selector == nullptr && terminal.selects_map_keys && field.is_map)) {
    ABSL_ASSIGN_OR_RETURN(
        collection_step.next,
        BindKey(StaticType::FromField(field, collection_step.key_kind), 0,
                selector == nullptr ? remaining : remaining.DropFirst()));
    collection_step.branches.assign(collection_step.branches.size(),
                                    collection_step.next);
    return AddStep(std::move(collection_step));
  }

  RemainingSelectors rest = remaining.MarkMultiValued();
  if (selector != nullptr && IsBracket(selector->kind)) {
    if (selector->kind == Kind::kSubscript) rest = remaining;
    if (selector->kind != Kind::kFilter) rest = rest.DropFirst();
    ABSL_RETURN_IF_ERROR(
        BindSubscriptOrSlice(*selector, rest, collection_step));
  } else if (selector != nullptr && !field.is_unknown()) {
    const std::string name = EscapeForError(field.descriptor->name());
    const MessageLayout* values = StaticType::FromField(field).message;
    if (field.is_map && selector->kind == Kind::kName && !selector->descends &&
        (values == nullptr || !Type(*values).FindField(selector->name).ok()) &&
        (values == nullptr ||
         values->descriptor().FindOneofByName(selector->name) == nullptr) &&
        field.map_key().type == FieldType::TYPE_STRING) {
      return AnnotateWithCaret(
          text_, selector->offset,
          absl::NotFoundError(absl::StrCat(
              name, " is a map, and its values have no field ",
              QuoteForError(selector->name), "; for that key write ", name, "[",
              QuoteForError(selector->name), "]")));
    }
    if (terminal.options.edits && !selector->descends) {
      return MakeError(
          selector->offset,
          absl::StrCat("an edit must specify which values of ", name,
                       " to modify; for all values, write ", name, "[*]"));
    }
  }
  ABSL_RETURN_IF_ERROR(bind_values(collection_step, rest));
  return AddStep(std::move(collection_step));
}

absl::Status Binder::BindSubscriptOrSlice(const Selector& selector,
                                          const RemainingSelectors& remaining,
                                          BoundStep& collection_step) {
  if (selector.kind != Kind::kSubscript && selector.kind != Kind::kSlice) {
    return absl::OkStatus();
  }
  if (collection_step.field->is_map) {
    if (selector.kind == Kind::kSlice) {
      return MakeError(
          selector.offset,
          "a map cannot be sliced; filter its keys, as in [?@key < 5]");
    }
    collection_step.kind = BoundStep::Kind::kEntry;
    AllowCreation(remaining, collection_step);
    ABSL_ASSIGN_OR_RETURN(collection_step.key,
                          ReadLiteral(selector.subscript,
                                      collection_step.field->map_key(), text_));
    if (collection_step.when_absent == WhenAbsent::kCreate &&
        collection_step.field->map_key().checks_utf8 &&
        !IsUtf8(collection_step.key.bytes)) {
      return MakeError(selector.subscript.offset,
                       "a map key must be valid UTF-8");
    }
    return absl::OkStatus();
  }
  if (collection_step.kind == BoundStep::Kind::kElements) {
    collection_step.kind = BoundStep::Kind::kSlice;
  }
  if (selector.kind == Kind::kSlice) {
    collection_step.start = selector.start.value_or(0);
    collection_step.stop = selector.stop.value_or(INT64_MAX);
    collection_step.stride = selector.stride;
    return absl::OkStatus();
  }
  if (selector.subscript.kind != Literal::Kind::kNumber ||
      !absl::SimpleAtoi(selector.subscript.text, &collection_step.start)) {
    return MakeError(selector.subscript.offset,
                     "a list subscript must be an integer index or a filter "
                     "such as [?name == \"x\"]");
  }
  if (collection_step.start != -1 && collection_step.start != INT64_MAX) {
    collection_step.stop = collection_step.start + 1;
  }
  collection_step.must_exist = remaining.terminal->options.edits;
  return absl::OkStatus();
}

Binder::StepOrError Binder::BindComputed(BoundStep step, FieldType type,
                                         const RemainingSelectors& remaining) {
  ABSL_ASSIGN_OR_RETURN(
      step.next,
      BindSelectors(StaticType::FromField(GetSyntheticField(type)), remaining));
  return AddStep(std::move(step));
}

Binder::StepOrError Binder::BindKey(const StaticType& static_type,
                                    size_t offset,
                                    const RemainingSelectors& remaining) {
  BoundStep step{.kind = BoundStep::Kind::kKey,
                 .key_kind = static_type.key_kind};
  switch (static_type.key_kind) {
    case KeyKind::kNone:
      return MakeError(
          offset, "only a map's value, a list's element or a record has @key");
    case KeyKind::kRecord:
      reads_record_key_ = true;
      return BindComputed(std::move(step), FieldType::TYPE_BYTES, remaining);
    case KeyKind::kMapKey: {
      ABSL_ASSIGN_OR_RETURN(
          step.next, BindSelectors(StaticType::FromField(*static_type.map_key),
                                   remaining));
      return AddStep(std::move(step));
    }
    default:
      return BindComputed(std::move(step), FieldType::TYPE_INT64, remaining);
  }
}

Binder::StepOrError Binder::BindLength(const StaticType& static_type,
                                       size_t offset,
                                       const RemainingSelectors& remaining) {
  if (static_type.message != nullptr ||
      !static_type.field->is_string_or_bytes()) {
    return MakeError(
        offset,
        absl::StrCat("length() accepts strings, bytes, lists and maps, "
                     "not ",
                     DescribeType(static_type), "; count() counts any values"));
  }
  return BindComputed(
      {.kind = BoundStep::Kind::kLength, .field = static_type.field},
      FieldType::TYPE_INT64, remaining);
}

absl::Status Binder::MakeError(size_t offset, absl::string_view cause) const {
  return AnnotateWithCaret(text_, offset, absl::InvalidArgumentError(cause));
}

std::string Binder::DescribeType(const StaticType& static_type) {
  std::string type =
      static_type.message != nullptr
          ? EscapeForError(static_type.message->descriptor().full_name())
          : std::string(FieldDescriptor::TypeName(static_type.field->type));
  if (static_type.field == nullptr || static_type.field->is_unknown() ||
      static_type.key_kind != KeyKind::kNone) {
    return absl::StrCat("a value of type ", type);
  }
  return absl::StrCat(EscapeForError(static_type.field->descriptor->name()),
                      " (", type, ")");
}

}  // namespace dynmsg::internal
