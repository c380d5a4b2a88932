#include "dynmsg/path/internal/comparison.h"

#include <algorithm>
#include <cmath>
#include <compare>
#include <limits>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/internal/redaction.h"
#include "dynmsg/base/status.h"
#include "dynmsg/format/internal/scalar/scalar_reader.h"
#include "dynmsg/path/internal/diagnostics.h"
#include "dynmsg/path/internal/pattern.h"
#include "dynmsg/path/internal/syntax.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/internal/names.h"
#include "dynmsg/wire/internal/scalar.h"
#include "google/protobuf/descriptor.h"
#include "re2/re2.h"

namespace dynmsg::internal {
namespace {

using google::protobuf::FieldDescriptor;

static_assert(std::numeric_limits<ExactNumber>::digits >= 64);

absl::StatusOr<Scalar> ConvertLiteral(const Literal& literal,
                                      const FieldInfo& field) {
  const bool is_quoted = literal.kind == Literal::Kind::kString;
  if (field.type == FieldType::TYPE_ENUM) {
    // A number need not be declared: it may be the bound of a range.
    if (literal.kind == Literal::Kind::kNumber) {
      return ReadInteger(FieldType::TYPE_INT32, literal.text);
    }
    ABSL_ASSIGN_OR_RETURN(
        const int number,
        FindEnumNumber(*field.descriptor->enum_type(), literal.text));
    return MakeSignedScalar(number);
  }
  const bool needs_quotes = field.is_string_or_bytes() || field.is_message();
  if (is_quoted != needs_quotes) {
    const std::string quoted = QuoteForError(literal.text);
    return absl::InvalidArgumentError(absl::StrCat(
        is_quoted ? "the string " + quoted : EscapeForError(literal.text),
        " does not fit the type ", FieldDescriptor::TypeName(field.type),
        is_quoted ? "" : "; put a string in quotes: " + quoted));
  }
  if (is_quoted) return Scalar{.bytes = literal.text};
  return field.type == FieldType::TYPE_BOOL
             ? ReadBool(BoolSyntax::kStrict, literal.text)
             : ReadNumber(field.type, literal.text);
}

// The source line in the error shows the literal anyway, so nothing is
// redacted.
absl::Status AnnotateLiteralError(absl::string_view path,
                                  const Literal& literal,
                                  const absl::Status& cause) {
  return AnnotateWithCaret(path, literal.offset,
                           ReclassifyError(ApplyRedaction(false, cause),
                                           absl::StatusCode::kInvalidArgument,
                                           ErrorReason::kUnspecified));
}

bool SatisfiesOperator(std::partial_ordering order, Operator op) {
  switch (op) {
    case Operator::kLess:
      return order < 0;
    case Operator::kLessOrEqual:
      return order <= 0;
    case Operator::kGreater:
      return order > 0;
    case Operator::kGreaterOrEqual:
      return order >= 0;
    default:
      return order == 0;
  }
}

std::partial_ordering CompareScalars(FieldType type, const Scalar& a,
                                     const Scalar& b) {
  if (type == FieldType::TYPE_FLOAT) return a.as_float() <=> b.as_float();
  if (type == FieldType::TYPE_DOUBLE) return a.as_double() <=> b.as_double();
  if (type == FieldType::TYPE_BYTES) return a.bytes <=> b.bytes;
  return CompareKeys(type, a, b);
}

bool IsNan(const Comparable& value) {
  const auto* number = std::get_if<ExactNumber>(&value);
  return number != nullptr && std::isnan(*number);
}

}  // namespace

absl::StatusOr<Scalar> ReadLiteral(const Literal& literal,
                                   const FieldInfo& field,
                                   absl::string_view path) {
  absl::StatusOr<Scalar> value = ConvertLiteral(literal, field);
  if (!value.ok()) return AnnotateLiteralError(path, literal, value.status());
  return value;
}

absl::StatusOr<Comparison> Comparison::Bind(const FieldInfo& field, Operator op,
                                            absl::Span<const Literal> literals,
                                            absl::string_view path) {
  Comparison comparison(field.type, op);
  if (op == Operator::kMatches) {
    const absl::Status status = comparison.BindPattern(field, literals.front());
    if (!status.ok()) {
      return AnnotateWithCaret(path, literals.front().offset, status);
    }
    return comparison;
  }
  for (const Literal& literal : literals) {
    ABSL_ASSIGN_OR_RETURN(const Scalar value,
                          ReadLiteral(literal, field, path));
    if (op == Operator::kEqual && !field.AcceptsValue(value.bits)) {
      return AnnotateLiteralError(
          path, literal,
          MakeClosedEnumError(*field.closed_enum, value.as_signed(),
                              absl::StatusCode::kInvalidArgument));
    }
    comparison.constants_.push_back(value);
  }
  // Floats cannot be compared bitwise: 0 equals -0, and NaN equals no value.
  comparison.is_single_equality_ = op == Operator::kEqual &&
                                   literals.size() == 1 &&
                                   field.type != FieldType::TYPE_FLOAT &&
                                   field.type != FieldType::TYPE_DOUBLE;
  return comparison;
}

absl::Status Comparison::BindPattern(const FieldInfo& field,
                                     const Literal& pattern) {
  if (pattern.kind != Literal::Kind::kString) {
    return absl::InvalidArgumentError("a regular expression must be quoted");
  }
  ABSL_ASSIGN_OR_RETURN(RegexPattern compiled,
                        RegexPattern::Compile(pattern.text, field.type));
  if (field.is_string_or_bytes()) {
    pattern_ = std::move(compiled);
    return absl::OkStatus();
  }
  if (field.type != FieldType::TYPE_ENUM) {
    return absl::InvalidArgumentError(
        absl::StrCat("=~ searches strings, bytes and enum names, not ",
                     FieldDescriptor::TypeName(field.type)));
  }
  op_ = Operator::kEqual;
  const google::protobuf::EnumDescriptor& type = *field.descriptor->enum_type();
  for (int i = 0; i < type.value_count(); ++i) {
    const absl::string_view name = type.value(i)->name();
    if (RE2::PartialMatch(name, compiled.SelectRegex(name))) {
      constants_.push_back(MakeSignedScalar(type.value(i)->number()));
    }
  }
  return absl::OkStatus();
}

bool Comparison::MatchesSlow(const Scalar& value) const {
  if (pattern_.has_value()) {
    return pattern_->SelectRegex(value.bytes)
        .Match(value.bytes, 0, value.bytes.size(), RE2::UNANCHORED, nullptr, 0);
  }
  return std::any_of(
      constants_.begin(), constants_.end(), [&](const Scalar& constant) {
        return SatisfiesOperator(CompareScalars(type_, value, constant), op_);
      });
}

Comparable MakeComparable(FieldType type, const Scalar& value) {
  if (GetWireType(type) == WireType::kLength) return std::string(value.bytes);
  if (type == FieldType::TYPE_FLOAT) return value.as_float();
  if (type == FieldType::TYPE_DOUBLE) return value.as_double();
  return IsSigned(type) ? static_cast<ExactNumber>(value.as_signed())
                        : static_cast<ExactNumber>(value.bits);
}

bool AnyPairSatisfies(const std::vector<Comparable>& left, Operator op,
                      std::vector<Comparable>& right) {
  std::erase_if(right, IsNan);
  std::sort(right.begin(), right.end());
  return std::any_of(left.begin(), left.end(), [&](const Comparable& value) {
    if (IsNan(value)) return false;
    const auto [first, last] = std::equal_range(
        right.begin(), right.end(), value,
        [](const auto& a, const auto& b) { return a.index() < b.index(); });
    if (first == last) return false;
    if (op == Operator::kEqual) return std::binary_search(first, last, value);
    return SatisfiesOperator(value <=> *first, op) ||
           SatisfiesOperator(value <=> *(last - 1), op);
  });
}

}  // namespace dynmsg::internal
