#include "dynmsg/path/internal/diagnostics.h"

#include <algorithm>
#include <cstddef>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/status.h"
#include "dynmsg/source/internal/utf8.h"

namespace dynmsg::internal {
namespace {

constexpr size_t kContextBytes = 100;

std::string FormatSingleLine(absl::string_view text) {
  return EscapeLibraryError(
      absl::StrReplaceAll(text, {{"\n", " "}, {"\r", " "}, {"\t", " "}}));
}

}  // namespace

absl::Status AnnotateWithCaret(absl::string_view text, size_t offset,
                               const absl::Status& cause) {
  const size_t skipped = offset - std::min(offset, kContextBytes);
  const std::string before =
      absl::StrCat(skipped > 0 ? "..." : "",
                   FormatSingleLine(text.substr(skipped, offset - skipped)));
  const absl::string_view after = text.substr(offset);
  return ReplaceErrorMessage(
      AttachErrorDetail(
          cause, {.column = CountCodePoints(text.substr(0, offset)) + 1}),
      absl::StrCat(cause.message(), "\n  ", before,
                   FormatSingleLine(after.substr(0, kContextBytes)),
                   after.size() > kContextBytes ? "..." : "", "\n  ",
                   std::string(CountCodePoints(before), ' '), "^"));
}

absl::Status AnnotateWithFieldPath(const std::string& field_path,
                                   const absl::Status& cause) {
  return AttachErrorDetail(AnnotateStatus(field_path, cause),
                           {.field_path = field_path});
}

}  // namespace dynmsg::internal
