// Splits text format into tokens at the same boundaries as libprotobuf's
// parser, as views into the input. It decodes nothing and rejects nothing.

#ifndef DYNMSG_FORMAT_INTERNAL_TEXT_TEXT_TOKENS_H_
#define DYNMSG_FORMAT_INTERNAL_TEXT_TEXT_TOKENS_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "dynmsg/format/internal/tokenizer.h"  // IWYU pragma: export

namespace dynmsg::internal {

struct TextToken {
  enum class Kind : uint8_t {
    kEnd,     // Empty, at the end of the input.
    kWord,    // An identifier.
    kNumber,  // Without its sign, which is a symbol.
    kString,  // With its quotes. If unterminated, extends to the line end.
    kSymbol,  // Any other single byte.
  };

  // Skips whitespace and comments first.
  static TextToken Read(const char* cursor, const char* end);

  bool IsSymbol(char symbol) const {
    return kind == Kind::kSymbol && text.front() == symbol;
  }

  Kind kind = Kind::kEnd;
  absl::string_view text;
};

using TextTokenizer = Tokenizer<TextToken>;

// Visits each comment, from its # up to its line feed, while `on_comment`
// returns true.
void ForEachComment(absl::string_view text,
                    absl::FunctionRef<bool(absl::string_view)> on_comment);

}  // namespace dynmsg::internal

#endif  // DYNMSG_FORMAT_INTERNAL_TEXT_TEXT_TOKENS_H_
