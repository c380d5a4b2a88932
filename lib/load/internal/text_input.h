// Input and error adapters for libprotobuf's tokenizer and parsers.

#ifndef DYNMSG_LOAD_INTERNAL_TEXT_INPUT_H_
#define DYNMSG_LOAD_INTERNAL_TEXT_INPUT_H_

#include "absl/strings/string_view.h"
#include "google/protobuf/io/tokenizer.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"

namespace dynmsg::internal {

// Discards the errors of a lookahead pass; the main pass reports them.
class NullErrorCollector final : public google::protobuf::io::ErrorCollector {
 public:
  void RecordError(int /*line*/, int /*column*/,
                   absl::string_view /*message*/) override {}
};

// `text` is smaller than kMaxSchemaBytes.
inline google::protobuf::io::ArrayInputStream MakeInputStream(
    absl::string_view text) {
  return google::protobuf::io::ArrayInputStream(text.data(),
                                                static_cast<int>(text.size()));
}

}  // namespace dynmsg::internal

#endif  // DYNMSG_LOAD_INTERNAL_TEXT_INPUT_H_
