// Detects the message type of an input by scoring the types of a schema.
//
//   Guesser guesser(schema);
//   guesser.AddBinary(bytes);
//   std::string table = FormatGuesses(guesser.RankTypes());

#ifndef DYNMSG_INSPECT_GUESS_H_
#define DYNMSG_INSPECT_GUESS_H_

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/schema/schema.h"

namespace dynmsg {

// The result of matching a type against the input. A field counts once for each
// distinct path at which it occurs, however many values it has.
struct FieldMatchCounts {
  int matched = 0;             // Fields that the type declares compatibly.
  int unknown = 0;             // Fields that it does not declare.
  int conflicts = 0;           // Wrong wire types, invalid UTF-8, and so on.
  int depth = 0;               // Nesting level of the deepest matched field.
  std::string first_conflict;  // Such as "shop.Item.sku is not UTF-8".
};

struct TypeGuess {
  Type type;
  int rank = 0;      // 1-based. Equal scores have equal ranks.
  double score = 0;  // The matched fraction of the input; at most 1.
  FieldMatchCounts match_counts;
};

// Collects field statistics from one or more messages of the same type. It
// samples large input, and reads malformed input up to the error. Not
// thread-safe.
class TypeGuesser {
 public:
  explicit TypeGuesser(Schema schema);
  TypeGuesser(TypeGuesser&&) noexcept;
  TypeGuesser& operator=(TypeGuesser&&) noexcept;
  ~TypeGuesser();

  // Each adds one message. Text format and JSON are scored by field names.
  void AddBinary(absl::string_view bytes);
  void AddText(absl::string_view text);
  void AddJson(absl::string_view json);

  // Returns false once the sample limit is reached and messages are ignored.
  bool NeedsMoreSamples() const;

  // Scores `type` without assigning a rank. The score may be negative.
  TypeGuess ScoreType(const Type& type) const;

  // Returns the types with a positive score, best first; none for input without
  // fields. Skips types in files that fail to build.
  std::vector<TypeGuess> RankTypes() const;

 private:
  struct State;

  std::unique_ptr<State> state_;
};

struct GuessStyle {
  bool color = false;
  size_t top = 5;  // Lines shown, plus all that tie for first. 0 shows all.
};

// Formats one line per guess: rank ("1=" for a tie), score, full name and match
// counts.
std::string FormatGuesses(absl::Span<const TypeGuess> guesses,
                          const GuessStyle& style = {});

// Formats the best guesses as a clause for an error message, or returns "" if
// none is plausible: "it looks like shop.Order", "it may be a.B, a.C, a.D or 4
// other types".
std::string FormatTypeSuggestion(absl::Span<const TypeGuess> guesses);

}  // namespace dynmsg

#endif  // DYNMSG_INSPECT_GUESS_H_
