// One application of a script to a series of inputs.

#ifndef DYNMSG_FILE_INTERNAL_EDIT_RUN_H_
#define DYNMSG_FILE_INTERNAL_EDIT_RUN_H_

#include <memory>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/edit/edit.h"
#include "dynmsg/file/edit.h"
#include "dynmsg/file/edit_script.h"
#include "dynmsg/file/file_ref.h"
#include "dynmsg/file/internal/edit_totals.h"
#include "dynmsg/file/internal/per_type.h"
#include "dynmsg/file/internal/typed_input.h"
#include "dynmsg/file/output_file.h"
#include "dynmsg/file/type_resolver.h"

namespace dynmsg::internal {

class EditRun {
 public:
  // `script` must outlive the run.
  EditRun(const EditScript& script, const TypeResolver& types,
          FileEditOptions options);

  EditRun(const EditRun&) = delete;
  EditRun& operator=(const EditRun&) = delete;

  // Checks the options, and compiles the script if the type is already known.
  absl::Status Prepare();

  const FileEditOptions& options() const { return options_; }

  absl::StatusOr<std::unique_ptr<TypedInput>> OpenInput(
      const FileSource& source) const;

  // What differs between the passes over an input.
  struct PassOptions {
    FileEncoding encoding;
    OutputFile* output = nullptr;  // As in EditPass.
    bool is_display = false;
    bool has_several_inputs = false;
    bool is_new_message = false;
    bool is_in_place = false;
    bool replaces_input = false;
    bool stops_at_first_change = false;
  };

  // Writes the edited records of `input` to `sink`, or for a dry run the
  // changes. Returns whether any record changed.
  absl::StatusOr<bool> EditInput(TypedInput& input,
                                 const PassOptions& pass_options, Sink sink);

  // See EditTotals::Finish.
  absl::StatusOr<EditReport> Finish() const;

 private:
  absl::Status CreateTotals(const Edit& edit);

  const EditScript& script_;
  TypeResolver types_;
  FileEditOptions options_;
  PerTypeCache<Edit> edits_;
  std::unique_ptr<EditTotals> totals_;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_FILE_INTERNAL_EDIT_RUN_H_
