#include "dynmsg/inspect/internal/diff/diff_value.h"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/path/internal/evaluate.h"
#include "dynmsg/source/internal/source.h"
#include "dynmsg/source/internal/view_access.h"

namespace dynmsg::internal {
namespace {

DiffValue MakeChildValue(const DiffValue& message, const FieldPathNode& step,
                         IgnoredValues::Cursor ignore, const FieldInfo& field,
                         const FieldValue<WireNode>& field_value) {
  DiffValue child{.input = message.input,
                  .step = step,
                  .ignore = ignore,
                  .depth = message.depth + 1,
                  .type = field.type,
                  .field = &field};
  if (field.is_message()) {
    child.layout = &field.message();
    child.parts.assign(field_value.message.begin(), field_value.message.end());
  } else {
    child.scalar = field_value.scalar;
  }
  return child;
}

bool AreWithinTolerance(const DiffValue& a, const DiffValue& b) {
  const double tolerance = a.input->rules().tolerance;
  const bool is_float = a.type == FieldType::TYPE_FLOAT;
  if (tolerance == 0 || !(is_float || a.type == FieldType::TYPE_DOUBLE)) {
    return false;
  }
  const double x = is_float ? a.scalar.as_float() : a.scalar.as_double();
  const double y = is_float ? b.scalar.as_float() : b.scalar.as_double();
  return std::abs(x - y) <= tolerance || (std::isnan(x) && std::isnan(y));
}

}  // namespace

ValueView DiffValue::view() const {
  if (field != nullptr) {
    return ViewAccess::MakeValue(*field, FieldValue<WireNode>{scalar, parts});
  }
  if (is_message()) return ValueView(ViewAccess::MakeMessage(*layout, parts));
  return ViewAccess::MakeScalar(
      type == FieldType::TYPE_GROUP ? FieldType::TYPE_BYTES : type, scalar);
}

DiffInput::DiffInput(const DiffRules& rules, InputSide side, WireNode bytes,
                     const DiffRecord& record)
    : rules_(rules),
      side_(side),
      bytes_(bytes.begin(), bytes.end()),
      record_(record),
      source_(rules.type.layout(), bytes_) {}

absl::Status DiffInput::Prepare() {
  if (bytes_.front().size() > kMaxMessageBytes) {
    return AnnotateWithInput(MakeMessageTooLargeError(bytes_.front().size()));
  }
  const MessageView root =
      ViewAccess::MakeMessage(rules_.type.layout(), bytes_);
  const auto ignore = [&](const Match& match) {
    ignored_.Add(MatchState::FromMatch(match).path_node);
    return true;
  };
  for (const auto& path : rules_.ignore) {
    EvaluationContext evaluation{.record_key =
                                     record_.key ? &*record_.key : nullptr};
    ABSL_RETURN_IF_ERROR(
        AnnotateWithInput(Evaluate(*path, root, ignore, evaluation)));
  }
  return absl::OkStatus();
}

DiffValue DiffInput::GetRootValue() {
  return {.input = this,
          .ignore = ignored_.root(),
          .layout = &rules_.type.layout(),
          .parts = bytes_};
}

const DiffRecord* DiffInput::record() const {
  return record_.number != 0 || record_.key.has_value() ? &record_ : nullptr;
}

absl::Status DiffInput::AnnotateWithInput(const absl::Status& status) const {
  if (status.ok()) return status;
  ErrorDetail detail;
  if (record_.number != 0) detail.record_index = record_.number - 1;
  return AnnotateStatus(
      side_ == InputSide::kBefore ? "first input" : "second input",
      AnnotateStatus(FormatRecordName(record()),
                     AttachErrorDetail(status, detail)));
}

std::string FormatRecordName(const DiffRecord* record) {
  if (record == nullptr) return "";
  return absl::StrCat("record ", record->key.has_value()
                                     ? QuoteForError(*record->key)
                                     : absl::StrCat(record->number));
}

bool AreValuesShallowEqual(const DiffValue& a, const DiffValue& b) {
  return a.type == b.type && a.layout == b.layout && a.parts == b.parts &&
         (a.scalar == b.scalar || AreWithinTolerance(a, b));
}

absl::Status ReadMessageFields(const DiffValue& message,
                               MessageFields& fields) {
  DiffInput& input = *message.input;
  const auto on_field = [&](const FieldInfo& field, WireNode runs) {
    fields.known.push_back({&field, WireParts(runs.begin(), runs.end())});
    return true;
  };
  std::map<uint32_t, MessageFields::UnknownField> unknown;
  const auto on_unknown = [&](const Record& record) {
    const bool needs_wire_type =
        message.is_message() &&
        message.layout->FindField(record.number()) != nullptr;
    const uint32_t id = needs_wire_type
                            ? record.tag
                            : MakeTag(record.number(), WireType::kVarint);
    MessageFields::UnknownField& values = unknown[id];
    values.id = id;
    values.needs_wire_type = needs_wire_type;
    values.records.push_back(record);
    return true;
  };
  bool ok = false;
  if (!message.is_message()) {
    ok = input.source().VisitRecords({&message.scalar.bytes, 1}, on_unknown);
  } else if (message.depth > message.layout->max_depth()) {
    ok = input.source().Fail(message.parts.front().data(),
                             MakeDepthLimitError(message.layout->max_depth()));
  } else {
    ok = input.source().VisitFields(message.parts, *message.layout, on_field,
                                    on_unknown);
  }
  for (auto& [id, values] : unknown) {
    fields.unknown.push_back(std::move(values));
  }
  return input.GetReadStatus(ok);
}

absl::Status ForEachValue(
    const DiffValue& message, const FieldInfo& field, WireNode runs,
    absl::FunctionRef<absl::StatusOr<bool>(DiffValue& value)> on_value) {
  WireSource& source = message.input->source();
  absl::StatusOr<bool> should_continue = true;
  const auto visit = [&](DiffValue value) {
    should_continue = on_value(value);
    return should_continue.value_or(false);
  };
  bool ok = false;
  if (field.is_map) {
    const IgnoredValues::Cursor map = message.ignore.EnterField(field.number);
    ok = source.VisitEntries(
        runs, field,
        [&](const Scalar& key, const FieldValue<WireNode>& field_value) {
          DiffValue value = MakeChildValue(
              message,
              FieldPathNode::MakeEntry(message.path_node(), field, key),
              map.EnterElement(key), field.map_value(), field_value);
          ++value.depth;  // For the entry.
          return visit(std::move(value));
        });
  } else if (field.repeated) {
    size_t index = 0;
    ok = source.VisitElements(
        runs, field, [&](const FieldValue<WireNode>& field_value) {
          return visit(MakeElementValue(message, field, index++, field_value));
        });
  } else {
    ok = source.VisitSingular(
        runs, field, [&](const FieldValue<WireNode>& field_value) {
          return visit(MakeFieldValue(message, field, field_value));
        });
  }
  return should_continue.value_or(false) ? message.input->GetReadStatus(ok)
                                         : should_continue.status();
}

DiffValue MakeFieldValue(const DiffValue& message, const FieldInfo& field,
                         const FieldValue<WireNode>& field_value) {
  DiffValue value = MakeChildValue(
      message, FieldPathNode::MakeField(message.path_node(), field),
      message.ignore.EnterField(field.number), field, field_value);
  if (!message.layout->is_any() || field.number != 2) return value;
  const MessageLayout* type =
      message.layout->FindPayloadType(GetTypeUrl(message));
  if (type == nullptr || value.ignore.is_ignored()) return value;
  // The path of a payload omits the `value` field.
  value = MakePayloadValue(message, *type);
  value.depth = message.depth + 1;
  value.parts = {field_value.scalar.bytes};
  return value;
}

DiffValue MakeElementValue(const DiffValue& message, const FieldInfo& field,
                           size_t index,
                           const FieldValue<WireNode>& field_value) {
  return MakeChildValue(
      message, FieldPathNode::MakeElement(message.path_node(), field, index),
      message.ignore.EnterField(field.number).EnterElement({index}), field,
      field_value);
}

UnknownValueList::UnknownValueList(const DiffValue& message,
                                   const MessageFields::UnknownField* values,
                                   bool is_indexed)
    : message_(message),
      values_(values),
      is_indexed_(is_indexed),
      field_(values == nullptr ? 0 : GetTagFieldNumber(values->id),
             GetDefaultFieldType(
                 GetTagWireType(values == nullptr ? 0 : values->id))) {
  field_.has_presence = values != nullptr && values->needs_wire_type;
}

DiffValue UnknownValueList::operator()(size_t index) const {
  const Record& record = values_->records[index];
  const IgnoredValues::Cursor field = message_.ignore.EnterField(field_.number);
  const IgnoredValues::Cursor element = field.EnterElement({index});
  const FieldType type = GetDefaultFieldType(record.wire_type());
  const bool has_payload =
      type == FieldType::TYPE_BYTES || type == FieldType::TYPE_GROUP;
  return {.input = message_.input,
          .step = is_indexed_
                      ? FieldPathNode::MakeElement(message_.path_node(), field_,
                                                   index)
                      : FieldPathNode::MakeField(message_.path_node(), field_),
          .ignore = element.contains_ignored() ? element : field,
          .depth = message_.depth + 1,
          .type = type,
          .scalar = has_payload ? Scalar{.bytes = record.payload}
                                : Scalar{.bits = record.raw}};
}

DiffValue MakePayloadValue(const DiffValue& bytes, const MessageLayout& type) {
  return {.input = bytes.input,
          .step = FieldPathNode::MakePayload(bytes.path_node(), type),
          .ignore = bytes.ignore.EnterPayload(),
          .depth = bytes.depth,
          .layout = &type,
          .parts = {bytes.scalar.bytes}};
}

absl::string_view GetTypeUrl(const DiffValue& any) {
  absl::string_view url;
  any.input->source().VisitSingular(
      any.parts, any.layout->fields()[0],
      [&](const FieldValue<WireNode>& field_value) {
        url = field_value.scalar.bytes;
        return true;
      });
  return url;
}

}  // namespace dynmsg::internal
