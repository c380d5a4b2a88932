// The calling thread splits the input into batches and delivers their output.
// Checksums and the caller's function run on any thread. Only the calling
// thread ever waits for input, and only when nothing else is left to do, so an
// early stop never hangs on a pipe.

#include "dynmsg/io/pipeline.h"

#include <sched.h>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <limits>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/base/status.h"
#include "dynmsg/io/framing.h"
#include "dynmsg/io/internal/records/ordered_pool.h"
#include "dynmsg/io/internal/records/record_source.h"
#include "dynmsg/io/records.h"

namespace dynmsg {
namespace {

using internal::RecordSource;

constexpr size_t kBytesBeforeThreads = size_t{256} << 10;
constexpr size_t kQueuedBatchesPerThread = 4;
constexpr size_t kMaxQueuedBytes = size_t{16} << 20;
// A batch over this is processed alone, and its output is not buffered.
constexpr size_t kMaxQueuedBatchBytes = size_t{4} << 20;
// A batch that has held more than this is not kept for reuse.
constexpr size_t kMaxReusedBytes = size_t{1} << 20;
// What one thread writes for every record is aligned, to avoid false sharing.
constexpr size_t kCacheLineBytes = 128;
constexpr uint64_t kNoLimit = std::numeric_limits<uint64_t>::max();

size_t CountUsableCores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof(cores), &cores) != 0) return 1;
  return CPU_COUNT(&cores);
}

absl::string_view GetFrameBytes(absl::Span<const StreamRecord> records) {
  const absl::string_view last = records.back().frame;
  const char* const begin = records.front().frame.data();
  return {begin, static_cast<size_t>(last.data() - begin) + last.size()};
}

struct BatchResult {
  uint64_t counted_records = 0;
  absl::Status status;
};

// The per-thread state for processing records.
class alignas(kCacheLineBytes) RecordWorker {
 public:
  RecordWorker(const RecordSource& source, RecordFunction function)
      : source_(source),
        verifier_(source.framing()),
        function_(std::move(function)) {}

  BatchResult Process(absl::Span<StreamRecord> records, uint64_t limit,
                      Sink output) {
    uint64_t counted_records = 0;
    for (StreamRecord& record : records) {
      if (const absl::Status status = verifier_.Verify(record); !status.ok()) {
        return {counted_records, source_.AnnotateError(record, status)};
      }
      const absl::StatusOr<bool> counts = function_(record, output);
      if (!counts.ok()) {
        return {counted_records,
                source_.AnnotateError(record, counts.status())};
      }
      if (*counts && ++counted_records == limit) break;
    }
    return {counted_records, absl::OkStatus()};
  }

 private:
  const RecordSource& source_;
  internal::RecordVerifier verifier_;
  RecordFunction function_;
};

// Records that are queued for a worker thread, and their output.
struct alignas(kCacheLineBytes) RecordBatch {
  // Points the records at a copy of their frames.
  void CopyFrames() {
    const absl::string_view original = GetFrameBytes(records);
    frames.assign(original);
    const auto rebase_view = [&](absl::string_view part) {
      return absl::string_view(frames.data() + (part.data() - original.data()),
                               part.size());
    };
    for (StreamRecord& record : records) {
      record.frame = rebase_view(record.frame);
      record.payload = rebase_view(record.payload);
    }
  }

  void Process(RecordWorker& worker) {
    output.clear();
    result = worker.Process(absl::MakeSpan(records), kNoLimit,
                            [&](absl::string_view chunk) {
                              output.append(chunk);
                              return absl::OkStatus();
                            });
  }

  std::vector<StreamRecord> records;
  std::string frames;
  std::string output;
  BatchResult result;
};

class Pipeline {
 public:
  Pipeline(RecordSource& source,
           absl::FunctionRef<RecordFunction()> make_function, Sink output,
           const PipelineOptions& options)
      : source_(source),
        make_function_(make_function),
        output_(output),
        options_(options),
        limit_(options.limit.value_or(kNoLimit)),
        max_threads_(options.threads > 0 ? options.threads
                                         : CountUsableCores()),
        pool_(AddWorker()) {}

  absl::StatusOr<uint64_t> Run() {
    while (counted_records_ < limit_) {
      ABSL_RETURN_IF_ERROR(WaitForCapacityAndRecords());
      if (counted_records_ == limit_) break;
      const absl::Span<StreamRecord> records = source_.TakeBatch();
      if (records.empty()) {
        ABSL_RETURN_IF_ERROR(DeliverAllBatches());
        if (counted_records_ < limit_) {
          ABSL_RETURN_IF_ERROR(source_.status());
        }
        break;
      }
      if (ShouldEnqueue(records)) {
        EnqueueBatch(records);
      } else {
        ABSL_RETURN_IF_ERROR(ProcessOnCallingThread(records));
      }
      if (options_.on_progress) options_.on_progress(records.back().number);
    }
    // The source checks this at its end, which may precede the last processed
    // batch.
    ABSL_RETURN_IF_ERROR(source_.input().CheckNotTruncated());
    return counted_records_;
  }

