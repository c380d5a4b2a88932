// The steps of an edit script; docs/scripts.md has the grammar.

#ifndef DYNMSG_FILE_INTERNAL_SCRIPT_PARSER_H_
#define DYNMSG_FILE_INTERNAL_SCRIPT_PARSER_H_

#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/file/edit_script.h"

namespace dynmsg::internal {

// A step's location is "NAME:LINE", or without `shows_line` only "NAME".
absl::StatusOr<std::vector<ScriptStep>> ParseScriptSteps(absl::string_view text,
                                                         absl::string_view name,
                                                         bool shows_line);

// Fails unless the operands and options of `step` suit its verb.
absl::Status CheckStep(const ScriptStep& step);

}  // namespace dynmsg::internal

#endif  // DYNMSG_FILE_INTERNAL_SCRIPT_PARSER_H_
