// Decides the encoding of an output; WriterOptions::encoding states the rule.

#ifndef DYNMSG_FILE_INTERNAL_OUTPUT_ENCODING_H_
#define DYNMSG_FILE_INTERNAL_OUTPUT_ENCODING_H_

#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/file/file_ref.h"
#include "dynmsg/file/internal/typed_input.h"
#include "dynmsg/file/writer.h"

namespace dynmsg::internal {

struct OutputContext {
  enum class Content : uint8_t {
    kMessages,        // Whole messages, converted.
    kEditedMessages,  // Whole messages, in the input's encoding if possible.
    kMessageValues,   // The messages that a path selects.
    kPlainValues,     // Other values, or any with their paths.
  };

  Content content = Content::kMessages;
  const TypedInput* first_input = nullptr;
  bool has_several_inputs = false;
};

absl::StatusOr<FileEncoding> ChooseOutputEncoding(const FileTarget& target,
                                                  const WriterOptions& options,
                                                  const OutputContext& context);

// Whether `target` is read by a person or a pipe, and is not a data file: a
// descriptor, or a device or FIFO without a known extension.
bool IsDisplay(const FileTarget& target);

// The compression that the extension of `target` names. Fails for one that is
// common but that dynmsg does not write.
absl::StatusOr<std::optional<Compression>> GetNamedCompression(
    const FileTarget& target);

}  // namespace dynmsg::internal

#endif  // DYNMSG_FILE_INTERNAL_OUTPUT_ENCODING_H_
