// Spelling suggestions for error messages. Letter case and underscores are
// ignored when names are compared.

#ifndef DYNMSG_BASE_SUGGEST_H_
#define DYNMSG_BASE_SUGGEST_H_

#include <cstddef>
#include <string>

#include "absl/strings/string_view.h"

namespace dynmsg {
namespace internal {

// Finds the candidate with the smallest edit distance to a misspelled name.
class Suggester {
 public:
  explicit Suggester(absl::string_view name);

  void AddCandidate(absl::string_view candidate) {
    AddCandidate(candidate, candidate);
  }
  // Compares with `alias`, but suggests `candidate`.
  void AddCandidate(absl::string_view alias, absl::string_view candidate);

  // As FormatSuggestion, for the candidates so far.
  std::string FormatHint() const;

 private:
  std::string normalized_name_;
  size_t distance_limit_;  // Exclusive.
  std::string best_;
};

}  // namespace internal

// Returns `; did you mean "x"?` for the string in the range `candidates` that
// is nearest to `name`, or "" if none is near.
template <typename Candidates>
std::string FormatSuggestion(absl::string_view name,
                             const Candidates& candidates) {
  internal::Suggester suggester(name);
  for (const auto& candidate : candidates) suggester.AddCandidate(candidate);
  return suggester.FormatHint();
}

}  // namespace dynmsg

#endif  // DYNMSG_BASE_SUGGEST_H_
