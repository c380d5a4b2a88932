#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "absl/base/attributes.h"
#include "absl/base/optimization.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/internal/redaction.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/format/internal/field_names.h"
#include "dynmsg/format/internal/json/json_well_known.h"
#include "dynmsg/format/internal/json/json_writer.h"
#include "dynmsg/format/internal/print_buffer.h"
#include "dynmsg/format/internal/printer_base.h"
#include "dynmsg/format/loss.h"
#include "dynmsg/format/print.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/source/internal/field_visitor.h"
#include "dynmsg/source/internal/position.h"
#include "dynmsg/source/internal/source.h"
#include "dynmsg/source/internal/validate.h"
#include "dynmsg/source/internal/view_access.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/source/view.h"
#include "dynmsg/wire/internal/record.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg {
namespace internal {
namespace {

using google::protobuf::Descriptor;

absl::string_view DescribeInexactValue(FieldType type) {
  return type == FieldType::TYPE_STRING ? "a string that is not valid UTF-8"
                                        : "the sign or payload of a NaN";
}

class JsonPrinter : public PrinterBase {
 public:
  JsonPrinter(const MessageView& root, const JsonOptions& options,
              PrintBuffer& out)
      : PrinterBase(root, "JSON", options.lossy, out),
        options_(options),
        writer_(options, out) {}

  template <typename Node>
  ABSL_ATTRIBUTE_NOINLINE bool PrintMessage(const MessageLayout& layout,
                                            Node node,
                                            TraversalPosition position) {
    if (!Enter(position)) return false;
    if (ABSL_PREDICT_FALSE(HasSpecialJsonMapping(layout))) {
      return PrintWellKnownType(layout, node, position);
    }
    writer_.OpenContainer('{');
    if (!PrintFields(layout, node, position)) return false;
    writer_.CloseContainer('}');
    return true;
  }

 private:
  // The state of the JSON object that is being printed for a message.
  struct ObjectState {
    const FieldNameTable& names;
    TraversalPosition position;
    // With the `defaults` option, the fields that have not been printed yet.
    absl::Span<const FieldInfo> pending_fields;
  };

  static bool HasSpecialJsonMapping(const MessageLayout& layout) {
    return layout.well_known_type() != Descriptor::WELLKNOWNTYPE_UNSPECIFIED;
  }

  template <typename Node>
  ABSL_ATTRIBUTE_ALWAYS_INLINE bool PrintFields(const MessageLayout& layout,
                                                Node node,
                                                TraversalPosition position) {
    ObjectState object = {FieldNameTable::ForLayout(layout),
                          {position.path_node, position.depth},
                          {}};
    if (options_.defaults) object.pending_fields = layout.fields();
    const bool ok = VisitMessageContents(
        sources().GetSource(node), node, layout,
        [&](const FieldInfo& field, const FieldValue<Node>& field_value)
            ABSL_ATTRIBUTE_ALWAYS_INLINE {
              return PrintSingularField(field, field_value, object);
            },
        [&](const FieldInfo& field, Node field_node) {
          return PrintRepeatedField(field, field_node, object);
        },
        [&](const Record& record) {
          return ReportUnknownField(position.path_node, layout, record);
        });
    if (!ok || !CheckDroppedRecords(position.path_node)) return false;
    if (!object.pending_fields.empty()) {
      PutDefaults(kMaxFieldNumber + 1, object);
    }
    return true;
  }

  const JsonKey& GetJsonKey(const FieldInfo& field,
                            const ObjectState& object) const {
    const PrintedFieldNames& names = object.names[field];
    return options_.proto_names ? names.proto_name : names.json_name;
  }

  // Prints the pending fields numbered below `number`, and skips field
  // `number`.
  ABSL_ATTRIBUTE_NOINLINE void PutDefaults(uint32_t number,
                                           ObjectState& object) {
    while (!object.pending_fields.empty() &&
           object.pending_fields[0].number <= number) {
      const FieldInfo& field = object.pending_fields[0];
      object.pending_fields.remove_prefix(1);
      const JsonKey& key = GetJsonKey(field, object);
      if (field.number == number || field.has_presence || !key.round_trips) {
        continue;
      }
      writer_.WriteKey(key.text);
      PutDefault(field);
    }
  }

  void PutDefault(const FieldInfo& field) {
    if (field.repeated) return out().Put(field.is_map ? "{}" : "[]");
    writer_.WriteValue(field.type, field.descriptor, {});
  }

  ABSL_ATTRIBUTE_ALWAYS_INLINE void PutKey(const FieldInfo& field,
                                           const JsonKey& key,
                                           ObjectState& object) {
    if (!object.pending_fields.empty()) PutDefaults(field.number, object);
    writer_.WriteKey(key.text);
  }

