#include "dynmsg/inspect/guess.h"

#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/status.h"
#include "dynmsg/file/file_ref.h"
#include "dynmsg/file/inspect.h"
#include "tools/command/console.h"
#include "tools/command/flags.h"
#include "tools/command/library_options.h"
#include "tools/command/options.h"
#include "tools/command/report.h"
#include "tools/command/verb.h"

namespace dynmsg::command {
namespace {

absl::StatusOr<ExitStatus> RunGuessVerb(const Options& options) {
  return WriteReport(
      options, [&](const ReportOutput& output) -> absl::StatusOr<ExitStatus> {
        GuessStyle style = {.color = output.color};
        if (options.top) style.top = *options.top;
        bool has_guess = false;
        for (const FileSource& source : output.sources) {
          ABSL_ASSIGN_OR_RETURN(
              const std::vector<TypeGuess> guesses,
              GuessFileType(source, output.types, MakeReaderOptions(options)));
          has_guess |= !guesses.empty();
          if (output.sources.size() > 1) {
            ABSL_RETURN_IF_ERROR(output.file(absl::StrCat(
                "# ", EscapeControlCharacters(source.name()), "\n")));
          }
          ABSL_RETURN_IF_ERROR(output.file(FormatGuesses(guesses, style)));
          ABSL_RETURN_IF_ERROR(output.file.Flush());
          if (!FormatTypeSuggestion(guesses).empty()) continue;
          PrintDiagnostic(absl::StrCat(
              source.name(), ": no type fits well; ",
              output.types.has_schema() ? "is the schema right?"
                                        : "give a schema with -d, or else",
              " dynmsg raw shows the fields without one"));
        }
        return has_guess ? ExitStatus::kSuccess : ExitStatus::kNoMatch;
      });
}

}  // namespace

constexpr Verb kGuess = {
    .name = "guess",
    .summary = "Rank the types that a file may hold.",
    .flags = kSchemaFlags | kReportFlags |
             FlagSet{Flag::kFrom, Flag::kFraming, Flag::kCompression,
                     Flag::kMaxDepth, Flag::kTop},
    .details =
        "Each line has a rank, a score, a type's full name and the evidence. "
        "Types that the input cannot distinguish share a rank.",
    .examples = "dynmsg guess -d shop.proto order.binpb",
    .run = RunGuessVerb,
};

}  // namespace dynmsg::command
