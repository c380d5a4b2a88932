#include "dynmsg/format/document.h"

#include <cstddef>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "dynmsg/format/internal/json/json_guard.h"
#include "dynmsg/format/internal/json/json_tokens.h"
#include "dynmsg/format/internal/syntax_error.h"
#include "dynmsg/format/internal/text/text_tokens.h"
#include "dynmsg/format/print.h"
#include "dynmsg/schema/schema.h"

namespace dynmsg {
namespace {

// Returns the indentation of the second token, if it starts a line.
absl::string_view DetectFirstIndent(absl::string_view json) {
  internal::JsonTokenizer tokens(json);
  tokens.Next();
  const absl::string_view whitespace(tokens.consumed_end(),
                                     tokens.peek().text.data());
  const size_t line_end = whitespace.find_last_of("\r\n");
  return line_end == whitespace.npos ? "" : whitespace.substr(line_end + 1);
}

}  // namespace

std::optional<std::string> FindComment(absl::string_view text) {
  text = internal::StripByteOrderMark(text);
  std::optional<std::string> location;
  internal::ForEachComment(text, [&](absl::string_view comment) {
    location = internal::ErrorLocator(text).FormatLocation(comment.data());
    return false;
  });
  return location;
}

TextHeader ReadTextHeader(absl::string_view text) {
  const internal::TextTokenizer tokens(text);
  const absl::string_view preamble(tokens.consumed_end(),
                                   tokens.peek().text.data());
  TextHeader header;
  internal::ForEachComment(preamble, [&](absl::string_view comment) {
    absl::string_view rest = absl::StripAsciiWhitespace(comment.substr(1));
    if (absl::ConsumePrefix(&rest, "proto-file:")) {
      header.proto_file = absl::StripAsciiWhitespace(rest);
    } else if (absl::ConsumePrefix(&rest, "proto-message:")) {
      header.proto_message = absl::StripAsciiWhitespace(rest);
    } else if (absl::ConsumePrefix(&rest, "proto-import:")) {
      header.imports.emplace_back(absl::StripAsciiWhitespace(rest));
    }
    return true;
  });
  return header;
}

JsonOptions DetectJsonStyle(const Type& type, absl::string_view json) {
  json = internal::StripByteOrderMark(json);
  JsonOptions options = {.indent = DetectFirstIndent(json)};
  const absl::StatusOr<internal::JsonSurvey> validation =
      internal::GuardJson(type.layout(), json, {.lossy = true});
  if (validation.ok()) {
    options.proto_names = validation->proto_names > 0;
    options.int64_as_numbers = validation->int64_as_numbers > 0;
    options.enums_as_numbers = validation->enums_as_numbers > 0;
  }
  return options;
}

}  // namespace dynmsg
