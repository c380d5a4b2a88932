#include "dynmsg/base/internal/redaction.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/status.h"

namespace dynmsg::internal {
namespace {

constexpr absl::string_view kRedactedMessagePayload = "dynmsg/redacted_message";

}  // namespace

absl::Status MakeValueError(const ValueErrorText& text, absl::StatusCode code) {
  absl::Status status(
      code, absl::StrCat(text.prefix, text.value, text.suffix, text.hint));
  status.SetPayload(
      kRedactedMessagePayload,
      absl::Cord(absl::StrCat(text.prefix, kRedactedValue, text.suffix)));
  return status;
}

absl::Status MakeLibraryValueError(absl::string_view message) {
  const std::string escaped = EscapeLibraryError(message);
  const absl::string_view text = escaped;
  size_t begin = text.find_first_of("\"(:");
  if (begin == text.npos) return absl::InvalidArgumentError(text);

  // Words after the last quote are kept, unless they may contain a value too.
  size_t end = text.size();
  if (text[begin] == ':') {
    begin = std::min(begin + 2, end);
  } else if (const size_t last = text.find_last_of("\"(:");
             last > begin && text[last] == '"' && !text.ends_with("...")) {
    end = last + 1;
  }
  return MakeValueError({.prefix = text.substr(0, begin),
                         .value = text.substr(begin, end - begin),
                         .suffix = text.substr(end)});
}

absl::Status ApplyRedaction(bool redact, absl::Status status) {
  const std::optional<absl::Cord> redacted =
      status.GetPayload(kRedactedMessagePayload);
  if (!redacted.has_value()) return status;
  status.ErasePayload(kRedactedMessagePayload);
  if (!redact) return status;
  return ReplaceErrorMessage(status, std::string(*redacted));
}

}  // namespace dynmsg::internal
