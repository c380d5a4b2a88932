// Writes JSON punctuation, indentation and scalars.

#ifndef DYNMSG_FORMAT_INTERNAL_JSON_JSON_WRITER_H_
#define DYNMSG_FORMAT_INTERNAL_JSON_JSON_WRITER_H_

#include <utility>

#include "absl/base/attributes.h"
#include "absl/strings/string_view.h"
#include "dynmsg/format/internal/print_buffer.h"
#include "dynmsg/format/internal/scalar/escape.h"
#include "dynmsg/format/internal/scalar/number_text.h"
#include "dynmsg/format/print.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg::internal {

class JsonWriter {
 public:
  JsonWriter(const JsonOptions& options, PrintBuffer& out)
      : options_(options),
        is_pretty_(!options.indent.empty()),
        indent_(options.indent),
        out_(out) {}

  // Open and close an object or array.
  ABSL_ATTRIBUTE_ALWAYS_INLINE void OpenContainer(char bracket) {
    out_.Put(bracket);
    ++depth_;
    is_empty_ = true;
  }
  ABSL_ATTRIBUTE_ALWAYS_INLINE void CloseContainer(char bracket) {
    --depth_;
    if (is_pretty_ && !is_empty_) WriteNewline();
    out_.Put(bracket);
    is_empty_ = false;
  }

  // Starts an element of an array.
  ABSL_ATTRIBUTE_ALWAYS_INLINE void BeginElement() {
    WriteSeparator();
    if (is_pretty_) WriteNewline();
  }

  // Start a member of an object. `key` has its quotes and colon. WriteMapKey
  // returns whether `key` round-trips.
  void WriteKey(absl::string_view key);
  ABSL_ATTRIBUTE_ALWAYS_INLINE void WriteKey(const PaddedText& key) {
    if (is_pretty_ || options_.color) return WriteKey(key.view());
    WriteSeparator();
    out_.Put(key);
  }
  bool WriteMapKey(FieldType type, const Scalar& key);

  // Returns whether the value round-trips: false for a string of
  // invalid UTF-8, or a NaN with a sign or payload. `field` may be null.
  ABSL_ATTRIBUTE_ALWAYS_INLINE bool WriteValue(
      FieldType type, const google::protobuf::FieldDescriptor* field,
      const Scalar& value) {
    switch (type) {
      case FieldType::TYPE_STRING:
        return WriteString(value.bytes);
      case FieldType::TYPE_FLOAT:
      case FieldType::TYPE_DOUBLE:
        return WriteFloatingPointValue(type, value);
      case FieldType::TYPE_BYTES:
        WriteBytes(value.bytes);
        return true;
      case FieldType::TYPE_BOOL:
        WriteKeyword(value.bits != 0 ? "true" : "false");
        return true;
      case FieldType::TYPE_ENUM:
        WriteEnum(field, value);
        return true;
      default:
        WriteIntegerValue(type, value);
        return true;
    }
  }

  ABSL_ATTRIBUTE_ALWAYS_INLINE bool WriteString(absl::string_view text) {
    out_.BeginStyle(TokenStyle::kString);
    out_.Put('"');
    const bool is_valid = PutJsonEscaped(text, out_);
    out_.Put('"');
    out_.EndStyle();
    return is_valid;
  }

  void WriteKeyword(absl::string_view word) {
    out_.Put(TokenStyle::kKeyword, word);
  }

 private:
  ABSL_ATTRIBUTE_ALWAYS_INLINE void WriteSeparator() {
    const bool is_first = std::exchange(is_empty_, false);
    char* const cursor = out_.Reserve(1);
    *cursor = ',';
    out_.Commit(is_first ? cursor : cursor + 1);
  }
  ABSL_ATTRIBUTE_ALWAYS_INLINE void WriteIntegerValue(FieldType type,
                                                      const Scalar& value) {
    const bool is_quoted = Is64BitInteger(type) && !options_.int64_as_numbers;
    out_.BeginStyle(TokenStyle::kNumber);
    char* cursor = out_.Reserve(kNumberBufferSize + 2);
    *cursor = '"';
    cursor = WriteInteger(type, value.bits, is_quoted ? cursor + 1 : cursor);
    *cursor = '"';
    out_.Commit(is_quoted ? cursor + 1 : cursor);
    out_.EndStyle();
  }
  bool WriteFloatingPointValue(FieldType type, const Scalar& value);
  void WriteBytes(absl::string_view bytes);
  void WriteEnum(const google::protobuf::FieldDescriptor* field,
                 const Scalar& value);
  void WriteNewline();

  const JsonOptions& options_;
  const bool is_pretty_;
  const IndentWriter indent_;
  PrintBuffer& out_;
  int depth_ = 0;
  bool is_empty_ = true;  // Of the innermost open object or array.
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_FORMAT_INTERNAL_JSON_JSON_WRITER_H_
