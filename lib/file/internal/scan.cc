#include "dynmsg/file/internal/scan.h"

#include <cstdint>
#include <string>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/base/status.h"
#include "dynmsg/file/internal/explanation.h"
#include "dynmsg/file/internal/record_decoder.h"
#include "dynmsg/file/internal/typed_input.h"
#include "dynmsg/file/output_file.h"
#include "dynmsg/file/reader.h"
#include "dynmsg/io/pipeline.h"
#include "dynmsg/io/records.h"

namespace dynmsg::internal {
namespace {

// What one thread does with each record.
class RecordTask {
 public:
  RecordTask(TypedInput& input, const ScanOptions& options,
             DecodedRecordFunction function)
      : input_(input),
        options_(options),
        decoder_(input, options.mode),
        function_(std::move(function)) {}

  // Returns whether the record counts towards the limit of the scan.
  absl::StatusOr<bool> operator()(const StreamRecord& stored, Sink sink) {
    DecodedRecord record;
    absl::Status status = decoder_.Decode(stored, record);
    if (status.ok() && (record.is_selected || options_.includes_unselected)) {
      status = function_(record, sink);
      // These are about the output or the edit, not the input's encoding.
      if (!status.ok() && !absl::IsDataLoss(status) &&
          options_.mode != DecodeMode::kStored) {
        return status;
      }
    }
    if (!status.ok()) return ExplainReadError(input_, stored, status);
    return options_.should_stop ? options_.should_stop() : record.is_selected;
  }

 private:
  const TypedInput& input_;
  const ScanOptions& options_;
  RecordDecoder decoder_;
  DecodedRecordFunction function_;
};

}  // namespace

absl::Status ScanRecords(
    TypedInput& input, const ScanOptions& options,
    absl::FunctionRef<DecodedRecordFunction()> make_function, Sink output) {
  const ReaderOptions& reader_options = input.options();
  OutputFile* const output_file = options.output_file;
  const auto flush = [&] {
    return output_file != nullptr ? output_file->Flush() : absl::OkStatus();
  };
  PipelineOptions pipeline;
  pipeline.threads = options.is_parallel && !options.should_stop
                         ? reader_options.thread_count
                         : 1;
  if (options.should_stop) {
    pipeline.limit = 1;
  } else if (reader_options.max_records) {
    pipeline.limit = *reader_options.max_records - input.selected_count();
  }
  pipeline.before_wait = flush;
  pipeline.on_progress = [&](uint64_t record_count) {
    // The output keeps a failure, and returns it from the next write.
    if (output_file != nullptr && output_file->is_terminal()) {
      flush().IgnoreError();
    }
    if (input.is_stream() && reader_options.on_progress) {
      reader_options.on_progress(input.input(), record_count);
    }
  };
  const absl::StatusOr<uint64_t> count = ProcessRecords(
      input.records(),
      [&]() -> RecordFunction {
        return RecordTask(input, options, make_function());
      },
      output, pipeline);
  if (input.HasWarnings()) {
    if (count.ok()) flush().IgnoreError();
    input.DeliverWarnings();
  }
  // A file that shrank explains any other error.
  ABSL_RETURN_IF_ERROR(input.input().CheckNotTruncated());
  if (!options.should_stop) input.AddSelectedCount(count.value_or(0));
  return ExplainStreamError(input, count.status());
}

void AppendRecordLabel(const TypedInput& input, bool names_file,
                       const StreamRecord& record, std::string& out) {
  if (names_file) absl::StrAppend(&out, input.name(), ": ");
  if (!input.is_stream()) return;
  if (IsCheckpoint(input.encoding().framing)) {
    absl::StrAppend(&out, "record \"", absl::CEscape(record.key), "\": ");
  } else {
    absl::StrAppend(&out, "record ", record.number, ": ");
  }
}

absl::Status WriteRecordHeading(const TypedInput& input, bool names_file,
                                const StreamRecord& record, Sink sink) {
  std::string label;
  AppendRecordLabel(input, names_file, record, label);
  if (label.empty()) return absl::OkStatus();
  return sink(absl::StrCat("# ", absl::StripSuffix(label, ": "), "\n"));
}

}  // namespace dynmsg::internal
