#include "dynmsg/path/internal/parser.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/base/suggest.h"
#include "dynmsg/path/internal/diagnostics.h"
#include "dynmsg/path/internal/scanner.h"
#include "dynmsg/path/internal/syntax.h"
#include "dynmsg/wire/internal/record.h"

namespace dynmsg::internal {
namespace {

using Kind = Selector::Kind;

constexpr std::array<std::pair<absl::string_view, Kind>, 5> kFunctions = {{
    {"count", Kind::kCount},
    {"has", Kind::kHas},
    {"keys", Kind::kKeys},
    {"length", Kind::kLength},
    {"which", Kind::kWhich},
}};

struct OperatorToken {
  absl::string_view symbol;
  Operator op;
  bool negated = false;
};

// Each symbol precedes its prefixes, so that the longest match is found first.
constexpr std::array<OperatorToken, 8> kOperators = {{
    {"==", Operator::kEqual},
    {"!=", Operator::kEqual, true},
    {"=~", Operator::kMatches},
    {"!~", Operator::kMatches, true},
    {"<=", Operator::kLessOrEqual},
    {">=", Operator::kGreaterOrEqual},
    {"<", Operator::kLess},
    {">", Operator::kGreater},
}};

Condition NegateCondition(Condition condition) {
  Condition negation{.kind = Condition::Kind::kNot};
  negation.parts.push_back(std::move(condition));
  return negation;
}

class PathParser {
 public:
  PathParser(absl::string_view text, int max_depth)
      : scanner_(text), max_steps_(GetMaxPathSteps(max_depth)) {}

  PathScanner& scanner() { return scanner_; }

  // The limits apply to each path of a list.
  void ResetLimits() { step_count_ = descent_count_ = 0; }

  absl::StatusOr<SelectorList> ParseQuery() {
    const size_t start = scanner_.offset();
    const absl::string_view identifier = scanner_.ConsumeIdentifier();
    if (!identifier.empty() && scanner_.TryConsume("(")) {
      return ParseFunction(identifier, start);
    }
    scanner_.Rewind(start);

    SelectorList query;
    if (scanner_.TryConsume("@")) {
      if (scanner_.PeekIdentifier() == "key") {
        scanner_.ConsumeIdentifier();
        query.push_back({.kind = Kind::kKey, .offset = start});
      }
    } else if (scanner_.TryConsume("$")) {
      if (filter_depth_ > 0) {
        return scanner_.MakeErrorAt(
            start, "in a filter, a path starts at @, not at $");
      }
    } else if (!scanner_.LookingAt("..") && !scanner_.LookingAt("[")) {
      // A dot alone is the value itself.
      if (!scanner_.TryConsume(".") ||
          (LookingAtField() && !LookingAtInOperator())) {
        ABSL_RETURN_IF_ERROR(ParseField(query));
      }
    }
    ABSL_RETURN_IF_ERROR(ParseSteps(query));
    return query;
  }

  absl::StatusOr<Condition> ParseCondition() {
    return ParseNested([&] {
      return ParseOperatorChain(Condition::Kind::kOr, "||", [&] {
        return ParseOperatorChain(Condition::Kind::kAnd, "&&",
                                  [&] { return ParseUnary(); });
      });
    });
  }

 private:
  bool LookingAtField() const {
    return !scanner_.PeekIdentifier().empty() || scanner_.LookingAt("(") ||
           scanner_.LookingAt("#") || scanner_.LookingAt("*");
  }
  // As in `. in [1, 2]`, where `in` is an operator and not a field name.
  bool LookingAtInOperator() const {
    return scanner_.PeekIdentifier() == "in" &&
           scanner_.text()[scanner_.offset() - 1] == ' ';
  }

  absl::Status MakeLimitError(absl::string_view unit, int limit) const {
    return AnnotateWithCaret(
        scanner_.text(), scanner_.offset(),
        absl::ResourceExhaustedError(
            absl::StrCat("the path exceeds the limit of ", limit, " ", unit)));
  }

  template <typename Parse>
  auto ParseNested(Parse parse) -> decltype(parse()) {
    if (++nesting_depth_ > kMaxPathNesting) {
      return MakeLimitError("levels of nesting", kMaxPathNesting);
    }
    auto result = parse();
    --nesting_depth_;
    return result;
  }

  absl::Status AppendSelector(Selector selector, SelectorList& query) {
    if (++step_count_ > max_steps_) return MakeLimitError("steps", max_steps_);
    query.push_back(std::move(selector));
    return absl::OkStatus();
  }

