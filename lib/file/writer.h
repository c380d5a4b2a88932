// Writes messages to a file in any format, framing and compression.
//
//   MessageWriter writer = *MessageWriter::Create("orders.tfrecord.gz",
//   order_type); ABSL_RETURN_IF_ERROR(writer.Write(order)); return
//   writer.Finish();

#ifndef DYNMSG_FILE_WRITER_H_
#define DYNMSG_FILE_WRITER_H_

#include <memory>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/file/file_ref.h"
#include "dynmsg/file/output_file.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/view.h"

namespace dynmsg {

// As in JsonOptions. An edit of JSON keeps the input's style for what is not
// set.
struct JsonStyleOptions {
  friend bool operator==(const JsonStyleOptions&,
                         const JsonStyleOptions&) = default;

  std::optional<std::string> indent = std::nullopt;  // One level of it.
  bool proto_names = false;
  bool int64_as_numbers = false;
  bool enums_as_numbers = false;
  bool defaults = false;
};

struct WriterOptions {
  // What is not set comes from the target's extension. If that is unknown, it
  // comes from the input, provided that both have the same extension or that
  // binary data is being edited. Otherwise the error is kOutputFormatRequired.
  //
  // A descriptor gets the input's encoding from an edit, and else text for
  // people: several messages under comment lines, with unknown fields by
  // number.
  EncodingOptions encoding = {};
  JsonStyleOptions json = {};
  bool lossy = false;    // Drops what the output's format cannot represent.
  bool partial = false;  // Allows messages that lack required fields.
  bool color = false;    // ANSI escapes in text and JSON, except in a file.
  OutputFileOptions file = {};
};

// Without Finish, or after an error, a file stays as it was. Not thread-safe.
class MessageWriter {
 public:
  static absl::StatusOr<MessageWriter> Create(
      const FileTarget& target, const Type& type,
      const WriterOptions& options = {});

  MessageWriter(MessageWriter&&) noexcept;
  MessageWriter& operator=(MessageWriter&&) noexcept;
  ~MessageWriter();

  FileEncoding encoding() const;

  // Validates `message` and writes it. After an error, every call returns it.
  //   kOutputFramingRequired: a second message for an output without a framing.
  absl::Status Write(const MessageView& message);

  // Fails with kNoMatch if an output without a framing has no message, since an
  // empty file reads as one empty message.
  absl::Status Finish();

 private:
  struct State;

  explicit MessageWriter(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace dynmsg

#endif  // DYNMSG_FILE_WRITER_H_