  ABSL_ATTRIBUTE_COLD bool ReportAmbiguousKey(const FieldInfo& field,
                                              TraversalPosition position) {
    const FieldPathNode child_path =
        FieldPathNode::MakeField(position.path_node, field);
    return ReportDataLoss(
        &child_path, "this field, since its key resolves to another field");
  }

  template <typename Node>
  ABSL_ATTRIBUTE_ALWAYS_INLINE bool PrintSingularField(
      const FieldInfo& field, const FieldValue<Node>& field_value,
      ObjectState& object) {
    const JsonKey& key = GetJsonKey(field, object);
    if (!key.round_trips) return ReportAmbiguousKey(field, object.position);
    PutKey(field, key, object);
    const FieldPathNode child_path =
        FieldPathNode::MakeField(object.position.path_node, field);
    return PrintValue(field, field_value, {&child_path, object.position.depth});
  }

  template <typename Node>
  ABSL_ATTRIBUTE_NOINLINE bool PrintRepeatedField(const FieldInfo& field,
                                                  Node node,
                                                  ObjectState& object) {
    const JsonKey& key = GetJsonKey(field, object);
    if (!key.round_trips) return ReportAmbiguousKey(field, object.position);
    const auto put_key = [&] { PutKey(field, key, object); };
    return field.is_map ? PrintMap(field, node, object.position, put_key)
                        : PrintList(field, node, object.position, put_key);
  }

  // PrintList and PrintMap print nothing for an empty field. Otherwise they
  // call `on_first` before any output.
  template <typename Node, typename OnFirst>
  bool PrintList(const FieldInfo& field, Node node, TraversalPosition position,
                 OnFirst on_first) {
    FieldPathNode child_path =
        FieldPathNode::MakeElement(position.path_node, field, 0);
    const bool ok = sources().GetSource(node).VisitElements(
        node, field, [&](const auto& field_value) ABSL_ATTRIBUTE_ALWAYS_INLINE {
          if (child_path.index == 0) {
            on_first();
            writer_.OpenContainer('[');
          }
          writer_.BeginElement();
          const bool should_continue =
              PrintValue(field, field_value, {&child_path, position.depth});
          ++child_path.index;
          return should_continue;
        });
    if (child_path.index > 0) writer_.CloseContainer(']');
    return ok;
  }

  template <typename Node, typename OnFirst>
  bool PrintMap(const FieldInfo& field, Node node, TraversalPosition position,
                OnFirst on_first) {
    const FieldInfo& key_field = field.map_key();
    const FieldInfo& value_field = field.map_value();
    bool has_entries = false;
    const bool ok = sources().GetSource(node).VisitEntries(
        node, field, [&](const Scalar& key, const auto& field_value) {
          if (!has_entries) {
            on_first();
            writer_.OpenContainer('{');
            has_entries = true;
          }
          const FieldPathNode child_path =
              FieldPathNode::MakeEntry(position.path_node, field, key);
          const TraversalPosition entry = {&child_path, position.depth + 1};
          return Enter(entry) && CheckDroppedRecords(&child_path) &&
                 (writer_.WriteMapKey(key_field.type, key) ||
                  ReportInexactValue(key_field, key, &child_path)) &&
                 PrintValue(value_field, field_value, entry);
        });
    if (has_entries) writer_.CloseContainer('}');
    return ok;
  }

  // `position` has the value's path, and the depth of its containing message.
  template <typename Node>
  ABSL_ATTRIBUTE_ALWAYS_INLINE bool PrintValue(
      const FieldInfo& field, const FieldValue<Node>& field_value,
      TraversalPosition position) {
    if (field.is_message()) {
      return PrintMessage(
          field.message(), field_value.message,
          {position.path_node, position.depth + GetDepthIncrement(field)});
    }
    return writer_.WriteValue(field.type, field.descriptor,
                              field_value.scalar) ||
           ReportInexactValue(field, field_value.scalar, position.path_node);
  }

  ABSL_ATTRIBUTE_COLD bool ReportInexactValue(const FieldInfo& field,
                                              Scalar value,
                                              const FieldPathNode* path_node) {
    return field.checks_utf8
               ? FailInvalidUtf8(path_node, value.bytes)
               : ReportDataLoss(path_node, DescribeInexactValue(field.type));
  }

  template <typename Node>
  ABSL_ATTRIBUTE_NOINLINE bool PrintWellKnownType(const MessageLayout& layout,
                                                  Node node,
                                                  TraversalPosition position) {
    switch (layout.well_known_type()) {
      case Descriptor::WELLKNOWNTYPE_ANY:
        return PrintAny(layout, node, position);
      case Descriptor::WELLKNOWNTYPE_TIMESTAMP:
      case Descriptor::WELLKNOWNTYPE_DURATION:
        return PrintTimestampOrDuration(layout, node, position);
      case Descriptor::WELLKNOWNTYPE_FIELDMASK:
        return PrintFieldMask(layout, node, position);
      case Descriptor::WELLKNOWNTYPE_VALUE:
        return PrintValueMessage(layout, node, position);
      default:
        return PrintUnwrappedField(layout, node, position);
    }
  }

