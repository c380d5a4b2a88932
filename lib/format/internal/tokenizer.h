// Iterates over the tokens of text format or JSON.

#ifndef DYNMSG_FORMAT_INTERNAL_TOKENIZER_H_
#define DYNMSG_FORMAT_INTERNAL_TOKENIZER_H_

#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"

namespace dynmsg::internal {

// `text` without a leading UTF-8 byte order mark.
inline absl::string_view StripByteOrderMark(absl::string_view text) {
  return absl::StripPrefix(text, "\xEF\xBB\xBF");
}

// Token::Read(cursor, end) returns the first token at or after `cursor`. A
// leading byte order mark is skipped. Cheap to copy, for lookahead.
template <typename Token>
class Tokenizer {
 public:
  explicit Tokenizer(absl::string_view text)
      : consumed_end_(StripByteOrderMark(text).data()),
        end_(text.data() + text.size()),
        token_(Token::Read(consumed_end_, end_)) {}

  const Token& peek() const { return token_; }

  Token Next() {
    const Token token = token_;
    consumed_end_ = token.text.data() + token.text.size();
    token_ = Token::Read(consumed_end_, end_);
    return token;
  }

  // Consumes the next token if it is `symbol`.
  bool TryConsume(char symbol) {
    if (!token_.IsSymbol(symbol)) return false;
    Next();
    return true;
  }

  // The end of the last consumed token. From there to peek() there is
  // only whitespace and comments.
  const char* consumed_end() const { return consumed_end_; }

 private:
  const char* consumed_end_;
  const char* end_;
  Token token_;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_FORMAT_INTERNAL_TOKENIZER_H_
