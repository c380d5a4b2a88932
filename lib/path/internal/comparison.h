// Comparisons in filters, typed by the field that they test.

#ifndef DYNMSG_PATH_INTERNAL_COMPARISON_H_
#define DYNMSG_PATH_INTERNAL_COMPARISON_H_

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/path/internal/pattern.h"
#include "dynmsg/path/internal/syntax.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/wire/internal/scalar.h"

namespace dynmsg::internal {

// Reads `literal` as a value of `field`. The result may point into `literal`.
// `path` is the text that errors point into.
absl::StatusOr<Scalar> ReadLiteral(const Literal& literal,
                                   const FieldInfo& field,
                                   absl::string_view path);

// Compares the values of one field with constants.
class Comparison {
 public:
  // Matches a value if `value op literal` is true for any of `literals`, which
  // must outlive it. `op` is not kIn.
  static absl::StatusOr<Comparison> Bind(const FieldInfo& field, Operator op,
                                         absl::Span<const Literal> literals,
                                         absl::string_view path);

  bool Matches(const Scalar& value) const {
    return is_single_equality_ ? value == constants_.front()
                               : MatchesSlow(value);
  }

 private:
  Comparison(FieldType type, Operator op) : type_(type), op_(op) {}

  absl::Status BindPattern(const FieldInfo& field, const Literal& pattern);
  bool MatchesSlow(const Scalar& value) const;

  FieldType type_;
  Operator op_;
  bool is_single_equality_ = false;
  std::vector<Scalar> constants_;
  std::optional<RegexPattern> pattern_;
};

// A value to compare with those of another path, whatever their exact types.
// NOLINTNEXTLINE(google-runtime-float): it holds every 64-bit integer exactly.
using ExactNumber = long double;
using Comparable = std::variant<ExactNumber, std::string>;
Comparable MakeComparable(FieldType type, const Scalar& value);

// Whether `a op b` holds for any pair. Reorders `right`.
bool AnyPairSatisfies(const std::vector<Comparable>& left, Operator op,
                      std::vector<Comparable>& right);

}  // namespace dynmsg::internal

#endif  // DYNMSG_PATH_INTERNAL_COMPARISON_H_
