// Tokenizes a path into identifiers, numbers and strings. Whitespace between
// tokens is skipped.

#ifndef DYNMSG_PATH_INTERNAL_SCANNER_H_
#define DYNMSG_PATH_INTERNAL_SCANNER_H_

#include <cstddef>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/path/internal/syntax.h"

namespace dynmsg::internal {

class PathScanner {
 public:
  explicit PathScanner(absl::string_view text) : text_(text) { Advance(0); }

  absl::string_view text() const { return text_; }
  size_t offset() const { return offset_; }
  void Rewind(size_t offset) { offset_ = offset; }
  bool AtEnd() const { return offset_ == text_.size(); }

  bool LookingAt(absl::string_view symbol) const;
  bool TryConsume(absl::string_view symbol);
  absl::Status ExpectSymbol(absl::string_view symbol);

  // Returns the next identifier, or an empty string.
  absl::string_view PeekIdentifier() const;
  absl::string_view ConsumeIdentifier();
  absl::string_view ConsumeDigits();

  // Whether a number or a quoted string comes next.
  bool LookingAtConstant() const;
  // Consumes a number, a quoted string or an identifier.
  absl::StatusOr<Literal> ConsumeLiteral();

  absl::Status MakeErrorAt(size_t offset, absl::string_view cause) const;
  // Returns the error for a next token that is not `expected`.
  absl::Status MakeUnexpectedTokenError(absl::string_view expected) const;

 private:
  absl::string_view rest() const { return text_.substr(offset_); }
  // Returns the next `size` bytes, and consumes them and any whitespace.
  absl::string_view Advance(size_t size);
  absl::StatusOr<Literal> ConsumeString();

  absl::string_view text_;
  size_t offset_ = 0;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_PATH_INTERNAL_SCANNER_H_
