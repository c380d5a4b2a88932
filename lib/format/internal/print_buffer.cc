#include "dynmsg/format/internal/print_buffer.h"

#include <cstddef>

#include "absl/strings/string_view.h"
#include "dynmsg/base/color.h"

namespace dynmsg::internal {

void PrintBuffer::Flush() {
  if (status_.ok() && cursor_ != buffer_) status_ = sink_({buffer_, cursor_});
  cursor_ = buffer_;
}

void PrintBuffer::PutLarge(absl::string_view text) {
  for (size_t offset = 0; offset < text.size() && ok(); offset += kCapacity) {
    Put(text.substr(offset, kCapacity));
  }
}

void PrintBuffer::PutStyleSequence(TokenStyle token_style) {
  switch (token_style) {
    case TokenStyle::kName:
      return Put(GetAnsiSequence(AnsiStyle::kBlue));
    case TokenStyle::kString:
      return Put(GetAnsiSequence(AnsiStyle::kGreen));
    case TokenStyle::kNumber:
      return Put(GetAnsiSequence(AnsiStyle::kCyan));
    case TokenStyle::kKeyword:
      return Put(GetAnsiSequence(AnsiStyle::kYellow));
  }
}

void PrintBuffer::PutResetSequence() {
  Put(GetAnsiSequence(AnsiStyle::kReset));
}

}  // namespace dynmsg::internal
