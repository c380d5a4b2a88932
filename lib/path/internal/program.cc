#include "dynmsg/path/internal/program.h"

#include <memory>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/status.h"
#include "dynmsg/path/internal/binder.h"
#include "dynmsg/path/internal/syntax.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/schema.h"

namespace dynmsg::internal {

absl::StatusOr<std::shared_ptr<const PathProgram>> PathProgram::Compile(
    const Type& type, absl::string_view text, Parse parse,
    BindOptions options) {
  ABSL_ASSIGN_OR_RETURN(SelectorList query,
                        parse(text, type.layout().max_depth()));
  auto program = std::make_shared<PathProgram>(type, text, std::move(query));
  Binder& binder = *program->binder_;
  ABSL_ASSIGN_OR_RETURN(program->first_step_,
                        binder.BindRoot(program->query_, options));
  binder.MarkRedactedSteps();
  program->terminal_steps_ = binder.terminal_steps();
  program->reads_record_key_ = binder.reads_record_key();
  return program;
}

PathProgram::PathProgram(Type type, absl::string_view text, SelectorList query)
    : type_(std::move(type)),
      text_(text),
      query_(std::move(query)),
      binder_(std::make_unique<Binder>(type_, text_)) {}

PathProgram::~PathProgram() = default;

}  // namespace dynmsg::internal
