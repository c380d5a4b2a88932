#include "dynmsg/source/internal/debug_text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/internal/redaction.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/source/internal/position.h"
#include "dynmsg/source/internal/source.h"
#include "dynmsg/source/internal/text_traversal.h"
#include "dynmsg/source/internal/view_access.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/source/view.h"
#include "dynmsg/wire/internal/record.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/unknown_field_set.h"

namespace dynmsg::internal {
namespace {

std::string QuoteJavaString(absl::string_view bytes) {
  // The first pair keeps an escaped backslash from starting an octal escape.
  return absl::StrCat(
      "\"",
      absl::StrReplaceAll(absl::CEscape(bytes), {{R"(\\)", R"(\\)"},
                                                 {R"(\007)", R"(\a)"},
                                                 {R"(\010)", R"(\b)"},
                                                 {R"(\013)", R"(\v)"},
                                                 {R"(\014)", R"(\f)"}}),
      "\"");
}

// Formats as Java does: 1.0, 0.001, 1.0E7, -Infinity.
template <typename Float>
std::string FormatJavaFloat(Float number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number < 0 ? "-Infinity" : "Infinity";
  const Float magnitude = std::abs(number);
  const bool is_fixed_notation =
      magnitude == 0 || (magnitude >= Float{1e-3} && magnitude < Float{1e7});
  std::array<char, 32> buffer;
  const char* end =
      std::to_chars(buffer.begin(), buffer.end(), number,
                    is_fixed_notation ? std::chars_format::fixed
                                      : std::chars_format::scientific)
          .ptr;
  const absl::string_view text(buffer.data(),
                               static_cast<size_t>(end - buffer.data()));
  const absl::string_view digits = text.substr(0, text.find('e'));
  return absl::StrCat(
      digits, absl::StrContains(digits, '.') ? "" : ".0",
      absl::StrReplaceAll(
          text.substr(digits.size()),
          {{"e+0", "E"}, {"e+", "E"}, {"e-0", "E-"}, {"e-", "E-"}}));
}

std::string FormatJavaName(const FieldInfo& field) {
  const google::protobuf::FieldDescriptor& descriptor = *field.descriptor;
  if (descriptor.is_extension()) {
    return absl::StrCat("[", descriptor.PrintableNameForExtension(), "]");
  }
  const bool named_after_type =
      field.type == FieldType::TYPE_GROUP &&
      absl::EqualsIgnoreCase(descriptor.name(),
                             descriptor.message_type()->name());
  return std::string(named_after_type ? descriptor.message_type()->name()
                                      : descriptor.name());
}

// The dialect of TextTraversal for logs.
class JavaDialect {
 public:
  JavaDialect(const MessageView& root, bool redact)
      : sources_(root),
        max_depth_(ViewAccess::layout(root).max_depth()),
        redact_(redact) {}

  SourcePair& sources() { return sources_; }

  std::string FinishText() && {
    status_.Update(sources_.wire().status());
    if (!status_.ok()) PrintLine("# ", status_.message());
    return std::move(text_);
  }

  // An unknown record may hold redacted values if the schema declares its
  // number: it has another wire type, or extensions were not parsed.
  bool PrintUnknown(const MessageLayout& layout, const Record& record,
                    TraversalPosition /*position*/) {
    const FieldInfo* field = layout.FindField(record.number());
    const bool may_hold_redacted =
        layout.is_message_set() ||
        (field != nullptr && (IsRedactedInLogs(*field) || field->is_message()));
    unknown_fields_.emplace_back(record, redact_ && may_hold_redacted);
    return true;
  }

  bool FinishRecords(const FieldPathNode* /*path_node*/) {
    return PrintSortedUnknownFields(std::exchange(unknown_fields_, {}),
                                    kMaxSpeculativeParseDepth);
  }

 protected:
  static constexpr bool kCanRedact = true;
  bool ShouldRedact(const FieldInfo& field) const {
    return redact_ && IsRedactedInLogs(field);
  }
  bool expands_any() const { return redact_; }
  static auto GetNames(const MessageLayout& /*layout*/) {
    return &FormatJavaName;
  }

  bool Enter(TraversalPosition position) {
    return position.depth <= max_depth_ || FailTooDeep(position.path_node);
  }
  bool FailTooDeep(const FieldPathNode* /*path_node*/) {
    status_ = MakeDepthLimitError(max_depth_);
    return false;
  }

  bool PrintBlock(absl::string_view name,
                  absl::FunctionRef<bool()> print_fields) {
    PrintLine(name, " {");
    indent_ += 2;
    const bool ok = print_fields();
    indent_ -= 2;
    PrintLine("}");
    return ok;
  }

  bool PrintScalar(const FieldInfo& field, absl::string_view name,
                   const Scalar& value, const FieldPathNode* /*path_node*/) {
    return PrintLine(
        name, ": ",
        FormatDebugScalar(field.type, field.descriptor->enum_type(), value));
  }

  bool PrintRedacted(absl::string_view name) {
    return PrintLine(name, ": ", kRedactedValue);
  }

 private:
  // A copy of a record, since unknown fields are sorted before they are
  // printed.
  struct UnknownField {
    UnknownField(const Record& record, bool redacted)
        : tag(record.tag),
          raw(record.raw),
          payload(record.payload),
          is_redacted(redacted) {}

