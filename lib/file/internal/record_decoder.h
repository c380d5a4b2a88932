// Turns stored records into binary messages, and applies the record filter.

#ifndef DYNMSG_FILE_INTERNAL_RECORD_DECODER_H_
#define DYNMSG_FILE_INTERNAL_RECORD_DECODER_H_

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "dynmsg/file/internal/typed_input.h"
#include "dynmsg/file/reader.h"
#include "dynmsg/io/records.h"
#include "dynmsg/path/path.h"

namespace dynmsg::internal {

// How much of a binary message is checked. Text and JSON are parsed in full.
enum class DecodeMode : uint8_t {
  kStored,     // Nothing is decoded, unless the filter needs it.
  kUnchecked,  // The caller reports what is malformed.
  kTopLevel,   // A truncated message is an error.
  kValidated,  // The output replaces the input, so all is validated.
};

// Each thread needs its own.
class RecordDecoder {
 public:
  RecordDecoder(TypedInput& input, DecodeMode mode);

  // `decoded` is valid until the next call.
  absl::Status Decode(const StreamRecord& stored, DecodedRecord& decoded) {
    decoded = {
        .stored = &stored, .bytes = stored.payload, .has_key = has_keys_};
    if (is_plain_binary_ && stored.number > 1) return absl::OkStatus();
    return DecodeAndFilter(decoded);
  }

 private:
  absl::Status DecodeAndFilter(DecodedRecord& decoded);
  absl::Status CheckBinary(const StreamRecord& stored);

  TypedInput& input_;
  DecodeMode mode_;
  bool has_keys_;
  bool is_plain_binary_;  // Only the first record needs any work.
  std::string bytes_;
  SelectionReport filter_report_;
};

// Reads the selected records of an input one by one, on the calling thread.
class RecordCursor {
 public:
  RecordCursor(TypedInput& input, DecodeMode mode)
      : input_(input), decoder_(input, mode) {}

  // The next record, valid until the next call, or null at the end.
  absl::StatusOr<const DecodedRecord*> Next();

 private:
  TypedInput& input_;
  RecordDecoder decoder_;
  DecodedRecord record_;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_FILE_INTERNAL_RECORD_DECODER_H_
