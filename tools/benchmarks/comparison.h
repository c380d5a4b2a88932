// Prepares a workload: the same job on the same input for each implementation.

#ifndef DYNMSG_TOOLS_BENCHMARKS_COMPARISON_H_
#define DYNMSG_TOOLS_BENCHMARKS_COMPARISON_H_

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "tools/benchmarks/workloads.h"

namespace dynmsg::bench {

struct Implementation {
  std::string name;
  std::function<void()> run;
};

struct Comparison {
  size_t input_size = 0;
  std::vector<Implementation> implementations;  // dynmsg is the first.
};

// Fails unless every implementation returns the same result.
absl::StatusOr<Comparison> PrepareComparison(
    const Workload& workload, absl::string_view corpus_directory);

}  // namespace dynmsg::bench

#endif  // DYNMSG_TOOLS_BENCHMARKS_COMPARISON_H_
