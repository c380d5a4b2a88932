#include "dynmsg/inspect/guess.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/color.h"
#include "dynmsg/inspect/internal/report_strings.h"
#include "dynmsg/inspect/internal/type_detection/named_field_statistics.h"
#include "dynmsg/inspect/internal/type_detection/type_scorer.h"
#include "dynmsg/inspect/internal/type_detection/wire_field_statistics.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/schema.h"
#include "google/protobuf/descriptor.h"

namespace dynmsg {
namespace {

using internal::FormatCount;

constexpr size_t kMaxSampledMessages = 1000;
constexpr size_t kMaxSampledBytes = size_t{64} << 20;

// Longer names do not widen their column.
constexpr size_t kMaxNameColumnWidth = 40;
constexpr size_t kMaxSuggestedTypes = 3;

// Whether `guess` is good enough to suggest. A partial schema has a low score,
// but no conflicts.
bool IsPlausible(const TypeGuess& guess) {
  return guess.score >= 0.5 ||
         (guess.match_counts.conflicts == 0 && guess.match_counts.depth > 1);
}

std::string FormatMatchCounts(const TypeGuess& guess) {
  const FieldMatchCounts& counts = guess.match_counts;
  std::string text = absl::StrCat(FormatCount(counts.matched, "field"), " in ",
                                  FormatCount(counts.depth, "level"));
  if (counts.unknown > 0) {
    absl::StrAppend(&text, ", ", counts.unknown, " unknown");
  }
  if (counts.conflicts > 0) {
    absl::StrAppend(&text, ", ", FormatCount(counts.conflicts, "conflict"));
    if (IsPlausible(guess)) {
      absl::StrAppend(&text, " (", counts.first_conflict, ")");
    }
  }
  return text;
}

size_t CountWithRank(absl::Span<const TypeGuess> guesses, int rank) {
  return static_cast<size_t>(absl::c_count_if(
      guesses, [&](const TypeGuess& guess) { return guess.rank == rank; }));
}

}  // namespace

struct TypeGuesser::State {
  bool TryCountSample(absl::string_view message) {
    if (!NeedsMoreSamples()) return false;
    ++message_count;
    byte_count += message.size();
    return true;
  }
  bool NeedsMoreSamples() const {
    return message_count < kMaxSampledMessages && byte_count < kMaxSampledBytes;
  }

  int64_t ComputeMaxPoints() const {
    return binary.ComputeMaxPoints() + text.ComputeMaxPoints() +
           json.ComputeMaxPoints();
  }
  TypeGuess ScoreType(const Type& type, int64_t max_points) const {
    internal::TypeScorer scorer;
    int64_t points = binary.ComputePoints(type.layout(), scorer);
    points += text.ComputePoints(type.layout(), scorer);
    points += json.ComputePoints(type.layout(), scorer);
    return {type, 0,
            static_cast<double>(points) /
                static_cast<double>(std::max<int64_t>(max_points, 1)),
            scorer.match_counts()};
  }

