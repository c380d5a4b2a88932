// Reads the messages of a file in any format, framing and compression.
//
//   MessageReader reader = *MessageReader::Open("orders.jsonl.gz", order_type);
//   while (const DecodedRecord* record = reader.Next()) Use(record->bytes);
//   return reader.status();
//
// Each part of the encoding comes from the first of: ReaderOptions::encoding,
// the file's extension, a magic number, and DetectFormat.

#ifndef DYNMSG_FILE_READER_H_
#define DYNMSG_FILE_READER_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "absl/functional/any_invocable.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/file/file_ref.h"
#include "dynmsg/file/type_resolver.h"
#include "dynmsg/io/input.h"
#include "dynmsg/io/records.h"
#include "dynmsg/path/path.h"
#include "dynmsg/schema/schema.h"

namespace dynmsg {
namespace internal {
struct MessageReaderState;
}  // namespace internal

struct ReaderOptions {
  EncodingOptions encoding = {};
  // Selects records; see Filter. Empty selects all.
  std::string filter = {};
  // Stops after this many selected records, counted over all files of a call.
  std::optional<uint64_t> max_records = std::nullopt;
  // As in ReadOptions, for text and JSON.
  bool lossy = false;
  // Skips the checks that the data has the given type and format, and the
  // validation of an input that the output replaces.
  bool force = false;
  // Reads a binary file that has no type as google.protobuf.Empty, so that its
  // fields go by number.
  bool allow_untyped = false;
  // As in InputOptions.
  bool use_mmap = true;
  // The most threads for a record stream; 0 for one on each core.
  int thread_count = 0;

  // The callbacks run on the calling thread.
  // True ends the call with ErrorReason::kCancelled, and no file is replaced.
  std::function<bool()> should_cancel = nullptr;
  // Called after every 100 KB or so of a record stream.
  std::function<void(const Input& input, uint64_t record_count)> on_progress =
      nullptr;
  // Receives what does not fail the call but may make its result incomplete:
  // kTypeMismatch, kTargetsSkipped or kUnknownFieldsSkipped.
  std::function<void(const absl::Status& warning)> on_warning = nullptr;
};

struct DecodedRecord {
  // For Path and Filter; it includes the key of a checkpoint's record.
  MessageRef message() const {
    return has_key ? MessageRef(bytes).WithKey(stored->key) : MessageRef(bytes);
  }

  const StreamRecord* stored = nullptr;
  absl::string_view bytes = {};  // The message in binary.
  bool has_key = false;
  bool is_selected = true;  // By ReaderOptions::filter.
  bool has_losses =
      false;  // ReaderOptions::lossy left something out of `bytes`.
};

// Writes the output for one record to `output`.
using DecodedRecordFunction =
    absl::AnyInvocable<absl::Status(const DecodedRecord& record, Sink output)>;

// Errors name the file and the record. A binary message is not validated beyond
// its top-level fields, but a truncated file is always an error. Not
// thread-safe.
class MessageReader {
 public:
  // Fails as Input::Open and LoadSchema do, or with an ErrorReason that names
  // the option to set.
  static absl::StatusOr<MessageReader> Open(const FileSource& source,
                                            const TypeResolver& types,
                                            const ReaderOptions& options = {});

  MessageReader(MessageReader&&) noexcept;
  MessageReader& operator=(MessageReader&&) noexcept;
  ~MessageReader();

  const Type& type() const;
  FileEncoding encoding() const;

  // The next selected record, valid until the next call; null at the end and
  // after an error.
  const DecodedRecord* Next();
  const absl::Status& status() const;

  // Gives the remaining selected records to functions on several threads, and
  // their output to `output` in record order. `make_function` is called once
  // for each thread. Afterwards, Next returns null.
  absl::Status ProcessInParallel(
      absl::FunctionRef<DecodedRecordFunction()> make_function, Sink output);

 private:
  explicit MessageReader(std::unique_ptr<internal::MessageReaderState> state);

  std::unique_ptr<internal::MessageReaderState> state_;
};

}  // namespace dynmsg

#endif  // DYNMSG_FILE_READER_H_
