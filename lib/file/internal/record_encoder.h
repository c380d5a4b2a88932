// Turns binary messages into the records of an output.

#ifndef DYNMSG_FILE_INTERNAL_RECORD_ENCODER_H_
#define DYNMSG_FILE_INTERNAL_RECORD_ENCODER_H_

#include <cstddef>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/file/internal/typed_input.h"
#include "dynmsg/file/reader.h"
#include "dynmsg/file/writer.h"
#include "dynmsg/format/print.h"
#include "dynmsg/inspect/check.h"
#include "dynmsg/schema/schema.h"

namespace dynmsg::internal {

// The output for a smaller message is buffered until it is complete, so that a
// failure prints none of it. That of a larger one is written as it is produced.
inline constexpr size_t kMaxBufferedMessageBytes = size_t{8} << 20;

// `style` with `options` applied. The result points into `options`.
JsonOptions ApplyJsonStyle(JsonOptions style, const WriterOptions& options,
                           Framing framing, bool is_display);

// For text that is regenerated into a file: fails if `record` is text with a
// comment, unless `options.lossy` is set.
absl::Status CheckNoCommentIsLost(const TypedInput& input,
                                  const DecodedRecord& record,
                                  const WriterOptions& options);

// Each thread needs its own.
class RecordEncoder {
 public:
  // Text for a display shows unknown fields, which no parser reads back.
  RecordEncoder(const Type& type, const FileEncoding& encoding,
                const WriterOptions& options, bool is_display);

  // Fails unless `bytes` is a valid message, with its required fields unless
  // WriterOptions::partial is set.
  absl::Status Validate(absl::string_view bytes);

  // Writes the binary message `bytes` as one record.
  absl::Status Write(absl::string_view bytes, Sink sink);

 private:
  template <typename Out>
  absl::Status Print(absl::string_view bytes, Out& out) const;

  Type type_;
  FileEncoding encoding_;
  std::shared_ptr<const WriterOptions> options_;  // `json_` points into it.
  JsonOptions json_;
  TextOptions text_;
  MessageChecker checker_;
  std::string buffer_;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_FILE_INTERNAL_RECORD_ENCODER_H_