  Schema schema;
  internal::WireFieldStatistics binary = {};
  internal::NamedFieldStatistics text{/*is_json=*/false};
  internal::NamedFieldStatistics json{/*is_json=*/true};
  size_t message_count = 0;
  size_t byte_count = 0;
};

TypeGuesser::TypeGuesser(Schema schema)
    : state_(std::make_unique<State>(State{std::move(schema)})) {}
TypeGuesser::TypeGuesser(TypeGuesser&&) noexcept = default;
TypeGuesser& TypeGuesser::operator=(TypeGuesser&&) noexcept = default;
TypeGuesser::~TypeGuesser() = default;

void TypeGuesser::AddBinary(absl::string_view bytes) {
  if (state_->TryCountSample(bytes)) state_->binary.Add(bytes);
}

void TypeGuesser::AddText(absl::string_view text) {
  if (state_->TryCountSample(text)) state_->text.Add(text);
}

void TypeGuesser::AddJson(absl::string_view json) {
  if (state_->TryCountSample(json)) state_->json.Add(json);
}

bool TypeGuesser::NeedsMoreSamples() const {
  return state_->NeedsMoreSamples();
}

TypeGuess TypeGuesser::ScoreType(const Type& type) const {
  return state_->ScoreType(type, state_->ComputeMaxPoints());
}

std::vector<TypeGuess> TypeGuesser::RankTypes() const {
  const State& state = *state_;
  const int64_t max_points = state.ComputeMaxPoints();
  std::vector<TypeGuess> guesses;
  if (max_points == 0) return guesses;
  absl::flat_hash_set<const google::protobuf::Descriptor*> field_types;
  for (const std::string& name : state.schema.ListTypeNames()) {
    const absl::StatusOr<Type> type = state.schema.FindType(name);
    if (!type.ok()) continue;
    for (const internal::FieldInfo& field : type->layout().fields()) {
      field_types.insert(field.descriptor->message_type());
    }
    TypeGuess guess = state.ScoreType(*type, max_points);
    if (guess.score > 0) guesses.push_back(std::move(guess));
  }
  // Break ties in favor of types that are not the type of any field, then of
  // types with fewer fields: both are more likely to be the root type.
  const auto get_sort_key = [&](const TypeGuess& guess) {
    const auto& type = guess.type.descriptor();
    return std::tuple(-guess.score, field_types.contains(&type),
                      type.field_count(), type.full_name());
  };
  absl::c_sort(guesses, [&](const TypeGuess& a, const TypeGuess& b) {
    return get_sort_key(a) < get_sort_key(b);
  });
  for (size_t i = 0; i < guesses.size(); ++i) {
    const bool is_tied = i > 0 && guesses[i].score == guesses[i - 1].score;
    guesses[i].rank = is_tied ? guesses[i - 1].rank : static_cast<int>(i) + 1;
  }
  return guesses;
}

std::string FormatGuesses(absl::Span<const TypeGuess> guesses,
                          const GuessStyle& style) {
  const absl::Span<const TypeGuess> shown = guesses.subspan(
      0, style.top == 0 ? guesses.size()
                        : std::max(style.top, CountWithRank(guesses, 1)));
  size_t name_width = 0;
  for (const TypeGuess& guess : shown) {
    const size_t size = guess.type.full_name().size();
    if (size <= kMaxNameColumnWidth) name_width = std::max(name_width, size);
  }
  const auto rank_width = static_cast<int>(absl::StrCat(shown.size()).size());
  std::string text;
  for (size_t i = 0; i < shown.size(); ++i) {
    const TypeGuess& guess = shown[i];
    const bool is_tied =
        (i > 0 && guesses[i - 1].rank == guess.rank) ||
        (i + 1 < guesses.size() && guesses[i + 1].rank == guess.rank);
    const absl::string_view name = guess.type.full_name();
    absl::StrAppendFormat(
        &text, "%*d%c %3.0f%%  %s%s  %s\n", rank_width, guess.rank,
        is_tied ? '=' : ' ', std::floor(100 * guess.score),
        ColorizeText(style.color && guess.rank == 1, AnsiStyle::kBold, name),
        std::string(name_width - std::min(name_width, name.size()), ' '),
        ColorizeText(style.color, AnsiStyle::kFaint, FormatMatchCounts(guess)));
  }
  return text;
}

std::string FormatTypeSuggestion(absl::Span<const TypeGuess> guesses) {
  if (guesses.empty() || !IsPlausible(guesses.front())) return "";
  const TypeGuess& best = guesses.front();
  const size_t tied_count = CountWithRank(guesses, best.rank);
  const bool is_unambiguous =
      tied_count == 1 && best.match_counts.conflicts == 0 &&
      best.match_counts.matched > best.match_counts.unknown;
  std::string suggestion = is_unambiguous ? "it looks like " : "it may be ";
  for (size_t i = 0; i < std::min(tied_count, kMaxSuggestedTypes); ++i) {
    absl::StrAppend(&suggestion,
                    i == 0                ? ""
                    : i + 1 == tied_count ? " or "
                                          : ", ",
                    guesses[i].type.full_name());
  }
  if (tied_count > kMaxSuggestedTypes) {
    absl::StrAppend(&suggestion, " or ",
                    FormatCount(tied_count - kMaxSuggestedTypes, "other type"));
  }
  return suggestion;
}

}  // namespace dynmsg
