#include <iterator>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/statusor.h"
#include "dynmsg/base/status.h"
#include "dynmsg/inspect/describe.h"
#include "dynmsg/load/load.h"
#include "dynmsg/schema/schema.h"
#include "tools/command/options.h"
#include "tools/command/report.h"
#include "tools/command/verb.h"

namespace dynmsg::command {
namespace {

// Omits the built-in types, unless the schema has no others.
absl::StatusOr<std::vector<SchemaName>> ListOwnNames(const Schema& schema) {
  ABSL_ASSIGN_OR_RETURN(const std::vector<SchemaName> all_names,
                        SearchNames(schema, ""));
  ABSL_ASSIGN_OR_RETURN(const Schema built_in_schema, LoadSchema({}));
  ABSL_ASSIGN_OR_RETURN(const std::vector<SchemaName> built_in_names,
                        SearchNames(built_in_schema, ""));
  std::vector<SchemaName> own_names;
  absl::c_set_difference(
      all_names, built_in_names, std::back_inserter(own_names),
      [](const SchemaName& a, const SchemaName& b) { return a.name < b.name; });
  return own_names.empty() ? all_names : own_names;
}

absl::StatusOr<ExitStatus> RunTypesVerb(const Options& options) {
  return WriteReport(
      options, [&](const ReportOutput& output) -> absl::StatusOr<ExitStatus> {
        ABSL_ASSIGN_OR_RETURN(const Schema schema, output.types.GetSchema());
        ABSL_ASSIGN_OR_RETURN(const std::vector<SchemaName> names,
                              options.operands.empty()
                                  ? ListOwnNames(schema)
                                  : SearchNames(schema, options.operands[0]));
        ABSL_RETURN_IF_ERROR(
            output.file(FormatSchemaNames(names, output.color)));
        return names.empty() ? ExitStatus::kNoMatch : ExitStatus::kSuccess;
      });
}

}  // namespace

constexpr Verb kTypes = {
    .name = "types",
    .summary = "List the types of a schema.",
    .operands = {.usage = "[REGEX]", .count = 1, .last_is_optional = true},
    .files = InputCount::kNone,
    .flags = kSchemaFlags | kReportFlags,
    .details =
        "Lists the messages, enums and services in whose full names REGEX is "
        "found. Without capitals, it ignores case. Without REGEX, the built-in "
        "types are left out.",
    .examples =
        "dynmsg types -d shop.proto\n"
        "dynmsg types -d shop.proto order",
    .run = RunTypesVerb,
};

}  // namespace dynmsg::command
