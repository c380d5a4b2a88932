// The benchmark's paths, parsed into a form that the baselines can evaluate.

#ifndef DYNMSG_TOOLS_BENCHMARKS_BASELINE_PATH_H_
#define DYNMSG_TOOLS_BENCHMARKS_BASELINE_PATH_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/dynmsg.h"
#include "google/protobuf/descriptor.h"
#include "re2/re2.h"

namespace dynmsg::bench {

// One of `f`, `f[*]`, `f[3]`, `f["key"]`, `f[?g == "x"]`, `f[?g =~ "x"]` and
// `f[?@ =~ "x"]`.
struct PathSegment {
  bool MatchesFilter(absl::string_view text) const {
    return pattern != nullptr ? RE2::PartialMatch(text, *pattern)
                              : text == filter_operand;
  }

  const google::protobuf::FieldDescriptor* field = nullptr;
  int index = -1;
  std::optional<std::string> key;
  bool is_filtered = false;
  // Null for @.
  const google::protobuf::FieldDescriptor* filter_field = nullptr;
  std::string filter_operand;
  std::shared_ptr<const RE2> pattern;
};

struct BaselinePath {
  // Parses dot-separated segments, optionally preceded by `..(Type)`.
  static absl::StatusOr<BaselinePath> Parse(const Type& type,
                                            absl::string_view path);

  // The type that `..` selects, and the types that can contain it.
  const google::protobuf::Descriptor* descent_target = nullptr;
  absl::flat_hash_set<const google::protobuf::Descriptor*> container_types;
  std::vector<PathSegment> segments;
};

// An order-independent checksum of query results.
struct Digest {
  void Add(uint64_t number) {
    ++count;
    sum += number;
  }
  void Add(absl::string_view text) {
    Add(text.empty() ? 0 : text.size() + static_cast<uint8_t>(text.back()));
  }
  friend bool operator==(const Digest&, const Digest&) = default;

  uint64_t count = 0;
  uint64_t sum = 0;
};

}  // namespace dynmsg::bench

#endif  // DYNMSG_TOOLS_BENCHMARKS_BASELINE_PATH_H_
