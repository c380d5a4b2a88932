// The syntax tree of a path, before it is bound to a type.

#ifndef DYNMSG_PATH_INTERNAL_SYNTAX_H_
#define DYNMSG_PATH_INTERNAL_SYNTAX_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace dynmsg::internal {

// Every `offset` is a position in the path's text, for the caret of an error.
struct Literal {
  enum class Kind { kNumber, kString, kName };

  Kind kind = Kind::kNumber;
  std::string text;  // A string's escapes are resolved.
  size_t offset = 0;
};

struct Condition;
struct Selector;

// The selectors of a path. An empty list selects the input value.
using SelectorList = std::vector<Selector>;

struct Selector {
  enum class Kind {
    kName,        // name
    kQualified,   // (name)
    kNumber,      // #number, or #number:name
    kAllUnknown,  // #*
    kSubscript,   // [subscript]
    kSlice,       // [start:stop:stride]
    kWildcard,    // [*]
    kFilter,      // [?condition]
    kKey,         // @key
    // These follow the steps of their argument.
    kKeys,
    kLength,
    kWhich,
    // These hold their argument.
    kCount,
    kHas,
  };

  // Whether a selector of `kind` yields a computed value, not one of the
  // message.
  static bool IsComputed(Kind kind) {
    return kind == Kind::kKey || kind == Kind::kKeys || kind == Kind::kLength ||
           kind == Kind::kWhich || kind == Kind::kCount || kind == Kind::kHas;
  }

  Kind kind = Kind::kName;
  size_t offset = 0;
  bool descends = false;  // After `..`.
  std::string name = {};
  uint32_t number = 0;
  Literal subscript = {};
  std::optional<int64_t> start = {};
  std::optional<int64_t> stop = {};
  int64_t stride = 1;
  std::unique_ptr<Condition> condition = {};
  SelectorList argument = {};
};

// One operand of a comparison. A bare identifier such as MAX has both a query
// and a literal, since only the message type determines which it is.
struct ComparisonOperand {
  size_t offset = 0;
  std::optional<SelectorList> query;
  std::vector<Literal> literals;  // One, unless `is_list`.
  bool is_list = false;
};

// != and !~ are the negations of == and =~.
enum class Operator {
  kEqual,
  kLess,
  kLessOrEqual,
  kGreater,
  kGreaterOrEqual,
  kMatches,
  kIn,
};

struct Condition {
  enum class Kind { kOr, kAnd, kNot, kComparison, kBareOperand };

  Kind kind = Kind::kBareOperand;
  std::vector<Condition> parts = {};  // For kOr, kAnd and kNot.
  Operator op = Operator::kEqual;
  ComparisonOperand left = {};
  ComparisonOperand right = {};
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_PATH_INTERNAL_SYNTAX_H_
