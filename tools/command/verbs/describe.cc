#include "dynmsg/inspect/describe.h"

#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "dynmsg/base/status.h"
#include "dynmsg/path/path.h"
#include "dynmsg/schema/schema.h"
#include "tools/command/flags.h"
#include "tools/command/options.h"
#include "tools/command/report.h"
#include "tools/command/verb.h"

namespace dynmsg::command {
namespace {

absl::StatusOr<std::string> FormatDeclaration(const Options& options,
                                              const ReportOutput& output) {
  if (options.operands.empty() && !options.has(Flag::kType)) {
    return absl::InvalidArgumentError(
        "describe needs a NAME; dynmsg types lists them");
  }
  if (options.operands.empty() || !options.has(Flag::kType)) {
    ABSL_ASSIGN_OR_RETURN(const Schema schema, output.types.GetSchema());
    return DescribeName(
        schema, options.operands.empty() ? options.type : options.operands[0],
        output.color);
  }
  ABSL_ASSIGN_OR_RETURN(const Type type, output.types.FindType(options.type));
  ABSL_ASSIGN_OR_RETURN(const Path path,
                        Path::Compile(type, options.operands[0]));
  return DescribePath(path, output.color);
}

absl::StatusOr<ExitStatus> RunDescribeVerb(const Options& options) {
  return WriteReport(
      options, [&](const ReportOutput& output) -> absl::StatusOr<ExitStatus> {
        ABSL_ASSIGN_OR_RETURN(const std::string text,
                              FormatDeclaration(options, output));
        ABSL_RETURN_IF_ERROR(output.file(text));
        return ExitStatus::kSuccess;
      });
}

}  // namespace

constexpr Verb kDescribe = {
    .name = "describe",
    .summary = "Show a type as .proto text.",
    .operands = {.usage = "NAME",
                 .count = 1,
                 .kind = WordKind::kName,
                 .last_is_optional = true},
    .files = InputCount::kNone,
    .flags = kSchemaFlags | kReportFlags | FlagSet{Flag::kType},
    .details =
        "NAME is a message, enum, service, extension or file, which is shown "
        "with its comments. With -t, NAME is a path in that type, and what it "
        "leads to is shown.",
    .examples =
        "dynmsg describe -d shop.proto Item\n"
        "dynmsg describe -d shop.proto -t Order 'items[0].price'",
    .run = RunDescribeVerb,
};

}  // namespace dynmsg::command
