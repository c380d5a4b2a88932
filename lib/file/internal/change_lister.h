// A dry run: edits each record as a real run does, reads the result back, and
// lists how it differs from the input.

#ifndef DYNMSG_FILE_INTERNAL_CHANGE_LISTER_H_
#define DYNMSG_FILE_INTERNAL_CHANGE_LISTER_H_

#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/file/internal/edit_totals.h"
#include "dynmsg/file/internal/record_editor.h"
#include "dynmsg/file/reader.h"
#include "dynmsg/inspect/diff.h"

namespace dynmsg::internal {

// Each thread needs its own.
class ChangeLister {
 public:
  ChangeLister(const EditPass& pass, ThreadEditCounts& counts, Differ differ,
               bool names_file);

  absl::Status operator()(const DecodedRecord& record, Sink sink);

 private:
  // The message in `output_`, in binary.
  absl::StatusOr<absl::string_view> ReadOutputMessage();
  absl::Status WriteNote(const DecodedRecord& record, absl::string_view marker,
                         absl::string_view text, Sink sink) const;

  const EditPass& pass_;
  RecordEditor editor_;
  Differ differ_;
  std::string line_prefix_;
  std::string output_;
  std::string output_message_;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_FILE_INTERNAL_CHANGE_LISTER_H_
