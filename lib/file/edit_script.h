// A sequence of edits that is not bound to a type, since each file may name its
// own. docs/scripts.md specifies the text form.
//
//   EditScript script = *EditScript::Parse("set status PAID\ndel voucher");

#ifndef DYNMSG_FILE_EDIT_SCRIPT_H_
#define DYNMSG_FILE_EDIT_SCRIPT_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/edit/edit.h"
#include "dynmsg/file/file_ref.h"
#include "dynmsg/format/value_text.h"
#include "dynmsg/schema/schema.h"

namespace dynmsg {

struct StepOptions {
  // How a bytes value is written. If unset, as escaped text.
  std::optional<BytesStyle> bytes = std::nullopt;
  bool create = false;       // As in EditOptions.
  bool allow_empty = false;  // Matching nothing is a success.
};

// A file whose content is a step's value.
struct ValueFile {
  static absl::StatusOr<ValueFile> Read(const FileSource& source);

  std::string name;  // Its extension tells the encoding of a message.
  std::string content;
};

struct ScriptStep {
  EditVerb verb = EditVerb::kSet;
  // The path and then the values, as text. For kSubstitute, the path, the
  // pattern and the replacement; for kKeep, only paths.
  std::vector<std::string> operands = {};
  std::optional<ValueFile> value_file = std::nullopt;  // Replaces the values.
  std::optional<int64_t> insert_index = std::nullopt;  // For kAdd.
  StepOptions options = {};
  std::string location = {};  // Such as "fix.edits:3", for errors.
};

// A value type. Its const methods are thread-safe.
class EditScript {
 public:
  // Without steps, it changes nothing.
  EditScript() = default;

  // The steps of `edit`, for files of its type only. They cannot be extended.
  EditScript(Edit edit);  // NOLINT(google-explicit-constructor)

  // Reads the value files that the script names. `name` locates errors, which
  // have a line and a column.
  static absl::StatusOr<EditScript> Parse(absl::string_view text,
                                          absl::string_view name = "");
  static absl::StatusOr<EditScript> ReadFile(const FileSource& source);

  // InvalidArgument: the operands or options do not suit the verb.
  absl::Status AppendStep(ScriptStep step);
  absl::Status AppendScript(const EditScript& script);

  // Empty for a script that was made from an Edit.
  absl::Span<const ScriptStep> steps() const { return steps_; }
  bool empty() const { return steps_.empty() && !edit_; }

  // `options.create` and `default_bytes` apply to every step. Fails as the
  // functions of Edit do, with the location of the step.
  absl::StatusOr<Edit> Compile(
      const Type& type, const EditOptions& options = {},
      std::optional<BytesStyle> default_bytes = std::nullopt) const;

 private:
  std::vector<ScriptStep> steps_;
  std::optional<Edit> edit_;
};

}  // namespace dynmsg

#endif  // DYNMSG_FILE_EDIT_SCRIPT_H_
