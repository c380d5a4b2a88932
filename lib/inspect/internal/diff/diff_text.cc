#include <algorithm>
#include <cstddef>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/color.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/base/status.h"
#include "dynmsg/format/print.h"
#include "dynmsg/format/value_text.h"
#include "dynmsg/inspect/diff.h"
#include "dynmsg/inspect/internal/diff/diff_value.h"
#include "dynmsg/inspect/internal/report_strings.h"
#include "dynmsg/source/internal/view_access.h"
#include "dynmsg/source/view.h"

namespace dynmsg {
namespace {

using internal::TruncateAtCharacter;
using internal::ViewAccess;

// Returns how many leading bytes of two long strings to omit, so that the
// offset where they diverge is shown.
size_t CountSkippedPrefixBytes(const Difference& difference, size_t max_bytes) {
  if (max_bytes == 0 || !difference.before || !difference.after) return 0;
  const absl::string_view a =
      ViewAccess::scalar(difference.before->value).bytes;
  const absl::string_view b = ViewAccess::scalar(difference.after->value).bytes;
  const auto common_size = static_cast<size_t>(
      std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin());
  const size_t context = max_bytes / 8;
  if (std::max(a.size(), b.size()) <= max_bytes || common_size <= 2 * context) {
    return 0;
  }
  return TruncateAtCharacter(a, common_size - context).size();
}

// Stops printing after `max_bytes`, regardless of the size of `message`.
absl::StatusOr<std::string> FormatMessagePrefix(const MessageView& message,
                                                size_t max_bytes) {
  std::string text = "{ ";
  bool is_full = false;
  const absl::Status status = PrintText(
      message, {.one_line = true, .show_unknown = true, .lossy = true},
      [&](absl::string_view chunk) {
        text.append(chunk.substr(0, max_bytes));
        is_full = text.size() > max_bytes;
        return is_full ? absl::ResourceExhaustedError(
                             "the text is longer than max_value_bytes")
                       : absl::OkStatus();
      });
  if (is_full) return absl::StrCat(TruncateAtCharacter(text, max_bytes), "...");
  ABSL_RETURN_IF_ERROR(status);
  return text + (text == "{ " ? "}" : " }");
}

absl::StatusOr<std::string> FormatDiffValue(const ValueView& value,
                                            size_t skipped_bytes,
                                            size_t max_bytes) {
  if (max_bytes > 0 && value.is_message()) {
    return FormatMessagePrefix(ViewAccess::message(value), max_bytes);
  }
  std::string text;
  const absl::string_view bytes = ViewAccess::scalar(value).bytes;
  if (max_bytes == 0 || (skipped_bytes == 0 && bytes.size() <= max_bytes)) {
    ABSL_RETURN_IF_ERROR(AppendLiteral(value, text));
    return text;
  }
  const absl::string_view shown =
      TruncateAtCharacter(bytes.substr(skipped_bytes), max_bytes);
  if (skipped_bytes > 0) text = "...";
  ABSL_RETURN_IF_ERROR(AppendLiteral(
      ViewAccess::MakeScalar(value.type(), {.bytes = shown}), text));
  return absl::StrCat(text,
                      skipped_bytes + shown.size() < bytes.size() ? "..." : "",
                      " (", bytes.size(), " bytes)");
}

// "record 7: items[0]". A whole record needs no path.
std::string FormatDiffLocation(const Difference::LocatedValue& located_value) {
  if (located_value.record == nullptr) return located_value.path;
  const std::string record = internal::FormatRecordName(located_value.record);
  return located_value.path == "."
             ? record
             : absl::StrCat(record, ": ", located_value.path);
}

}  // namespace

absl::Status WriteDifference(const Difference& difference,
                             const DiffStyle& style, Sink sink) {
  const auto& [before, after] = difference;
  if (!before && !after) return absl::OkStatus();
  const std::string location = FormatDiffLocation(after ? *after : *before);
  std::string line =
      before && after
          ? ColorizeText(style.color, AnsiStyle::kYellow, "~ " + location)
      : after ? ColorizeText(style.color, AnsiStyle::kGreen, "+ " + location)
              : ColorizeText(style.color, AnsiStyle::kRed, "- " + location);
  const size_t skipped_bytes =
      CountSkippedPrefixBytes(difference, style.max_value_bytes);
  const auto append = [&](absl::string_view separator,
                          const Difference::LocatedValue& located_value,
                          absl::string_view input, AnsiStyle ansi_style) {
    const absl::StatusOr<std::string> text = FormatDiffValue(
        located_value.value, skipped_bytes, style.max_value_bytes);
    if (!text.ok()) {
      return AnnotateStatus(
          input,
          AnnotateStatus(FormatDiffLocation(located_value), text.status()));
    }
    absl::StrAppend(&line, separator,
                    ColorizeText(style.color, ansi_style, *text));
    return absl::OkStatus();
  };
  if (before) {
    ABSL_RETURN_IF_ERROR(append(": ", *before, "first input", AnsiStyle::kRed));
  }
  if (after) {
    ABSL_RETURN_IF_ERROR(append(before ? " -> " : ": ", *after, "second input",
                                AnsiStyle::kGreen));
  }
  line.push_back('\n');
  return sink(line);
}

}  // namespace dynmsg