  absl::StatusOr<SelectorList> ParseFunction(absl::string_view name,
                                             size_t offset) {
    Suggester suggester(name);
    for (const auto& [token, kind] : kFunctions) {
      suggester.AddCandidate(token);
      if (token != name) continue;
      ABSL_ASSIGN_OR_RETURN(SelectorList query,
                            ParseNested([&] { return ParseQuery(); }));
      ABSL_RETURN_IF_ERROR(scanner_.ExpectSymbol(")"));
      Selector call{.kind = kind, .offset = offset};
      if (kind == Kind::kCount || kind == Kind::kHas) call.argument.swap(query);
      ABSL_RETURN_IF_ERROR(AppendSelector(std::move(call), query));
      return query;
    }
    return scanner_.MakeErrorAt(
        offset, name == "select"
                    ? "write a filter instead of select, as in a[?b == 1]"
                    : absl::StrCat("there is no function ", QuoteForError(name),
                                   ", only count, has, keys, length and which",
                                   suggester.FormatHint()));
  }

  absl::Status ParseSteps(SelectorList& query) {
    while (true) {
      if (scanner_.TryConsume("..")) {
        if (++descent_count_ > kMaxPathDescents) {
          return MakeLimitError("uses of ..", kMaxPathDescents);
        }
        if (scanner_.LookingAt("#")) {
          return scanner_.MakeUnexpectedTokenError("a name or (type) after ..");
        }
        ABSL_RETURN_IF_ERROR(ParseField(query));
        query.back().descends = true;
      } else if (scanner_.TryConsume(".")) {
        if (scanner_.LookingAt("[")) continue;
        ABSL_RETURN_IF_ERROR(ParseField(query));
      } else if (scanner_.LookingAt("[")) {
        ABSL_ASSIGN_OR_RETURN(Selector selector, ParseBrackets());
        ABSL_RETURN_IF_ERROR(AppendSelector(std::move(selector), query));
      } else {
        return absl::OkStatus();
      }
    }
  }

  absl::Status ParseField(SelectorList& query) {
    Selector selector{.offset = scanner_.offset()};
    if (scanner_.TryConsume("(")) {
      selector.kind = Kind::kQualified;
      if (scanner_.TryConsume(".")) selector.name = ".";
      while (true) {
        if (scanner_.PeekIdentifier().empty()) {
          return scanner_.MakeUnexpectedTokenError(
              "the name of an extension or a type");
        }
        selector.name.append(scanner_.ConsumeIdentifier());
        if (!scanner_.TryConsume(".")) break;
        selector.name.push_back('.');
      }
      ABSL_RETURN_IF_ERROR(scanner_.ExpectSymbol(")"));
    } else if (scanner_.TryConsume("#")) {
      ABSL_RETURN_IF_ERROR(ParseFieldNumber(selector));
    } else {
      selector.name = scanner_.ConsumeIdentifier();
      if (selector.name.empty()) {
        return scanner_.MakeUnexpectedTokenError("a field name");
      }
    }
    return AppendSelector(std::move(selector), query);
  }

  absl::Status ParseFieldNumber(Selector& selector) {
    selector.kind =
        scanner_.TryConsume("*") ? Kind::kAllUnknown : Kind::kNumber;
    if (selector.kind == Kind::kAllUnknown) return absl::OkStatus();
    if (!absl::SimpleAtoi(scanner_.ConsumeDigits(), &selector.number) ||
        selector.number == 0 || selector.number > kMaxFieldNumber) {
      return scanner_.MakeErrorAt(
          selector.offset, absl::StrCat("# requires a field number from 1 to ",
                                        kMaxFieldNumber, ", or *"));
    }
    if (!scanner_.TryConsume(":")) return absl::OkStatus();
    selector.name = scanner_.ConsumeIdentifier();
    return selector.name.empty()
               ? scanner_.MakeUnexpectedTokenError("a type such as string")
               : absl::OkStatus();
  }

  absl::StatusOr<Selector> ParseBrackets() {
    Selector selector{.kind = Kind::kWildcard, .offset = scanner_.offset()};
    scanner_.TryConsume("[");
    if (scanner_.TryConsume("?")) {
      selector.kind = Kind::kFilter;
      ++filter_depth_;
      ABSL_ASSIGN_OR_RETURN(Condition condition, ParseCondition());
      --filter_depth_;
      selector.condition = std::make_unique<Condition>(std::move(condition));
    } else if (!scanner_.TryConsume("*") && !scanner_.LookingAt("]")) {
      ABSL_RETURN_IF_ERROR(ParseSubscriptOrSlice(selector));
    }
    ABSL_RETURN_IF_ERROR(scanner_.ExpectSymbol("]"));
    return selector;
  }

