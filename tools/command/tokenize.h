// Separates the words of a command line into flags and operands.

#ifndef DYNMSG_TOOLS_COMMAND_TOKENIZE_H_
#define DYNMSG_TOOLS_COMMAND_TOKENIZE_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "tools/command/flags.h"

namespace dynmsg::command {

struct GivenFlag {
  Flag flag;
  std::string value;
};

struct Tokens {
  std::vector<GivenFlag> flags;       // In their order.
  std::vector<std::string> operands;  // With the verb; "-0" is one of them.
  // How many operands precede the first "--", and each -i.
  std::optional<size_t> separator_index;
  std::vector<size_t> in_place_indexes;
  std::vector<std::string> unknown_flags;
};

// A negative number is an operand. Short flags may be joined, as in `-in`, and
// a value may be attached, as in `-dshop.proto` and `--type=Order`.
absl::StatusOr<Tokens> Tokenize(absl::Span<const std::string> words);

}  // namespace dynmsg::command

#endif  // DYNMSG_TOOLS_COMMAND_TOKENIZE_H_
