// Implementations of the benchmark's jobs with other libraries. Each parses its
// whole input, as those libraries must, and then evaluates a BaselinePath.

#ifndef DYNMSG_TOOLS_BENCHMARKS_BASELINES_H_
#define DYNMSG_TOOLS_BENCHMARKS_BASELINES_H_

#include <memory>

#include "absl/strings/string_view.h"
#include "dynmsg/dynmsg.h"
#include "tools/benchmarks/baseline_path.h"

namespace dynmsg::bench {

class Baseline {
 public:
  virtual ~Baseline() = default;

  virtual void RunQuery(absl::string_view bytes, Digest& digest) = 0;

  // These return a view that is valid until the next call. For SetString, the
  // path must end at a singular string field.
  virtual absl::string_view SetString(absl::string_view bytes,
                                      absl::string_view text) = 0;
  virtual absl::string_view ConvertToJson(absl::string_view bytes) = 0;
};

// upb with a run-time schema, its fastest accessors and aliased strings.
std::unique_ptr<Baseline> MakeUpbBaseline(absl::string_view descriptor_set,
                                          const Type& type,
                                          const BaselinePath& baseline_path);

// DynamicMessage on an arena.
std::unique_ptr<Baseline> MakeDynamicMessageBaseline(
    const Type& type, const BaselinePath& baseline_path);

// A lower bound for query time: skips records by tag without validation. Does
// not support `..`.
void RunBareLoopQuery(absl::string_view bytes,
                      const BaselinePath& baseline_path, Digest& digest);

}  // namespace dynmsg::bench

#endif  // DYNMSG_TOOLS_BENCHMARKS_BASELINES_H_