  // Visits the singular fields of a well-known type, and checks for unknown
  // ones.
  template <typename Node>
  bool VisitSingularFields(
      const MessageLayout& layout, Node node, TraversalPosition position,
      absl::FunctionRef<bool(const FieldInfo&, const FieldValue<Node>&)>
          on_value) {
    return VisitMessageContents(
        sources().GetSource(node), node, layout, on_value,
        [](const FieldInfo&, Node) { return true; },
        [&](const Record& record) {
          return ReportUnknownField(position.path_node, layout, record);
        });
  }

  // A wrapper, a Struct or a ListValue is printed as its only field.
  template <typename Node>
  bool PrintUnwrappedField(const MessageLayout& layout, Node node,
                           TraversalPosition position) {
    const FieldInfo& sole_field = layout.fields()[0];
    bool is_present = false;
    const auto on_first = [&is_present] { is_present = true; };
    const auto on_value = [&](const FieldInfo&,
                              const FieldValue<Node>& field_value) {
      on_first();
      const FieldPathNode child_path =
          FieldPathNode::MakeField(position.path_node, sole_field);
      return PrintValue(sole_field, field_value, {&child_path, position.depth});
    };
    if (!VisitSingularFields<Node>(layout, node, position, on_value)) {
      return false;
    }
    const bool ok =
        !sole_field.repeated ||
        (sole_field.is_map ? PrintMap(sole_field, node, position, on_first)
                           : PrintList(sole_field, node, position, on_first));
    if (!is_present) PutDefault(sole_field);
    return ok;
  }

  // A google.protobuf.Value.
  template <typename Node>
  bool PrintValueMessage(const MessageLayout& layout, Node node,
                         TraversalPosition position) {
    bool is_present = false;
    const auto on_kind = [&](const FieldInfo& kind,
                             const FieldValue<Node>& field_value) {
      is_present = true;
      const FieldPathNode child_path =
          FieldPathNode::MakeField(position.path_node, kind);
      const bool is_representable =
          kind.type == FieldType::TYPE_DOUBLE
              ? std::isfinite(field_value.scalar.as_double())
              : kind.type != FieldType::TYPE_ENUM ||
                    field_value.scalar.bits == 0;
      return is_representable
                 ? PrintValue(kind, field_value, {&child_path, position.depth})
                 : FailUnrepresentable(&child_path, "this number in a Value");
    };
    if (!VisitSingularFields<Node>(layout, node, position, on_kind)) {
      return false;
    }
    if (is_present) return true;
    writer_.WriteKeyword("null");
    return ReportDataLoss(position.path_node,
                          "a google.protobuf.Value without a kind");
  }

  template <typename Node>
  bool PrintTimestampOrDuration(const MessageLayout& layout, Node node,
                                TraversalPosition position) {
    std::array<int64_t, 2> components = {};
    const auto store_component = [&](const FieldInfo& field,
                                     const FieldValue<Node>& field_value) {
      components[field.number - 1] = field_value.scalar.as_signed();
      return true;
    };
    if (!VisitSingularFields<Node>(layout, node, position, store_component)) {
      return false;
    }
    const std::optional<std::string> text =
        layout.well_known_type() == Descriptor::WELLKNOWNTYPE_DURATION
            ? FormatJsonDuration(components[0], components[1])
            : FormatJsonTimestamp(components[0], components[1]);
    if (text.has_value()) return writer_.WriteString(*text);
    return FailUnrepresentable(
        position.path_node,
        absl::StrCat("a ", layout.descriptor().name(), " of ",
                     RedactIf(IsWithinRedactedField(position.path_node),
                              absl::StrCat(components[0], " seconds and ",
                                           components[1], " nanos"))));
  }

  template <typename Node>
  bool PrintFieldMask(const MessageLayout& layout, Node node,
                      TraversalPosition position) {
    std::string text;
    const auto on_path = [&](const FieldValue<Node>& field_value) {
      const auto path = FormatJsonFieldMaskPath(field_value.scalar.bytes);
      if (!path.has_value()) {
        return FailUnrepresentable(
            position.path_node,
            absl::StrCat("the FieldMask path ",
                         RedactIf(IsWithinRedactedField(position.path_node),
                                  QuoteForError(field_value.scalar.bytes))));
      }
      absl::StrAppend(&text, text.empty() ? "" : ",", *path);
      return true;
    };
    return VisitSingularFields<Node>(layout, node, position,
                                     [](auto&, auto&) { return true; }) &&
           sources().GetSource(node).VisitElements(node, layout.fields()[0],
                                                   on_path) &&
           writer_.WriteString(text);
  }

