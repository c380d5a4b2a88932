#include "dynmsg/format/internal/printer_base.h"

#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/internal/redaction.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/base/status.h"
#include "dynmsg/format/internal/print_buffer.h"
#include "dynmsg/format/loss.h"
#include "dynmsg/format/print.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/source/internal/utf8.h"
#include "dynmsg/source/internal/view_access.h"
#include "dynmsg/source/view.h"
#include "dynmsg/wire/internal/record.h"

namespace dynmsg::internal {
namespace {

std::string DescribeUnknownField(const MessageLayout& layout,
                                 const Record& record, bool redact) {
  const FieldInfo* field = layout.FindField(record.number());
  if (field == nullptr) {
    return absl::StrCat("a field that ", layout.descriptor().full_name(),
                        " does not declare");
  }
  const absl::string_view name = field->descriptor->name();
  if (!field->AcceptsTag(record.tag)) {
    return absl::StrCat("a value of the wrong wire type for ", name);
  }
  if (field->closed_enum == nullptr) {
    return absl::StrCat("an entry of ", name,
                        " whose value its enum does not declare");
  }
  return absl::StrCat("the value ",
                      RedactIf(redact || field->is_redacted,
                               absl::StrCat(static_cast<int32_t>(record.raw))),
                      " of ", name, ", which ", field->closed_enum->full_name(),
                      " does not declare");
}

}  // namespace

PrinterBase::PrinterBase(const MessageView& root, absl::string_view format_name,
                         bool lossy, PrintBuffer& out)
    : root_(root),
      format_name_(format_name),
      lossy_(lossy),
      max_depth_(ViewAccess::layout(root).max_depth()),
      out_(out),
      sources_(root) {}

bool PrinterBase::CheckRootSize() {
  size_t size = 0;
  for (const absl::string_view fragment : ViewAccess::wire(root_)) {
    size += fragment.size();
  }
  return size <= kMaxMessageBytes ||
         Fail(nullptr, MakeMessageTooLargeError(size));
}

absl::Status PrinterBase::Finish() {
  ABSL_RETURN_IF_ERROR(status_);
  ABSL_RETURN_IF_ERROR(sources_.wire().status());
  return out_.Finish();
}

bool PrinterBase::ReportDataLoss(const FieldPathNode* path_node,
                                 absl::string_view description) {
  return lossy_ ||
         Fail(path_node, MakeLossError(absl::StrCat(
                             format_name_, " cannot represent ", description)));
}

bool PrinterBase::ReportUnknownField(const FieldPathNode* path_node,
                                     const MessageLayout& layout,
                                     const Record& record) {
  if (lossy_) return true;
  const UnknownFieldInfo unknown(record.number());
  const FieldPathNode child_path = FieldPathNode::MakeField(path_node, unknown);
  return ReportDataLoss(
      &child_path,
      DescribeUnknownField(layout, record, IsWithinRedactedField(path_node)));
}

bool PrinterBase::Fail(const FieldPathNode* path_node,
                       const absl::Status& cause) {
  const std::string path =
      path_node == nullptr ? "" : FormatFieldPathForError(path_node);
  status_.Update(AttachErrorDetail(
      AnnotateStatus(EscapeLibraryError(path), cause), {.field_path = path}));
  return false;
}

bool PrinterBase::FailTooDeep(const FieldPathNode* path_node) {
  return Fail(path_node, MakeDepthLimitError(max_depth_));
}

bool PrinterBase::FailInvalidUtf8(const FieldPathNode* path_node,
                                  absl::string_view text) {
  CheckUtf8(text, sources_.wire());
  // The wire source cannot locate an error outside of serialized bytes.
  return ViewAccess::proto(root_) != nullptr &&
         Fail(path_node, sources_.wire().status());
}

bool PrinterBase::HasParseError() {
  return absl::IsDataLoss(sources_.wire().status());
}

}  // namespace dynmsg::internal

namespace dynmsg {

absl::Status PrintBinary(const MessageView& message, Sink sink) {
  using internal::ViewAccess;
  if (ViewAccess::proto(message) != nullptr) return sink(message.ToBytes());
  for (const absl::string_view fragment : ViewAccess::wire(message)) {
    if (absl::Status status = sink(fragment); !status.ok()) return status;
  }
  return absl::OkStatus();
}

}  // namespace dynmsg