    // By number; then varint, fixed32, fixed64, length-delimited and group.
    std::pair<uint32_t, int> GetSortKey() const {
      constexpr std::array<int, 6> kRankByWireType = {0, 2, 3, 4, 4, 1};
      return {GetTagFieldNumber(tag),
              kRankByWireType[static_cast<size_t>(GetTagWireType(tag))]};
    }

    uint32_t tag;
    uint64_t raw;
    std::string payload;
    bool is_redacted;
  };

  bool PrintSortedUnknownFields(const std::vector<UnknownField>& fields,
                                int remaining_depth) {
    std::vector<std::pair<std::pair<uint32_t, int>, size_t>> order;
    order.reserve(fields.size());
    for (const UnknownField& field : fields) {
      order.emplace_back(field.GetSortKey(), order.size());
    }
    std::ranges::sort(order);
    return std::ranges::all_of(order, [&](const auto& entry) {
      return PrintUnknownField(fields[entry.second], remaining_depth);
    });
  }

  bool PrintUnknownField(const UnknownField& field, int remaining_depth) {
    const std::string name = absl::StrCat(GetTagFieldNumber(field.tag));
    if (field.is_redacted) return PrintRedacted(name);
    switch (GetTagWireType(field.tag)) {
      case WireType::kVarint:
        return PrintLine(name, ": ", field.raw);
      case WireType::kFixed32:
        return PrintLine(name, ": 0x", absl::Hex(field.raw, absl::kZeroPad8));
      case WireType::kFixed64:
        return PrintLine(name, ": 0x", absl::Hex(field.raw, absl::kZeroPad16));
      case WireType::kStartGroup:
        return PrintUnknownBlock(name, field.payload, remaining_depth);
      default:
        break;
    }
    if (remaining_depth == 0 ||
        !google::protobuf::UnknownFieldSet().ParseFromString(field.payload)) {
      return PrintLine(name, ": ", QuoteJavaString(field.payload));
    }
    return PrintUnknownBlock(name + ":", field.payload, remaining_depth - 1);
  }

  bool PrintUnknownBlock(absl::string_view name, absl::string_view bytes,
                         int remaining_depth) {
    std::vector<UnknownField> fields;
    ForEachRecord(bytes, [&](const Record& record) {
      fields.emplace_back(record, /*redacted=*/false);
    });
    return PrintBlock(name, [&] {
      return PrintSortedUnknownFields(fields, remaining_depth);
    });
  }

  template <typename... Pieces>
  bool PrintLine(const Pieces&... pieces) {
    text_.append(indent_, ' ');
    absl::StrAppend(&text_, pieces..., "\n");
    return true;
  }

  SourcePair sources_;
  int max_depth_;
  bool redact_;
  absl::Status status_;
  std::vector<UnknownField> unknown_fields_;  // Of the current message.
  std::string text_;
  size_t indent_ = 0;
};

// Prints the key and the value of a map entry, even if they are absent.
template <typename Node>
bool PrintMapEntry(TextTraversal<JavaDialect>& printer,
                   const MessageLayout& layout, Node node) {
  auto&& source = printer.sources().GetSource(node);
  for (const FieldInfo& field : layout.fields()) {
    bool is_present = false;
    const auto print = [&](const auto& field_value) {
      is_present = true;
      return printer.PrintValue(field, FormatJavaName(field), field_value, {});
    };
    if (!source.VisitSingular(node, field, print)) return false;
    if (!is_present) print(FieldValue<WireNode>{field.default_value});
  }
  return source.VisitUnknownFields(node, layout, [&](const Record& record) {
    return printer.PrintUnknown(layout, record, {});
  }) && printer.FinishRecords(nullptr);
}

}  // namespace

std::string FormatDebugMessage(const MessageView& message, bool redact) {
  const MessageLayout& layout = ViewAccess::layout(message);
  TextTraversal<JavaDialect> printer(message, redact);
  ViewAccess::VisitNode(message, [&](auto node) {
    return layout.descriptor().map_key() != nullptr
               ? PrintMapEntry(printer, layout, node)
               : printer.PrintMessage(layout, node, {});
  });
  return std::move(printer).FinishText();
}

std::string FormatDebugScalar(FieldType type,
                              const google::protobuf::EnumDescriptor* enum_type,
                              const Scalar& value) {
  if (type == FieldType::TYPE_STRING || type == FieldType::TYPE_BYTES) {
    return QuoteJavaString(value.bytes);
  }
  if (type == FieldType::TYPE_FLOAT) return FormatJavaFloat(value.as_float());
  if (type == FieldType::TYPE_DOUBLE) return FormatJavaFloat(value.as_double());
  if (type == FieldType::TYPE_BOOL) return value.bits != 0 ? "true" : "false";
  if (enum_type != nullptr) {
    const auto* enum_value =
        enum_type->FindValueByNumber(static_cast<int>(value.bits));
    if (enum_value != nullptr) return std::string(enum_value->name());
  }
  return IsSigned(type) ? absl::StrCat(value.as_signed())
                        : absl::StrCat(value.bits);
}

}  // namespace dynmsg::internal
