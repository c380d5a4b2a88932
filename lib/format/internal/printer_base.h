// Base class of the JSON and text printers: holds their sources, output buffer
// and error status. As in a source, a bool result means "continue".

#ifndef DYNMSG_FORMAT_INTERNAL_PRINTER_BASE_H_
#define DYNMSG_FORMAT_INTERNAL_PRINTER_BASE_H_

#include "absl/base/attributes.h"
#include "absl/base/optimization.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/format/internal/print_buffer.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/source/internal/position.h"
#include "dynmsg/source/internal/view_access.h"
#include "dynmsg/source/view.h"
#include "dynmsg/wire/internal/record.h"

namespace dynmsg::internal {

class PrinterBase {
 public:
  // `format_name` appears in errors. `root` must outlive the printer.
  PrinterBase(const MessageView& root, absl::string_view format_name,
              bool lossy, PrintBuffer& out);

  // Checks the root's size.
  bool CheckRootSize();

  // The first failure; otherwise the result of flushing the output.
  absl::Status Finish();

 protected:
  // Checks the depth of a message or map entry, and that the sink has not
  // failed.
  bool Enter(TraversalPosition position) {
    if (ABSL_PREDICT_FALSE(position.depth > max_depth_)) {
      return FailTooDeep(position.path_node);
    }
    return out_.ok();
  }

  // Each fails unless `lossy` is set.
  ABSL_ATTRIBUTE_COLD bool ReportDataLoss(const FieldPathNode* path_node,
                                          absl::string_view description);
  ABSL_ATTRIBUTE_COLD bool ReportUnknownField(const FieldPathNode* path_node,
                                              const MessageLayout& layout,
                                              const Record& record);
  // Reports data loss if the wire source has skipped any records.
  bool CheckDroppedRecords(const FieldPathNode* path_node) {
    return ABSL_PREDICT_TRUE(sources_.wire().first_dropped_position() ==
                             nullptr) ||
           ReportDataLoss(
               path_node,
               "the surplus records of a map entry or MessageSet item");
  }

  ABSL_ATTRIBUTE_COLD bool Fail(const FieldPathNode* path_node,
                                const absl::Status& cause);
  ABSL_ATTRIBUTE_COLD bool FailTooDeep(const FieldPathNode* path_node);
  ABSL_ATTRIBUTE_COLD bool FailInvalidUtf8(const FieldPathNode* path_node,
                                           absl::string_view text);

  // Whether printing stopped at malformed bytes.
  bool HasParseError();

  bool lossy() const { return lossy_; }
  PrintBuffer& out() { return out_; }
  SourcePair& sources() { return sources_; }

 private:
  const MessageView& root_;
  absl::string_view format_name_;
  bool lossy_;
  int max_depth_;
  PrintBuffer& out_;
  SourcePair sources_;
  absl::Status status_;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_FORMAT_INTERNAL_PRINTER_BASE_H_
