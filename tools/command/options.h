// A command line, checked and typed.

#ifndef DYNMSG_TOOLS_COMMAND_OPTIONS_H_
#define DYNMSG_TOOLS_COMMAND_OPTIONS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/file/edit.h"
#include "dynmsg/format/value_text.h"
#include "tools/command/flags.h"
#include "tools/command/tokenize.h"

namespace dynmsg::command {

struct Verb;

// The file name that means standard input or output.
inline constexpr absl::string_view kStandardStream = "-";

struct Options {
  bool has(Flag flag) const { return given.contains(flag); }

  const Verb* verb = nullptr;
  std::vector<std::string> operands;
  std::vector<std::string> files;  // At least one, if the verb reads any.
  // Whether a repeating operand was delimited by its count, not by "--" or -i.
  bool has_implicit_inputs = false;
  FlagSet given;

  std::vector<std::string> schemas;
  std::vector<std::string> import_paths;
  std::string type;
  int max_depth = kDefaultMaxDepth;

  EncodingOptions input_encoding;
  std::string where;
  std::optional<UnselectedRecords> unselected;
  std::optional<uint64_t> head;
  int jobs = 0;

  std::string output{kStandardStream};
  EncodingOptions output_encoding;
  std::optional<bool> color;
  std::optional<std::string> indent;  // One level of it.
  std::optional<BytesStyle> bytes;

  std::vector<GivenFlag> scripts;  // Each -e and -f, in order.
  std::optional<int64_t> at;
  std::string value_file;

  std::vector<std::string> keys;
  std::vector<std::string> ignore;
  double tolerance = 0;
  int depth = 0;
  std::optional<int> top;
};

// Checks a flag's value and stores it.
absl::Status SetFlag(const GivenFlag& given, Options& options);

}  // namespace dynmsg::command

#endif  // DYNMSG_TOOLS_COMMAND_OPTIONS_H_
