// Buffers the output of a printer, and flushes it to a sink.

#ifndef DYNMSG_FORMAT_INTERNAL_PRINT_BUFFER_H_
#define DYNMSG_FORMAT_INTERNAL_PRINT_BUFFER_H_

#include <cstddef>
#include <cstring>
#include <string>
#include <utility>

#include "absl/base/attributes.h"
#include "absl/base/optimization.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/sink.h"

namespace dynmsg::internal {

// Text that is printed often. Its padding lets one fixed-size copy print it.
class PaddedText {
 public:
  static constexpr size_t kPadding = 32;

  PaddedText() : PaddedText("") {}
  explicit PaddedText(std::string text)
      : size_(text.size()), padded_(std::move(text)) {
    padded_.append(kPadding, ' ');
  }

  absl::string_view view() const { return {padded_.data(), size_}; }

 private:
  size_t size_;
  std::string padded_;
};

// The syntax class of a token, which selects its color.
enum class TokenStyle { kName, kString, kNumber, kKeyword };

// After its sink has failed, a buffer discards all further output.
class PrintBuffer {
 public:
  static constexpr size_t kCapacity = size_t{16} << 10;

  explicit PrintBuffer(Sink sink, bool color = false)
      : sink_(sink), color_(color) {}
  PrintBuffer(const PrintBuffer&) = delete;
  PrintBuffer& operator=(const PrintBuffer&) = delete;

  // Returns space for `size` bytes, at most kCapacity. Pass the end of the
  // written bytes to Commit.
  ABSL_ATTRIBUTE_ALWAYS_INLINE char* Reserve(size_t size) {
    if (ABSL_PREDICT_FALSE(cursor_ > buffer_ + (kCapacity - size))) Flush();
    return cursor_;
  }
  void Commit(char* end) { cursor_ = end; }

  ABSL_ATTRIBUTE_ALWAYS_INLINE void Put(char c) {
    char* const cursor = Reserve(1);
    *cursor = c;
    Commit(cursor + 1);
  }
  void Put(absl::string_view text) {
    if (ABSL_PREDICT_FALSE(text.size() > kCapacity)) return PutLarge(text);
    char* const cursor = Reserve(text.size());
    Commit(cursor + text.copy(cursor, text.size()));
  }
  ABSL_ATTRIBUTE_ALWAYS_INLINE void Put(const PaddedText& padded) {
    const absl::string_view text = padded.view();
    if (ABSL_PREDICT_FALSE(text.size() > PaddedText::kPadding)) {
      return Put(text);
    }
    char* const cursor = Reserve(PaddedText::kPadding);
    std::memcpy(cursor, text.data(), PaddedText::kPadding);
    Commit(cursor + text.size());
  }

  // Output between these calls is colored if `color` is enabled.
  void BeginStyle(TokenStyle token_style) {
    if (ABSL_PREDICT_FALSE(color_)) PutStyleSequence(token_style);
  }
  void EndStyle() {
    if (ABSL_PREDICT_FALSE(color_)) PutResetSequence();
  }
  template <typename Text>
  void Put(TokenStyle token_style, const Text& text) {
    BeginStyle(token_style);
    Put(text);
    EndStyle();
  }

  // Whether the sink has accepted all output so far.
  bool ok() const { return status_.ok(); }

  // Flushes the buffer, and returns the sink's first error.
  absl::Status Finish() {
    Flush();
    return status_;
  }

 private:
  void Flush();
  void PutLarge(absl::string_view text);
  void PutStyleSequence(TokenStyle token_style);
  void PutResetSequence();

  char* cursor_ = buffer_;
  Sink sink_;
  bool color_;
  absl::Status status_;
  char buffer_[kCapacity];
};

// Writes indentation: `unit`, repeated once per nesting level.
class IndentWriter {
 public:
  explicit IndentWriter(absl::string_view unit)
      : unit_(unit), is_all_spaces_(unit.find_first_not_of(' ') == unit.npos) {}

  void Put(int depth, PrintBuffer& out) const {
    constexpr size_t kFastPathWidth = 64;
    const size_t size = unit_.size() * static_cast<size_t>(depth);
    if (is_all_spaces_ && size <= kFastPathWidth) {
      char* const cursor = out.Reserve(kFastPathWidth);
      std::memset(cursor, ' ', kFastPathWidth);
      out.Commit(cursor + size);
    } else {
      for (int i = 0; i < depth; ++i) out.Put(unit_);
    }
  }

 private:
  absl::string_view unit_;
  bool is_all_spaces_;
};

// Calls `print` with a sink that appends to `out`. Restores `out` on failure.
template <typename Print>
absl::Status PrintToString(std::string& out, Print&& print) {
  const size_t old_size = out.size();
  absl::Status status = print([&out](absl::string_view chunk) {
    out.append(chunk);
    return absl::OkStatus();
  });
  if (!status.ok()) out.resize(old_size);
  return status;
}

}  // namespace dynmsg::internal

#endif  // DYNMSG_FORMAT_INTERNAL_PRINT_BUFFER_H_
