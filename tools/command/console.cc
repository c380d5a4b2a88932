#include "tools/command/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/status.h"
#include "dynmsg/io/input.h"

namespace dynmsg::command {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::chrono::milliseconds kProgressDelay{1000};
constexpr std::chrono::milliseconds kProgressInterval{200};

// "%s" stands for ErrorDetail::suggested_value, if there is one.
struct FlagHint {
  ErrorReason reason;
  absl::string_view hint;
  absl::string_view default_value = {};
};

constexpr FlagHint kFlagHints[] = {
    {ErrorReason::kLossyConversion, "--lossy allows it"},
    {ErrorReason::kMissingRequiredField, "--partial allows it"},
    {ErrorReason::kDepthLimit, "--max-depth raises it"},
    {ErrorReason::kTypeMismatch,
     "check -t, or pass --force to skip this check"},
    {ErrorReason::kValidationFailed, "--force skips the validation"},
    {ErrorReason::kUnknownAnyType,
     "load that type with -d, or pass --force to leave such payloads "
     "unchanged"},
    {ErrorReason::kSchemaRequired,
     "give them with -d and -t; dynmsg raw needs neither"},
    {ErrorReason::kImportPathRequired,
     "give its directory with -I, or a schema that has it with -d"},
    {ErrorReason::kTypeRequired, "give one with -t"},
    {ErrorReason::kInputFormatRequired, "pass --from %s",
     "binary, text or json"},
    {ErrorReason::kInputFramingRequired, "pass --framing %s", "with its name"},
    {ErrorReason::kInputCompressionRequired, "pass --compression %s",
     "with its name"},
    {ErrorReason::kOutputFormatRequired, "pass --to %s",
     "binary, text or json"},
    {ErrorReason::kOutputFramingRequired, "pass --to-framing %s",
     "with its name"},
    {ErrorReason::kOutputCompressionRequired, "pass --to-compression %s",
     "none"},
    {ErrorReason::kUnselectedPolicyRequired,
     "pass --unselected keep or --unselected drop"},
    {ErrorReason::kTargetsSkipped, "--create edits such targets"},
};

bool is_progress_shown = false;

void WriteToStandardError(absl::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stderr);
}

absl::Status AppendFlagHint(const absl::Status& status) {
  const ErrorDetail detail = GetErrorDetail(status);
  for (const FlagHint& entry : kFlagHints) {
    if (entry.reason != detail.reason) continue;
    const absl::string_view value = detail.suggested_value;
    return AppendHint(
        status,
        absl::StrReplaceAll(
            entry.hint, {{"%s", value.empty() ? entry.default_value : value}}));
  }
  return status;
}

// A line that wrapped could not be cleared.
absl::string_view TruncateToTerminalWidth(absl::string_view line) {
  winsize size = {};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) {
    return line;
  }
  return line.substr(0, size.ws_col - 1);
}

}  // namespace

bool TerminalSupportsColor() {
  return absl::NullSafeStringView(std::getenv("NO_COLOR")).empty() &&
         absl::NullSafeStringView(std::getenv("TERM")) != "dumb";
}

void PrintDiagnostic(absl::string_view message) {
  ClearProgress();
  WriteToStandardError(
      absl::StrCat("dynmsg: ", EscapeControlCharacters(message), "\n"));
}

void PrintError(const absl::Status& error) {
  PrintDiagnostic(AppendFlagHint(error).message());
}

void PrintWarning(const absl::Status& warning) {
  PrintDiagnostic(absl::StrCat("warning: ", AppendFlagHint(warning).message()));
}

void ShowProgress(const Input& input, uint64_t record_count) {
  static const bool is_terminal = isatty(STDERR_FILENO) != 0;
  static Clock::time_point next_update = Clock::now() + kProgressDelay;
  if (!is_terminal || Clock::now() < next_update) return;
  next_update = Clock::now() + kProgressInterval;
  const auto position = static_cast<double>(input.stored_position());
  std::string line =
      absl::StrFormat("%d records, %.1f MB", record_count, position / 1e6);
  if (const uint64_t size = input.stored_size().value_or(0); size > 0) {
    absl::StrAppendFormat(&line, " (%.0f%%)",
                          100 * position / static_cast<double>(size));
  }
  absl::StrAppend(&line, " of ", input.name());
  WriteToStandardError(
      absl::StrCat("\r", TruncateToTerminalWidth(line), "\033[K"));
  is_progress_shown = true;
}

void ClearProgress() {
  if (std::exchange(is_progress_shown, false)) WriteToStandardError("\r\033[K");
}

}  // namespace dynmsg::command
