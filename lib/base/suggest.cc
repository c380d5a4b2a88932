#include "dynmsg/base/suggest.h"

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/escape.h"

namespace dynmsg::internal {
namespace {

constexpr size_t kMaxComparedBytes = 500;
constexpr size_t kMaxEditDistance = 3;

std::string NormalizeName(absl::string_view name) {
  std::string normalized = absl::AsciiStrToLower(name);
  std::erase(normalized, '_');
  return normalized;
}

// Insertions, deletions, substitutions and transpositions.
size_t ComputeEditDistance(absl::string_view a, absl::string_view b) {
  std::vector<size_t> second_previous_row(b.size() + 1);
  std::vector<size_t> previous_row(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), size_t{0});
  for (size_t i = 1; i <= a.size(); ++i) {
    second_previous_row.swap(previous_row);
    previous_row.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t substitution_cost = a[i - 1] == b[j - 1] ? 0 : 1;
      row[j] = std::min({previous_row[j] + 1, row[j - 1] + 1,
                         previous_row[j - 1] + substitution_cost});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], second_previous_row[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

Suggester::Suggester(absl::string_view name)
    : normalized_name_(NormalizeName(name.substr(0, kMaxComparedBytes))),
      distance_limit_(
          std::min((normalized_name_.size() + 1) / 3, kMaxEditDistance) + 1) {}

void Suggester::AddCandidate(absl::string_view alias,
                             absl::string_view candidate) {
  const std::string normalized = NormalizeName(alias);
  const size_t longer = std::max(normalized.size(), normalized_name_.size());
  const size_t shorter = std::min(normalized.size(), normalized_name_.size());
  if (longer - shorter >= distance_limit_) return;
  const size_t distance = ComputeEditDistance(normalized_name_, normalized);
  if (distance >= distance_limit_) return;
  distance_limit_ = distance;
  best_ = candidate;
}

std::string Suggester::FormatHint() const {
  if (best_.empty()) return "";
  return absl::StrCat("; did you mean ", QuoteForError(best_), "?");
}

}  // namespace dynmsg::internal
