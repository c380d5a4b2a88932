#include <cstddef>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "dynmsg/base/internal/redaction.h"
#include "dynmsg/base/status.h"
#include "dynmsg/format/internal/readers.h"
#include "dynmsg/format/internal/syntax_error.h"
#include "dynmsg/format/internal/text/text_guard.h"
#include "dynmsg/format/internal/text/text_tokens.h"
#include "dynmsg/format/internal/tokenizer.h"
#include "dynmsg/format/parse.h"
#include "dynmsg/message/internal/adopt_proto.h"
#include "dynmsg/schema/internal/layout.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/io/tokenizer.h"
#include "google/protobuf/message.h"
#include "google/protobuf/text_format.h"

namespace dynmsg::internal {
namespace {

using google::protobuf::TextFormat;

// Keeps the first error. Without a collector libprotobuf would log.
class FirstError : public google::protobuf::io::ErrorCollector {
 public:
  void RecordError(int line, int column, absl::string_view message) override {
    if (!message_.empty()) return;
    line_ = line;
    column_ = column;
    message_ = absl::StripSuffix(message, ".");
    message_.front() = absl::ascii_tolower(message_.front());
  }

  absl::Status cause() const { return MakeLibraryValueError(message_); }

  // libprotobuf counts from 0, in bytes, with a tab stop at every eighth.
  const char* FindPosition(absl::string_view text) const {
    for (int line = 0; line < line_; ++line) {
      text.remove_prefix(text.find('\n') + 1);
    }
    for (int column = 0; column < column_ && !text.empty();) {
      column += text.front() == '\t' ? 8 - column % 8 : 1;
      text.remove_prefix(1);
    }
    return text.data();
  }

 private:
  int line_ = 0;
  int column_ = 0;
  std::string message_;
};

// libprotobuf's own finder knows only two URL prefixes.
class AnyPrefixFinder : public TextFormat::Finder {
 public:
  const google::protobuf::Descriptor* FindAnyType(
      const google::protobuf::Message& any, const std::string& /*prefix*/,
      const std::string& name) const override {
    return any.GetDescriptor()->file()->pool()->FindMessageTypeByName(name);
  }
};

// Only a line feed ends a comment, so it would swallow the lines after it.
absl::Status CheckLineEnds(absl::string_view text) {
  absl::Status status;
  if (!absl::StrContains(text, '\r')) return status;
  ForEachComment(text, [&](absl::string_view comment) {
    const size_t at = absl::StripTrailingAsciiWhitespace(comment).find('\r');
    if (at == comment.npos) return true;
    status = AnnotateSyntaxError(
        text, comment.data() + at, nullptr,
        absl::InvalidArgumentError("a comment ends in a bare carriage return; "
                                   "save the text with LF or CRLF line ends"));
    return false;
  });
  return status;
}

}  // namespace

absl::Status ReadText(const MessageLayout& layout, absl::string_view text,
                      const ReadOptions& options,
                      google::protobuf::Message& proto) {
  ABSL_RETURN_IF_ERROR(CheckLineEnds(text));
  ABSL_ASSIGN_OR_RETURN(const TextSurvey survey,
                        GuardText(layout, text, options));
  FirstError error;
  const AnyPrefixFinder finder;
  TextFormat::Parser parser;
  parser.RecordErrorsTo(&error);
  parser.SetFinder(&finder);
  parser.AllowPartialMessage(true);
  // The guard has counted exactly; libprotobuf also counts skipped scalars.
  parser.SetRecursionLimit(2 * layout.max_depth() + 2);
  const absl::string_view content = StripByteOrderMark(text);
  if (!parser.ParseFromString(content, &proto)) {
    return BlameText(layout, text, error.FindPosition(content), error.cause(),
                     options.redact);
  }
  if (survey.has_map_entries) ResolveDuplicateKeys(layout, proto);
  return absl::OkStatus();
}

}  // namespace dynmsg::internal
