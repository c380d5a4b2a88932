#include <cstdint>
#include <string>

#include "absl/base/optimization.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/format/internal/field_names.h"
#include "dynmsg/format/internal/print_buffer.h"
#include "dynmsg/format/internal/printer_base.h"
#include "dynmsg/format/internal/text/text_scalar_printer.h"
#include "dynmsg/format/print.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/source/internal/position.h"
#include "dynmsg/source/internal/text_traversal.h"
#include "dynmsg/source/internal/view_access.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/source/view.h"
#include "dynmsg/wire/internal/record.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg {
namespace internal {
namespace {

// Rejects groups, since text often parses as one and they may nest deeply.
bool IsLikelyMessage(absl::string_view bytes) {
  return !bytes.empty() && ForEachRecord(bytes, [](const Record& record) {
    return record.wire_type() != WireType::kStartGroup;
  });
}

// The dialect of TextTraversal whose output can be parsed.
class TextFormatDialect : public PrinterBase {
 public:
  TextFormatDialect(const MessageView& root, const TextOptions& options,
                    PrintBuffer& out)
      : PrinterBase(root, "text format", options.lossy, out),
        options_(options),
        indent_(options.indent) {}

 protected:
  static constexpr bool kCanRedact = false;
  static bool expands_any() { return true; }

  static auto GetNames(const MessageLayout& layout) {
    return [&names = FieldNameTable::ForLayout(layout)](
               const FieldInfo& field) -> const PaddedText& {
      return names[field].text;
    };
  }

  template <typename Name, typename PutFields>
  bool PrintBlock(const Name& name, PutFields put_fields) {
    StartLine();
    out().Put(TokenStyle::kName, name);
    out().Put(" {");
    EndLine();
    ++depth_;
    const bool ok = put_fields();
    --depth_;
    StartLine();
    out().Put('}');
    EndLine();
    return ok;
  }

  bool PrintScalar(const FieldInfo& field, const PaddedText& name,
                   const Scalar& value, const FieldPathNode* path_node) {
    StartValue(name);
    const bool is_exact =
        PutTextScalar(field.type, field.descriptor, value, out());
    EndLine();
    if (ABSL_PREDICT_TRUE(is_exact)) return true;
    if (field.type != FieldType::TYPE_STRING) {
      return ReportDataLoss(path_node, "the payload of a NaN");
    }
    return !field.checks_utf8 || FailInvalidUtf8(path_node, value.bytes);
  }

  bool PrintUnknown(const MessageLayout& layout, const Record& record,
                    TraversalPosition position) {
    return options_.show_unknown
               ? PrintRecord(record, position, kMaxSpeculativeParseDepth)
               : ReportUnknownField(position.path_node, layout, record);
  }

  bool FinishRecords(const FieldPathNode* path_node) {
    return CheckDroppedRecords(path_node);
  }

 private:
  void StartLine() {
    if (options_.one_line) {
      if (has_output_) out().Put(' ');
      has_output_ = true;
      return;
    }
    if (!options_.margin.empty()) out().Put(options_.margin);
    indent_.Put(depth_, out());
  }
  void EndLine() {
    if (!options_.one_line) out().Put('\n');
  }

  template <typename Name>
  void StartValue(const Name& name) {
    StartLine();
    out().Put(TokenStyle::kName, name);
    out().Put(": ");
  }

  bool PrintRecord(const Record& record, TraversalPosition position,
                   int remaining_guess_depth) {
    const absl::AlphaNum number(record.number());
    const WireType type = record.wire_type();
    const bool is_group = type == WireType::kStartGroup;
    if (is_group || (type == WireType::kLength && remaining_guess_depth > 0 &&
                     IsLikelyMessage(record.payload))) {
      const TraversalPosition nested_position = {
          position.path_node, position.depth + (is_group ? 1 : 0)};
      return Enter(nested_position) && PrintBlock(number.Piece(), [&] {
               return sources().wire().VisitRecords(
                   {&record.payload, 1}, [&](const Record& nested_record) {
                     return PrintRecord(nested_record, nested_position,
                                        remaining_guess_depth - 1);
                   });
             });
    }
    StartValue(number.Piece());
    if (type == WireType::kLength) {
      PutTextScalar(FieldType::TYPE_BYTES, nullptr, {.bytes = record.payload},
                    out());
    } else if (type == WireType::kVarint) {
      PutTextScalar(FieldType::TYPE_UINT64, nullptr, {record.raw}, out());
    } else {
      const absl::PadSpec width =
          type == WireType::kFixed32 ? absl::kZeroPad8 : absl::kZeroPad16;
      out().Put(TokenStyle::kNumber,
                absl::StrCat("0x", absl::Hex(record.raw, width)));
    }
    EndLine();
    return true;
  }

  const TextOptions& options_;
  const IndentWriter indent_;
  int depth_ = 0;
  bool has_output_ = false;
};

}  // namespace
}  // namespace internal

absl::Status PrintText(const MessageView& message, const TextOptions& options,
                       Sink sink) {
  using internal::ViewAccess;
  internal::PrintBuffer out(sink, options.color);
  internal::TextTraversal<internal::TextFormatDialect> printer(message, options,
                                                               out);
  ViewAccess::VisitNode(message, [&](auto node) {
    return printer.CheckRootSize() &&
           printer.PrintMessage(ViewAccess::layout(message), node, {});
  });
  return printer.Finish();
}

absl::Status PrintText(const MessageView& message, const TextOptions& options,
                       std::string& out) {
  return internal::PrintToString(
      out, [&](Sink sink) { return PrintText(message, options, sink); });
}

}  // namespace dynmsg