  // The mapping forbids printing these in any way, so `lossy` does not help.
  ABSL_ATTRIBUTE_COLD bool FailUnrepresentable(const FieldPathNode* path_node,
                                               absl::string_view description) {
    return Fail(path_node, absl::OutOfRangeError(
                               absl::StrCat("JSON has no form for ",
                                            description, "; text format has")));
  }

  template <typename Node>
  bool PrintAny(const MessageLayout& any, Node node,
                TraversalPosition position) {
    absl::string_view url;
    bool is_printed = false;
    const auto on_value = [&](const FieldInfo& field,
                              const FieldValue<Node>& field_value) {
      if (field.number == 1) {
        url = field_value.scalar.bytes;
        return true;
      }
      is_printed = true;
      return PrintAnyObject(any, url, field_value.scalar.bytes, position);
    };
    return VisitSingularFields<Node>(any, node, position, on_value) &&
           (is_printed || PrintAnyObject(any, url, {}, position));
  }

  bool PrintAnyObject(const MessageLayout& any, absl::string_view url,
                      absl::string_view payload, TraversalPosition position) {
    writer_.OpenContainer('{');
    if (!url.empty() || !payload.empty()) {
      writer_.WriteKey("\"@type\":");
      if (!writer_.WriteString(url)) {
        return FailInvalidUtf8(position.path_node, url);
      }
      const MessageLayout* type = FindJsonPayloadType(any, url);
      const bool ok =
          type != nullptr
              ? PrintAnyPayload(*type, payload, position)
              : ReportDataLoss(
                    position.path_node,
                    absl::StrCat(
                        "an Any of type ",
                        RedactIf(IsWithinRedactedField(position.path_node),
                                 QuoteForError(url)),
                        ", which the schema lacks"));
      if (!ok) return false;
    }
    writer_.CloseContainer('}');
    return true;
  }

  bool PrintAnyPayload(const MessageLayout& type, absl::string_view payload,
                       TraversalPosition any_position) {
    const FieldPathNode child_path =
        FieldPathNode::MakePayload(any_position.path_node, type);
    const TraversalPosition position = {&child_path, any_position.depth + 1};
    // Printing also detects malformed bytes, but too late to omit the payload.
    if (lossy() &&
        absl::IsDataLoss(ValidateWire(type, payload, position.depth))) {
      return true;
    }
    const WireNode node(&payload, 1);
    if (HasSpecialJsonMapping(type)) writer_.WriteKey("\"value\":");
    if (HasSpecialJsonMapping(type)
            ? PrintMessage(type, node, position)
            : Enter(position) && PrintFields(type, node, position)) {
      return true;
    }
    if (!HasParseError()) return false;
    const absl::Status parse_error =
        ValidateWire(type, payload, position.depth);
    if (absl::IsDataLoss(parse_error)) {
      ReportDataLoss(
          &child_path,
          absl::StrCat("a corrupt payload (",
                       RedactIf(IsWithinRedactedField(position.path_node),
                                parse_error.message()),
                       ")"));
    }
    return false;
  }

  const JsonOptions& options_;
  JsonWriter writer_;
};

}  // namespace
}  // namespace internal

using internal::ViewAccess;

absl::Status PrintJson(const MessageView& message, const JsonOptions& options,
                       Sink sink) {
  internal::PrintBuffer out(sink, options.color);
  internal::JsonPrinter printer(message, options, out);
  ViewAccess::VisitNode(message, [&](auto node) {
    return printer.CheckRootSize() &&
           printer.PrintMessage(ViewAccess::layout(message), node, {});
  });
  return printer.Finish();
}

absl::Status PrintJson(const ValueView& value, const JsonOptions& options,
                       Sink sink) {
  if (value.is_message()) {
    return PrintJson(ViewAccess::message(value), options, sink);
  }
  internal::PrintBuffer out(sink, options.color);
  const bool is_exact =
      internal::JsonWriter(options, out)
          .WriteValue(value.type(), value.field(), ViewAccess::scalar(value));
  if (is_exact || options.lossy) return out.Finish();
  return MakeLossError(absl::StrCat(
      "JSON cannot represent ", internal::DescribeInexactValue(value.type())));
}

absl::Status PrintJson(const MessageView& message, const JsonOptions& options,
                       std::string& out) {
  return PrintJson(ValueView(message), options, out);
}

absl::Status PrintJson(const ValueView& value, const JsonOptions& options,
                       std::string& out) {
  return internal::PrintToString(
      out, [&](Sink sink) { return PrintJson(value, options, sink); });
}

}  // namespace dynmsg
