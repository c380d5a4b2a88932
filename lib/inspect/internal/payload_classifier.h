// Classifies length-delimited payloads as text, messages or bytes without a
// schema.

#ifndef DYNMSG_INSPECT_INTERNAL_PAYLOAD_CLASSIFIER_H_
#define DYNMSG_INSPECT_INTERNAL_PAYLOAD_CLASSIFIER_H_

#include <cstdint>
#include <optional>

#include "absl/strings/string_view.h"
#include "dynmsg/wire/internal/record.h"

namespace dynmsg::internal {

inline bool ParsesAsMessage(absl::string_view bytes) {
  return GetParsablePrefix(bytes).size() == bytes.size();
}

// If `rest` starts with a truncated length-delimited record, returns that
// record with the available part of its payload.
std::optional<Record> ReadTruncatedRecord(absl::string_view rest);

enum class PayloadKind : uint8_t { kText, kMessage, kBytes };

// Classifies the payloads of one input. If called in file order, parents before
// children, it takes linear time over all nesting levels.
class PayloadClassifier {
 public:
  // Text is UTF-8 without control characters other than whitespace. An empty
  // payload is text.
  PayloadKind Classify(absl::string_view payload);

  // Like Classify, for a truncated payload.
  PayloadKind ClassifyTruncated(absl::string_view payload);

 private:
  bool IsText(absl::string_view payload);

  // The last range found to be text. `text_end_` points to a non-text byte.
  const char* text_begin_ = nullptr;
  const char* text_end_ = nullptr;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_INSPECT_INTERNAL_PAYLOAD_CLASSIFIER_H_
