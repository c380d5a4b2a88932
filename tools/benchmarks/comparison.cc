#include "tools/benchmarks/comparison.h"

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "benchmark/benchmark.h"
#include "dynmsg/dynmsg.h"
#include "tools/benchmarks/baseline_path.h"
#include "tools/benchmarks/baselines.h"
#include "tools/benchmarks/workloads.h"

namespace dynmsg::bench {
namespace {

constexpr absl::string_view kNewText = "/device:CPU:7";
constexpr size_t kStreamBytes = 32 << 20;

absl::StatusOr<std::string> ReadCorpusFile(absl::string_view corpus_directory,
                                           absl::string_view file) {
  ABSL_ASSIGN_OR_RETURN(Input input,
                        Input::Open(absl::StrCat(corpus_directory, "/", file)));
  ABSL_ASSIGN_OR_RETURN(const absl::string_view content, input.ReadAll());
  return std::string(content);
}

// The state that the implementations of one workload share.
struct WorkloadState {
  void Select(absl::string_view message, Digest& digest) const {
    const auto add_text = [&](const Match& match) {
      digest.Add(*match.value().As<absl::string_view>());
    };
    const auto add_number = [&](const Match& match) {
      digest.Add(*match.value().As<uint64_t>());
    };
    // A failure shows as a wrong digest.
    (baseline_path.segments.back().field->is_packable()
         ? path.Select(message, add_number)
         : path.Select(message, add_text))
        .IgnoreError();
  }

  Type type;
  Path path;
  BaselinePath baseline_path;
  std::string bytes;
  std::unique_ptr<Baseline> upb;
  std::unique_ptr<Baseline> dynamic;
  std::string output;
};

// Collects implementations, and checks each result against that of the first.
template <typename Result, typename Comparable = Result>
class ComparisonBuilder {
 public:
  using Normalize = std::function<absl::StatusOr<Comparable>(Result)>;

  ComparisonBuilder(std::shared_ptr<WorkloadState> state, Normalize normalize)
      : state_(std::move(state)), normalize_(std::move(normalize)) {
    comparison_.input_size = state_->bytes.size();
  }

  void Add(const std::string& name, std::function<Result(WorkloadState&)> run) {
    const absl::StatusOr<Comparable> result = normalize_(run(*state_));
    if (comparison_.implementations.empty()) expected_ = result;
    if (!result.ok() || result != expected_) {
      status_.Update(absl::InternalError(
          absl::StrCat(name, " returned a different result from dynmsg ",
                       result.status().message())));
    }
    AddUnchecked(name, std::move(run));
  }

  void AddUnchecked(const std::string& name,
                    std::function<Result(WorkloadState&)> run) {
    comparison_.implementations.push_back(
        {name, [state = state_, run = std::move(run)] {
           Result result = run(*state);
           benchmark::DoNotOptimize(result);
         }});
  }

  absl::StatusOr<Comparison> Finish() {
    if (!status_.ok()) return status_;
    return std::move(comparison_);
  }

