// Runs a function over records on several threads, keeping their order.

#ifndef DYNMSG_IO_PIPELINE_H_
#define DYNMSG_IO_PIPELINE_H_

#include <cstdint>
#include <functional>
#include <optional>

#include "absl/functional/any_invocable.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/io/records.h"

namespace dynmsg {

// Writes the result for `record` to `output`, and returns whether the record
// counts towards PipelineOptions::limit.
using RecordFunction = absl::AnyInvocable<absl::StatusOr<bool>(
    const StreamRecord& record, Sink output)>;

struct PipelineOptions {
  // The most threads to use, the caller's included; 0 for one on each core that
  // the process may use. Small inputs start none.
  int threads = 0;

  // Stops after this many records have counted. No later record is processed,
  // waited for or reported as corrupt.
  std::optional<uint64_t> limit;

  // Called when all output so far is delivered and the next record has yet to
  // arrive on a pipe: the caller should flush. An error ends the run.
  std::function<absl::Status()> before_wait;

  // Called after every 100 KB or so of records, with the number read so far.
  // It may access the reader's input().
  std::function<void(uint64_t records)> on_progress;
};

// Passes each remaining record of `reader` to a RecordFunction, and the results
// to `output`, in the order of a single-threaded loop. Memory is bounded: very
// large records are processed alone, directly into `output`.
//
// `make_function` is called once for each thread that is used, so a function
// can keep buffers and counters of its own without locks. All callbacks but the
// RecordFunctions run on the calling thread.
//
// Returns the number of records that counted, or the first error in record
// order, after the output before it; records after that one may have been
// processed. A function's error gains the record's location; one from `output`
// is returned as it is. Afterwards use only the reader's const methods.
absl::StatusOr<uint64_t> ProcessRecords(
    RecordReader& reader, absl::FunctionRef<RecordFunction()> make_function,
    Sink output, const PipelineOptions& options = {});

}  // namespace dynmsg

#endif  // DYNMSG_IO_PIPELINE_H_
