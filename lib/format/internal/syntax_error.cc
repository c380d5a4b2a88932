#include "dynmsg/format/internal/syntax_error.h"

#include <algorithm>
#include <cstddef>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/internal/redaction.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/format/internal/tokenizer.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "utf8_validity.h"

namespace dynmsg::internal {

std::string ErrorLocator::FormatLocation(const char* position) {
  const auto offset = static_cast<size_t>(position - text_.data());
  if (offset < offset_ || offset_ == 0) {
    offset_ = std::min(offset, text_.size() - StripByteOrderMark(text_).size());
    line_ = column_ = 1;
  }
  for (; offset_ < offset; ++offset_) {
    if (text_[offset_] == '\n') {
      ++line_;
      column_ = 1;
    } else if ((text_[offset_] & 0xC0) != 0x80) {
      ++column_;
    }
  }
  if (!is_multiline_) is_multiline_ = absl::StrContains(text_, '\n');
  if (!*is_multiline_) return absl::StrCat("column ", column_);
  return absl::StrCat("line ", line_, ", column ", column_);
}

absl::Status ErrorLocator::Annotate(const char* position,
                                    const FieldPathNode* path_node,
                                    const absl::Status& cause) {
  std::string location = FormatLocation(position);
  ErrorDetail detail = {.offset = offset_, .line = line_, .column = column_};
  if (path_node != nullptr) {
    detail.field_path = FormatFieldPathForError(path_node, redact_);
    absl::StrAppend(&location, ", in ", EscapeLibraryError(detail.field_path));
  }
  absl::Status error =
      ApplyRedaction(redact_ || IsWithinRedactedField(path_node) ||
                         FollowsRedactedValue(position),
                     cause);
  if (absl::IsOutOfRange(error)) {
    error = ReclassifyError(error, absl::StatusCode::kInvalidArgument,
                            GetErrorReason(error));
  }
  if (absl::IsInvalidArgument(error)) {
    detail.reason = offset_ == text_.size() ? ErrorReason::kTruncated
                                            : ErrorReason::kMalformed;
  }
  return AttachErrorDetail(AnnotateStatus(location, error), detail);
}

bool ErrorLocator::FollowsRedactedValue(const char* position) const {
  if (redacted_end_ == nullptr || position < redacted_end_) return false;
  const absl::string_view gap(redacted_end_, position);
  return gap.find_first_not_of(" \t,;") == gap.npos;
}

absl::Status AnnotateSyntaxError(absl::string_view text, const char* position,
                                 const FieldPathNode* path_node,
                                 const absl::Status& cause) {
  return ErrorLocator(text).Annotate(position, path_node, cause);
}

absl::Status MakeExpectedTokenError(absl::string_view expected,
                                    absl::string_view found,
                                    absl::string_view hint) {
  const std::string prefix = absl::StrCat("expected ", expected, ", found ");
  if (found.empty()) {
    return absl::InvalidArgumentError(prefix + "the end of the input");
  }
  if (found.starts_with("\u00a0")) {
    hint = ", a no-break space";
  } else if (found.starts_with("\u201c") || found.starts_with("\u2018")) {
    hint = "; quotes must be straight ones";
  }
  return MakeValueError(
      {.prefix = prefix,
       .value = found.front() == '"'
                    ? EscapeLibraryError(found.substr(0, kMaxQuotedBytes))
                    : QuoteForError(found),
       .hint = hint});
}

absl::Status MakeUnknownPayloadError(absl::string_view url) {
  return MakeValueError(
      {.prefix = "the schema has no type for the URL ",
       .value = QuoteForError(url),
       .suffix = absl::StrContains(url, '/')
                     ? "; add the file that declares it"
                     : "; a type URL starts as in \"type.googleapis.com/\""});
}

bool IsLikelyUtf16Or32(absl::string_view content) {
  if (absl::StartsWith(content, "\xFF\xFE") ||
      absl::StartsWith(content, "\xFE\xFF")) {
    return true;
  }
  // Without a byte order mark: ASCII, with every other byte zero.
  const absl::string_view start = content.substr(0, 16);
  const size_t zero_byte_parity = absl::StartsWith(start, {"\0", 1}) ? 0 : 1;
  for (size_t i = 0; i < start.size(); ++i) {
    const char c = start[i];
    const bool is_printable = absl::ascii_isprint(c) || absl::ascii_isspace(c);
    if (i % 2 == zero_byte_parity ? c != 0 : !is_printable) return false;
  }
  return start.size() >= 4;
}

absl::Status CheckEncoding(absl::string_view text) {
  if (text.size() > kMaxMessageBytes) {
    return MakeMessageTooLargeError(text.size());
  }
  const size_t invalid_offset =
      std::min(utf8_range::SpanStructurallyValid(text), text.find('\0'));
  if (invalid_offset == text.size()) return absl::OkStatus();
  if (IsLikelyUtf16Or32(text)) {
    return AttachErrorReason(
        absl::InvalidArgumentError(
            "the input is UTF-16 or UTF-32; save it as UTF-8"),
        ErrorReason::kMalformed);
  }
  // The byte is not shown, since it may be part of a redacted value.
  return AnnotateSyntaxError(
      text, text.data() + invalid_offset, nullptr,
      absl::InvalidArgumentError("this byte is not UTF-8 text; the input is in "
                                 "another encoding, or binary"));
}

}  // namespace dynmsg::internal
