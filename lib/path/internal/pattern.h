// A regular expression for the values of one type of field.

#ifndef DYNMSG_PATH_INTERNAL_PATTERN_H_
#define DYNMSG_PATH_INTERNAL_PATTERN_H_

#include <memory>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/wire/internal/scalar.h"
#include "re2/re2.h"

namespace dynmsg::internal {

// Bytes often hold text, so they are matched by character where they are valid
// UTF-8, and else by byte. A pattern with a non-ASCII character always matches
// by character, and one with a non-ASCII byte escape always by byte.
class RegexPattern {
 public:
  //   InvalidArgument: RE2 does not accept `text`.
  static absl::StatusOr<RegexPattern> Compile(absl::string_view text,
                                              FieldType type);

  const RE2& SelectRegex(absl::string_view value) const;

 private:
  RegexPattern() = default;

  // At least one is set.
  std::unique_ptr<const RE2> by_character_;
  std::unique_ptr<const RE2> by_byte_;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_PATH_INTERNAL_PATTERN_H_
