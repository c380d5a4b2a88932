// Runs a function over the decoded records of one input, on several threads.

#ifndef DYNMSG_FILE_INTERNAL_SCAN_H_
#define DYNMSG_FILE_INTERNAL_SCAN_H_

#include <functional>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/file/internal/record_decoder.h"
#include "dynmsg/file/internal/typed_input.h"
#include "dynmsg/file/output_file.h"
#include "dynmsg/file/reader.h"
#include "dynmsg/io/records.h"

namespace dynmsg::internal {

struct ScanOptions {
  DecodeMode mode = DecodeMode::kTopLevel;
  bool is_parallel = true;
  // Whether the function also gets the records that the filter rejects.
  bool includes_unselected = false;
  // Asked after each record; true ends the scan. It makes the scan serial.
  std::function<bool()> should_stop = nullptr;
  // Flushed before a wait for input and before a warning, and with each batch
  // if it is a terminal.
  OutputFile* output_file = nullptr;
};

// Gives each record to a function from `make_function`, and what that writes to
// `output`, in order. Then delivers the input's warnings.
absl::Status ScanRecords(
    TypedInput& input, const ScanOptions& options,
    absl::FunctionRef<DecodedRecordFunction()> make_function, Sink output);

// Appends what distinguishes `record` from the others that are read: its file
// if `names_file`, and its number or key in a stream. "a.jsonl: record 3: ".
void AppendRecordLabel(const TypedInput& input, bool names_file,
                       const StreamRecord& record, std::string& out);

// Writes that label as a comment line, unless it is empty.
absl::Status WriteRecordHeading(const TypedInput& input, bool names_file,
                                const StreamRecord& record, Sink sink);

}  // namespace dynmsg::internal

#endif  // DYNMSG_FILE_INTERNAL_SCAN_H_