  absl::Status ParseSubscriptOrSlice(Selector& selector) {
    const size_t start = scanner_.offset();
    if (!scanner_.LookingAt(":")) {
      if (!scanner_.LookingAtConstant() && scanner_.PeekIdentifier().empty()) {
        return scanner_.MakeUnexpectedTokenError(
            "an index, a quoted key, * or ?");
      }
      selector.kind = Kind::kSubscript;
      ABSL_ASSIGN_OR_RETURN(selector.subscript, scanner_.ConsumeLiteral());
      if (scanner_.LookingAt("]")) return absl::OkStatus();
      if (selector.subscript.kind == Literal::Kind::kName) {
        return scanner_.MakeErrorAt(
            start,
            "a filter starts with ?, as in a[?b == 1]; a string key is quoted; "
            "and an extension is in parentheses, as in a.(pkg.ext)");
      }
      if (!scanner_.LookingAt(":")) return absl::OkStatus();
      scanner_.Rewind(start);
    }
    selector.kind = Kind::kSlice;
    ABSL_ASSIGN_OR_RETURN(selector.start, ParseBound());
    scanner_.TryConsume(":");
    ABSL_ASSIGN_OR_RETURN(selector.stop, ParseBound());
    if (!scanner_.TryConsume(":")) return absl::OkStatus();
    const size_t stride_offset = scanner_.offset();
    ABSL_ASSIGN_OR_RETURN(const std::optional<int64_t> stride, ParseBound());
    selector.stride = stride.value_or(1);
    return selector.stride > 0
               ? absl::OkStatus()
               : scanner_.MakeErrorAt(stride_offset,
                                      "a slice's step must be positive");
  }

  absl::StatusOr<std::optional<int64_t>> ParseBound() {
    if (scanner_.LookingAt(":") || scanner_.LookingAt("]")) return std::nullopt;
    ABSL_ASSIGN_OR_RETURN(const Literal literal, scanner_.ConsumeLiteral());
    int64_t bound = 0;
    if (literal.kind != Literal::Kind::kNumber ||
        !absl::SimpleAtoi(literal.text, &bound)) {
      return scanner_.MakeErrorAt(literal.offset,
                                  "slice bounds must be integers");
    }
    return bound;
  }

  template <typename ParsePart>
  absl::StatusOr<Condition> ParseOperatorChain(Condition::Kind kind,
                                               absl::string_view symbol,
                                               ParsePart parse_part) {
    Condition joined{.kind = kind};
    const int steps_before = step_count_;
    do {
      step_count_ = steps_before;  // Parts are not on the stack together.
      ABSL_ASSIGN_OR_RETURN(Condition part, parse_part());
      joined.parts.push_back(std::move(part));
    } while (scanner_.TryConsume(symbol));
    if (joined.parts.size() == 1) return std::move(joined.parts.front());
    return joined;
  }

  // `(pkg.ext) == 1` starts with an extension, and `(a == 1)` with a group. A
  // name in parentheses with nothing after it, `(a.b)`, is parsed as a group.
  bool LookingAtGroup() {
    if (!scanner_.LookingAt("(")) return false;
    const size_t start = scanner_.offset();
    scanner_.TryConsume("(");
    while (!scanner_.ConsumeIdentifier().empty() && scanner_.TryConsume(".")) {
    }
    const bool is_step = scanner_.TryConsume(")") && !scanner_.AtEnd() &&
                         !scanner_.LookingAt("]") && !scanner_.LookingAt(")") &&
                         !scanner_.LookingAt("&&") && !scanner_.LookingAt("||");
    scanner_.Rewind(start);
    return !is_step;
  }

  absl::StatusOr<Condition> ParseUnary() {
    if (scanner_.TryConsume("!")) {
      ABSL_ASSIGN_OR_RETURN(Condition inner,
                            ParseNested([&] { return ParseUnary(); }));
      return NegateCondition(std::move(inner));
    }
    if (!LookingAtGroup()) return ParseComparison();
    scanner_.TryConsume("(");
    ABSL_ASSIGN_OR_RETURN(Condition inner, ParseCondition());
    ABSL_RETURN_IF_ERROR(scanner_.ExpectSymbol(")"));
    return inner;
  }

