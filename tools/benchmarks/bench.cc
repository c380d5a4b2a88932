// Times dynmsg and the baselines in one process, and prints the ratios.
//
//   bench CORPUS_DIRECTORY [REGEX] [--benchmark_...]
//
// REGEX selects workloads by name. Each time is that of the fastest repetition.

#include <malloc.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/string_view.h"
#include "benchmark/benchmark.h"
#include "re2/re2.h"
#include "tools/benchmarks/comparison.h"
#include "tools/benchmarks/workloads.h"

namespace dynmsg::bench {
namespace {

absl::string_view GetJobName(Job job) {
  constexpr absl::string_view kNames[] = {"select",     "query",    "edit one",
                                          "edit found", "edit all", "json",
                                          "stream"};
  return kNames[static_cast<size_t>(job)];
}

struct NamedComparison {
  Job job;
  std::string name;
  Comparison comparison;
};

class RatioReporter final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      const double seconds =
          run.real_accumulated_time / static_cast<double>(run.iterations);
      double& best =
          best_seconds_.try_emplace(run.run_name.function_name, seconds)
              .first->second;
      best = std::min(best, seconds);
    }
  }

  void PrintRatios(const std::vector<NamedComparison>& comparisons) const {
    std::cout << "Each ratio is the other's time over dynmsg's.\n";
    std::vector<double> upb_ratios;
    for (size_t i = 0; i < comparisons.size(); ++i) {
      const NamedComparison& entry = comparisons[i];
      const double dynmsg_seconds = best_seconds_.at(entry.name + "/dynmsg");
      std::cout << absl::StrFormat(
          "%-32s %6.0f MB/s", entry.name,
          static_cast<double>(entry.comparison.input_size) / dynmsg_seconds /
              1e6);
      for (const Implementation& other : entry.comparison.implementations) {
        const double ratio =
            best_seconds_.at(entry.name + "/" + other.name) / dynmsg_seconds;
        if (other.name == "upb") upb_ratios.push_back(ratio);
        if (other.name == "dynmsg") continue;
        std::cout << absl::StrFormat("  %s %6.2f", other.name, ratio);
      }
      std::cout << '\n';
      if (i + 1 == comparisons.size() || comparisons[i + 1].job != entry.job) {
        PrintSummary(entry.job, std::exchange(upb_ratios, {}));
      }
    }
  }

 private:
  static void PrintSummary(Job job, const std::vector<double>& ratios) {
    double log_sum = 0;
    for (const double ratio : ratios) log_sum += std::log(ratio);
    std::cout << absl::StrFormat(
        "%s against upb: geometric mean %.1f, worst %.1f\n\n", GetJobName(job),
        std::exp(log_sum / static_cast<double>(ratios.size())),
        *std::min_element(ratios.begin(), ratios.end()));
  }

  absl::flat_hash_map<std::string, double> best_seconds_;
};

int RunBenchmarks(absl::string_view corpus_directory, const RE2& name_filter) {
  std::vector<NamedComparison> comparisons;
  for (const Workload& workload : kWorkloads) {
    std::string name =
        absl::StrCat(GetJobName(workload.job), ": ", workload.sample->name,
                     workload.label.empty() ? "" : " ", workload.label);
    if (!RE2::PartialMatch(name, name_filter)) continue;
    absl::StatusOr<Comparison> comparison =
        PrepareComparison(workload, corpus_directory);
    if (!comparison.ok()) {
      std::cerr << name << ": " << comparison.status().message() << '\n';
      return 1;
    }
    for (const Implementation& implementation : comparison->implementations) {
      benchmark::RegisterBenchmark(
          name + "/" + implementation.name,
          [run = implementation.run](benchmark::State& state) {
            while (state.KeepRunning()) run();
          })
          ->UseRealTime();
    }
    comparisons.push_back(
        {workload.job, std::move(name), *std::move(comparison)});
  }
  RatioReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  if (benchmark::GetBenchmarkFilter().empty()) {
    reporter.PrintRatios(comparisons);
  }
  return 0;
}

}  // namespace
}  // namespace dynmsg::bench

int main(int argc, char** argv) {
  // Freed memory stays mapped, so that no measurement includes page faults.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, 1 << 30);

  std::string defaults[] = {"--benchmark_min_time=0.02s",
                            "--benchmark_repetitions=9",
                            "--benchmark_enable_random_interleaving=true"};
  std::vector<char*> arguments = {argv[0]};
  for (std::string& flag : defaults) arguments.push_back(flag.data());
  arguments.insert(arguments.end(), argv + 1, argv + argc);
  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  if (count != 2 && count != 3) {
    std::cerr << "Usage: bench CORPUS_DIRECTORY [REGEX] [--benchmark_...]\n";
    return 2;
  }
  return dynmsg::bench::RunBenchmarks(arguments[1],
                                      count == 3 ? arguments[2] : "");
}
