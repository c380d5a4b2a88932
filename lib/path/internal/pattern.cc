#include "dynmsg/path/internal/pattern.h"

#include <memory>
#include <string>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/source/internal/utf8.h"
#include "dynmsg/wire/internal/scalar.h"
#include "re2/re2.h"

namespace dynmsg::internal {
namespace {

bool HasNonAsciiByteLiteral(absl::string_view text) {
  static constexpr LazyRE2 kByteEscape = {
      R"((?:^|[^\\])(?:\\\\)*\\(?:x[89a-fA-F]|[23][0-7]{2}|C))"};
  return !IsUtf8(text) || RE2::PartialMatch(text, *kByteEscape);
}

}  // namespace

absl::StatusOr<RegexPattern> RegexPattern::Compile(absl::string_view text,
                                                   FieldType type) {
  std::string error_message;
  const auto compile = [&](RE2::Options::Encoding encoding) {
    RE2::Options options(RE2::Quiet);
    options.set_encoding(encoding);
    auto compiled = std::make_unique<const RE2>(text, options);
    if (compiled->ok()) return compiled;
    error_message = compiled->error();
    return std::unique_ptr<const RE2>();
  };
  const bool is_bytes = type == FieldType::TYPE_BYTES;
  const bool only_by_byte = is_bytes && HasNonAsciiByteLiteral(text);
  RegexPattern pattern;
  if (only_by_byte || (is_bytes && absl::c_all_of(text, absl::ascii_isascii))) {
    pattern.by_byte_ = compile(RE2::Options::EncodingLatin1);
  }
  if (!only_by_byte) {
    pattern.by_character_ = compile(RE2::Options::EncodingUTF8);
  }
  if (pattern.by_byte_ != nullptr || pattern.by_character_ != nullptr) {
    return pattern;
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "invalid regular expression: ", EscapeLibraryError(error_message)));
}

const RE2& RegexPattern::SelectRegex(absl::string_view value) const {
  return by_byte_ == nullptr || (by_character_ != nullptr && IsUtf8(value))
             ? *by_character_
             : *by_byte_;
}

}  // namespace dynmsg::internal