  std::optional<OperatorToken> TryConsumeOperator() {
    if (scanner_.PeekIdentifier() == "in") {
      return OperatorToken{scanner_.ConsumeIdentifier(), Operator::kIn};
    }
    for (const OperatorToken& token : kOperators) {
      if (scanner_.TryConsume(token.symbol)) return token;
    }
    return std::nullopt;
  }

  absl::StatusOr<Condition> ParseComparison() {
    Condition condition;
    ABSL_ASSIGN_OR_RETURN(condition.left, ParseOperand());
    const std::optional<OperatorToken> token = TryConsumeOperator();
    if (!token.has_value()) return condition;
    condition.kind = Condition::Kind::kComparison;
    condition.op = token->op;
    if (token->op == Operator::kIn && scanner_.LookingAt("[")) {
      ABSL_ASSIGN_OR_RETURN(condition.right, ParseList());
    } else {
      ABSL_ASSIGN_OR_RETURN(condition.right, ParseOperand());
    }
    if (token->negated) return NegateCondition(std::move(condition));
    return condition;
  }

  absl::StatusOr<ComparisonOperand> ParseOperand() {
    ComparisonOperand operand;
    operand.offset = scanner_.offset();
    if (scanner_.LookingAtConstant()) {
      ABSL_ASSIGN_OR_RETURN(operand.literals.emplace_back(),
                            scanner_.ConsumeLiteral());
      return operand;
    }
    if (scanner_.LookingAt("[")) {
      return scanner_.MakeErrorAt(operand.offset,
                                  "a list can only follow `in`");
    }
    const absl::string_view identifier = scanner_.PeekIdentifier();
    ABSL_ASSIGN_OR_RETURN(SelectorList query, ParseQuery());
    if (!identifier.empty() && query.size() == 1 &&
        query[0].kind == Kind::kName) {
      operand.literals.push_back(
          {Literal::Kind::kName, std::string(identifier), operand.offset});
    }
    operand.query = std::move(query);
    return operand;
  }

  absl::StatusOr<ComparisonOperand> ParseList() {
    ComparisonOperand operand;
    operand.offset = scanner_.offset();
    operand.is_list = true;
    scanner_.TryConsume("[");
    while (!scanner_.LookingAt("]")) {
      ABSL_ASSIGN_OR_RETURN(operand.literals.emplace_back(),
                            scanner_.ConsumeLiteral());
      if (!scanner_.TryConsume(",")) break;
    }
    ABSL_RETURN_IF_ERROR(scanner_.ExpectSymbol("]"));
    return operand;
  }

  PathScanner scanner_;
  int max_steps_;
  int step_count_ = 0;
  int descent_count_ = 0;
  int nesting_depth_ = 0;
  int filter_depth_ = 0;
};

constexpr absl::string_view kExpectedAfterPath =
    "a dot, a bracket or the path's end";

}  // namespace

absl::StatusOr<SelectorList> ParsePath(absl::string_view text, int max_depth) {
  PathParser parser(text, max_depth);
  if (parser.scanner().AtEnd()) {
    return AttachErrorDetail(
        absl::InvalidArgumentError(
            "the path is empty; a dot alone is the whole message"),
        {.column = 1});
  }
  ABSL_ASSIGN_OR_RETURN(SelectorList query, parser.ParseQuery());
  if (!parser.scanner().AtEnd()) {
    return parser.scanner().MakeUnexpectedTokenError(kExpectedAfterPath);
  }
  return query;
}

absl::StatusOr<SelectorList> ParseFilter(absl::string_view text,
                                         int max_depth) {
  PathParser parser(text, max_depth);
  ABSL_ASSIGN_OR_RETURN(Condition condition, parser.ParseCondition());
  if (!parser.scanner().AtEnd()) {
    return parser.scanner().MakeUnexpectedTokenError(
        "an operator or the condition's end");
  }
  SelectorList query;
  query.push_back(
      {.kind = Kind::kFilter,
       .condition = std::make_unique<Condition>(std::move(condition))});
  return query;
}

absl::StatusOr<std::vector<absl::string_view>> SplitPaths(
    absl::string_view text, int max_depth) {
  PathParser parser(text, max_depth);
  PathScanner& scanner = parser.scanner();
  std::vector<absl::string_view> paths;
  do {
    const size_t start = scanner.offset();
    parser.ResetLimits();
    ABSL_RETURN_IF_ERROR(parser.ParseQuery().status());
    paths.push_back(text.substr(start, scanner.offset() - start));
  } while (scanner.TryConsume(","));
  if (!scanner.AtEnd()) {
    return scanner.MakeUnexpectedTokenError(kExpectedAfterPath);
  }
  return paths;
}

}  // namespace dynmsg::internal