 private:
  std::shared_ptr<WorkloadState> state_;
  Normalize normalize_;
  absl::StatusOr<Comparable> expected_;
  absl::Status status_;
  Comparison comparison_;
};

using QueryFunction =
    std::function<void(WorkloadState&, absl::string_view, Digest&)>;

Digest QueryMessage(WorkloadState& state, const QueryFunction& query) {
  Digest digest;
  query(state, state.bytes, digest);
  return digest;
}

Digest QueryStream(WorkloadState& state, const QueryFunction& query,
                   int threads) {
  // One cache line per thread, so that the threads do not contend.
  struct alignas(64) ThreadDigest {
    Digest digest;
  };
  std::deque<ThreadDigest> thread_digests;
  RecordReader reader(*Input::FromBytes(state.bytes), Framing::kTfRecord);
  const auto result = ProcessRecords(
      reader,
      [&]() -> RecordFunction {
        return [&, &digest = thread_digests.emplace_back().digest](
                   const StreamRecord& record, Sink) {
          query(state, record.payload, digest);
          return true;
        };
      },
      [](absl::string_view) { return absl::OkStatus(); },
      {.threads = threads, .limit = {}, .before_wait = {}, .on_progress = {}});
  Digest total;
  for (const ThreadDigest& thread_digest : thread_digests) {
    total.count += thread_digest.digest.count;
    total.sum += thread_digest.digest.sum;
  }
  return result.ok() ? total : Digest();
}

absl::StatusOr<Comparison> PrepareQueryComparison(
    const std::shared_ptr<WorkloadState>& state, bool is_stream) {
  ComparisonBuilder<Digest> builder(
      state, [](Digest digest) -> absl::StatusOr<Digest> {
        if (digest.count == 0) {
          return absl::NotFoundError("(nothing was selected)");
        }
        return digest;
      });
  const auto add = [&](const std::string& name, const QueryFunction& query,
                       int threads) {
    builder.Add(name, [=](WorkloadState& context) {
      return is_stream ? QueryStream(context, query, threads)
                       : QueryMessage(context, query);
    });
  };
  using View = absl::string_view;
  const QueryFunction dynmsg_query = [](WorkloadState& context, View bytes,
                                        Digest& digest) {
    context.Select(bytes, digest);
  };
  add("dynmsg", dynmsg_query, 1);
  add(
      "upb",
      [](WorkloadState& context, View bytes, Digest& digest) {
        context.upb->RunQuery(bytes, digest);
      },
      1);
  add(
      "DynamicMessage",
      [](WorkloadState& context, View bytes, Digest& digest) {
        context.dynamic->RunQuery(bytes, digest);
      },
      1);
  if (is_stream) {
    add("two threads", dynmsg_query, 2);
  } else if (state->baseline_path.descent_target == nullptr) {
    add(
        "bare loop",
        [](WorkloadState& context, View bytes, Digest& digest) {
          RunBareLoopQuery(bytes, context.baseline_path, digest);
        },
        1);
  }
  return builder.Finish();
}

absl::StatusOr<Comparison> PrepareEditComparison(
    const std::shared_ptr<WorkloadState>& state, Job job) {
  ABSL_ASSIGN_OR_RETURN(const Edit edit, Edit::Set(state->path, kNewText));
  ComparisonBuilder<absl::string_view, Message> builder(
      state, [&](absl::string_view bytes) {
        return bytes == state->bytes
                   ? absl::NotFoundError("(nothing changed)")
                   : Message::ParsePartialFrom(state->type, bytes);
      });
  builder.Add("dynmsg", [edit](WorkloadState& context) -> absl::string_view {
    context.output = std::string();
    context.output = edit.Apply(context.bytes).value_or("");
    return context.output;
  });
  builder.Add("upb", [](WorkloadState& context) {
    return context.upb->SetString(context.bytes, kNewText);
  });
  builder.Add("DynamicMessage", [](WorkloadState& context) {
    return context.dynamic->SetString(context.bytes, kNewText);
  });
  if (job != Job::kEditAll) {
    builder.AddUnchecked(job == Job::kEditOne ? "a copy" : "query and copy",
                         [job](WorkloadState& context) -> absl::string_view {
                           Digest digest;
                           if (job == Job::kEditFound) {
                             context.Select(context.bytes, digest);
                           }
                           return context.output = context.bytes;
                         });
  }
  return builder.Finish();
}

absl::StatusOr<Comparison> PrepareJsonComparison(
    const std::shared_ptr<WorkloadState>& state) {
  ComparisonBuilder<absl::string_view, Message> builder(
      state, [&](absl::string_view json) {
        return ParseJson(state->type, json, {.partial = true});
      });
  builder.Add("dynmsg", [](WorkloadState& context) -> absl::string_view {
    context.output.clear();
    // The baselines drop unknown fields. A failure leaves no JSON to compare.
    PrintJson(MessageView(context.type, context.bytes), {.lossy = true},
              context.output)
        .IgnoreError();
    return context.output;
  });
  builder.Add("upb", [](WorkloadState& context) {
    return context.upb->ConvertToJson(context.bytes);
  });
  builder.Add("DynamicMessage", [](WorkloadState& context) {
    return context.dynamic->ConvertToJson(context.bytes);
  });
  return builder.Finish();
}

}  // namespace

absl::StatusOr<Comparison> PrepareComparison(
    const Workload& workload, absl::string_view corpus_directory) {
  const CorpusSample& sample = *workload.sample;
  ABSL_ASSIGN_OR_RETURN(const std::string descriptor_set,
                        ReadCorpusFile(corpus_directory, sample.schema));
  ABSL_ASSIGN_OR_RETURN(const Schema schema, ParseSchema(descriptor_set));
  ABSL_ASSIGN_OR_RETURN(const Type type, schema.FindType(sample.type));
  ABSL_ASSIGN_OR_RETURN(const BaselinePath baseline_path,
                        BaselinePath::Parse(type, workload.path));
  ABSL_ASSIGN_OR_RETURN(
      const Path path,
      Path::Compile(type, workload.path.empty() ? "." : workload.path));
  ABSL_ASSIGN_OR_RETURN(std::string bytes,
                        ReadCorpusFile(corpus_directory, sample.file));
  const std::string records = workload.job == Job::kStream ? bytes : "";
  while (!records.empty() && bytes.size() < kStreamBytes) bytes += records;
  const auto state = std::make_shared<WorkloadState>(
      WorkloadState{type, path, baseline_path, std::move(bytes),
                    MakeUpbBaseline(descriptor_set, type, baseline_path),
                    MakeDynamicMessageBaseline(type, baseline_path), ""});
  switch (workload.job) {
    case Job::kSelect:
    case Job::kQuery:
    case Job::kStream:
      return PrepareQueryComparison(state, workload.job == Job::kStream);
    case Job::kJson:
      return PrepareJsonComparison(state);
    default:
      return PrepareEditComparison(state, workload.job);
  }
}

}  // namespace dynmsg::bench
