#include "tools/command/library_options.h"

#include <unistd.h>

#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_split.h"
#include "dynmsg/file/file_ref.h"
#include "dynmsg/file/reader.h"
#include "dynmsg/file/type_resolver.h"
#include "dynmsg/file/writer.h"
#include "tools/command/console.h"
#include "tools/command/flags.h"
#include "tools/command/options.h"
#include "tools/command/tokenize.h"

namespace dynmsg::command {

FileSource GetInputSource(const std::string& path) {
  if (path != kStandardStream) return path;
  if (isatty(STDIN_FILENO) != 0) {
    PrintDiagnostic("reading the terminal; end with Ctrl-D");
  }
  return FileSource::FromDescriptor(STDIN_FILENO, "standard input");
}

std::vector<FileSource> GetInputSources(const Options& options) {
  std::vector<FileSource> sources;
  sources.reserve(options.files.size());
  for (const std::string& path : options.files) {
    sources.push_back(GetInputSource(path));
  }
  return sources;
}

FileTarget GetOutputTarget(const std::string& path) {
  if (path != kStandardStream) return path;
  return FileTarget::FromDescriptor(STDOUT_FILENO, "standard output");
}

TypeResolver MakeTypeResolver(const Options& options, bool keep_comments) {
  return TypeResolver(TypeResolverOptions{
      .schema_paths = options.schemas,
      .default_schema_paths =
          absl::StrSplit(absl::NullSafeStringView(std::getenv("DYNMSG_SCHEMA")),
                         ':', absl::SkipEmpty()),
      .type_name = options.type,
      .load = {.import_paths = options.import_paths,
               .max_depth = options.max_depth,
               .keep_comments = keep_comments}});
}

ReaderOptions MakeReaderOptions(const Options& options) {
  return {.encoding = options.input_encoding,
          .filter = options.where,
          .max_records = options.head,
          .lossy = options.has(Flag::kLossy),
          .force = options.has(Flag::kForce),
          .thread_count = options.jobs,
          .on_progress = ShowProgress,
          .on_warning = PrintWarning};
}

WriterOptions MakeWriterOptions(const Options& options,
                                const std::string& output) {
  std::vector<std::string> script_paths;
  for (const GivenFlag& script : options.scripts) {
    if (script.flag != Flag::kScript) continue;
    script_paths.push_back(script.value == kStandardStream ? "/dev/stdin"
                                                           : script.value);
  }
  return {.encoding = options.output_encoding,
          .json = {.indent = options.indent,
                   .proto_names = options.has(Flag::kProtoNames),
                   .int64_as_numbers = options.has(Flag::kInt64Numbers),
                   .enums_as_numbers = options.has(Flag::kEnumNumbers),
                   .defaults = options.has(Flag::kDefaults)},
          .lossy = options.has(Flag::kLossy),
          .partial = options.has(Flag::kPartial),
          .color = options.color.value_or(
              GetOutputTarget(output).IsTerminal() && TerminalSupportsColor()),
          .file = {.protected_paths = std::move(script_paths),
                   .before_terminal_write = ClearProgress}};
}

}  // namespace dynmsg::command
