// Splits JSON into tokens, strictly as RFC 8259 defines them.

#ifndef DYNMSG_FORMAT_INTERNAL_JSON_JSON_TOKENS_H_
#define DYNMSG_FORMAT_INTERNAL_JSON_JSON_TOKENS_H_

#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"
#include "dynmsg/format/internal/tokenizer.h"  // IWYU pragma: export

namespace dynmsg::internal {

struct JsonToken {
  enum class Kind : uint8_t {
    kEnd,     // Empty, at the end of the input.
    kSymbol,  // A bracket, a comma or a colon.
    kString,  // With its quotes.
    kNumber,
    kBool,
    kNull,
    kInvalidString,  // Ends at the first invalid byte.
    kInvalid,        // Anything else.
  };

  // Skips whitespace first.
  static JsonToken Read(const char* cursor, const char* end);

  bool IsSymbol(char symbol) const {
    return kind == Kind::kSymbol && text.front() == symbol;
  }

  // Returns a string token unquoted and unescaped, possibly in `storage`.
  // Returns any other token unchanged.
  absl::string_view DecodeContent(std::string& storage) const;

  Kind kind = Kind::kEnd;
  bool has_escapes = false;
  absl::string_view text;
};

using JsonTokenizer = Tokenizer<JsonToken>;

// Whether all of `text` is a JSON number.
bool IsJsonNumber(absl::string_view text);

}  // namespace dynmsg::internal

#endif  // DYNMSG_FORMAT_INTERNAL_JSON_JSON_TOKENS_H_