 private:
  internal::OrderedPool<RecordBatch>::JobFunction AddWorker() {
    RecordWorker& worker = workers_.emplace_back(source_, make_function_());
    return [&worker](RecordBatch& batch) { batch.Process(worker); };
  }

  absl::Status WaitForCapacityAndRecords() {
    while (true) {
      ABSL_RETURN_IF_ERROR(DeliverCompletedBatches());
      const bool has_capacity =
          pool_.size() < kQueuedBatchesPerThread * workers_.size() &&
          queued_bytes_ < kMaxQueuedBytes;
      if (counted_records_ == limit_ || (has_capacity && source_.IsReady())) {
        return absl::OkStatus();
      }
      if (pool_.size() == 0) break;
      pool_.RunJobOrWait();
    }
    return options_.before_wait ? options_.before_wait() : absl::OkStatus();
  }

  // A checkpoint's records are valid only until the next one. Queued records
  // must all fit under the limit, so that none past it is ever processed.
  bool ShouldEnqueue(absl::Span<const StreamRecord> records) const {
    return max_threads_ > 1 && !IsCheckpoint(source_.framing()) &&
           records.front().offset >= kBytesBeforeThreads &&
           GetFrameBytes(records).size() <= kMaxQueuedBatchBytes &&
           queued_records_ + records.size() <= limit_ - counted_records_;
  }

  void EnqueueBatch(absl::Span<const StreamRecord> records) {
    // A thread is started whenever there are more batches than workers.
    if (workers_.size() <= pool_.size() && workers_.size() < max_threads_ &&
        !pool_.AddThread(AddWorker())) {
      max_threads_ = workers_.size();
    }
    if (free_batches_.empty()) {
      free_batches_.push_back(std::make_unique<RecordBatch>());
    }
    std::unique_ptr<RecordBatch> batch = std::move(free_batches_.back());
    free_batches_.pop_back();
    batch->records.assign(records.begin(), records.end());
    if (!source_.input().is_stable()) batch->CopyFrames();
    queued_records_ += records.size();
    queued_bytes_ += GetFrameBytes(records).size();
    pool_.Push(std::move(batch));
  }

  absl::Status ProcessOnCallingThread(absl::Span<StreamRecord> records) {
    ABSL_RETURN_IF_ERROR(DeliverAllBatches());
    if (counted_records_ == limit_) return absl::OkStatus();
    absl::Status output_error;
    const BatchResult result = workers_.front().Process(
        records, limit_ - counted_records_, [&](absl::string_view chunk) {
          absl::Status status = output_(chunk);
          if (!status.ok()) output_error = status;
          return status;
        });
    counted_records_ += result.counted_records;
    return output_error.ok() ? result.status : output_error;
  }

  absl::Status DeliverCompletedBatches() {
    while (std::unique_ptr<RecordBatch> batch = pool_.TryPop()) {
      queued_records_ -= batch->records.size();
      queued_bytes_ -= GetFrameBytes(batch->records).size();
      counted_records_ += batch->result.counted_records;
      if (!batch->output.empty()) {
        ABSL_RETURN_IF_ERROR(output_(batch->output));
      }
      ABSL_RETURN_IF_ERROR(batch->result.status);
      if (batch->frames.size() + batch->output.size() <= kMaxReusedBytes) {
        free_batches_.push_back(std::move(batch));
      }
    }
    return absl::OkStatus();
  }

  absl::Status DeliverAllBatches() {
    while (pool_.size() > 0) {
      pool_.RunJobOrWait();
      ABSL_RETURN_IF_ERROR(DeliverCompletedBatches());
    }
    return absl::OkStatus();
  }

  RecordSource& source_;
  absl::FunctionRef<RecordFunction()> make_function_;
  Sink output_;
  const PipelineOptions& options_;
  const uint64_t limit_;
  size_t max_threads_;

  uint64_t counted_records_ = 0;
  uint64_t queued_records_ = 0;
  size_t queued_bytes_ = 0;
  std::vector<std::unique_ptr<RecordBatch>> free_batches_;
  std::deque<RecordWorker> workers_;  // The calling thread's is first.
  internal::OrderedPool<RecordBatch>
      pool_;  // Last, so that its threads end first.
};

}  // namespace

absl::StatusOr<uint64_t> ProcessRecords(
    RecordReader& reader, absl::FunctionRef<RecordFunction()> make_function,
    Sink output, const PipelineOptions& options) {
  return Pipeline(RecordSource::FromReader(reader), make_function, output,
                  options)
      .Run();
}

}  // namespace dynmsg
