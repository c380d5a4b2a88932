#include "tests/message/samples.h"

#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/string_view.h"
#include "dynmsg/message/builder.h"
#include "tests/message/java/script_values.h"

namespace dynmsg::test {

Message ParseSample(absl::string_view type_name, absl::string_view text) {
  return *ParseLiteral(absl::StrCat("txt:", type_name, ":", text)).message();
}

std::string FormatSingleLine(const MessageOrBuilder& message) {
  std::string text = absl::StrReplaceAll(message.ToString(), {{"\n", " "}});
  absl::RemoveExtraAsciiWhitespace(&text);
  return text;
}

}  // namespace dynmsg::test
