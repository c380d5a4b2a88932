// Every flag, defined once for parsing, help, completion and the manual page.

#ifndef DYNMSG_TOOLS_COMMAND_FLAGS_H_
#define DYNMSG_TOOLS_COMMAND_FLAGS_H_

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"

namespace dynmsg::command {

// In the order of the help.
enum class Flag : uint8_t {
  kExpression,
  kScript,
  kNew,
  kAt,
  kValueFile,
  kCreate,
  kPartial,
  kAllowEmpty,
  kPaths,
  kNull,
  kBytes,
  kKey,
  kIgnore,
  kTolerance,
  kFull,
  kDepth,
  kTop,

  kSchema,
  kImportPath,
  kType,
  kForce,
  kMaxDepth,

  kFrom,
  kFraming,
  kCompression,
  kWhere,
  kUnselected,
  kHead,
  kJobs,

  kOutput,
  kInPlace,
  kDryRun,
  kTo,
  kToFraming,
  kToCompression,
  kLossy,
  kColor,

  kIndent,
  kProtoNames,
  kInt64Numbers,
  kEnumNumbers,
  kDefaults,

  kHelp,
  kVersion,
};
inline constexpr size_t kFlagCount = static_cast<size_t>(Flag::kVersion) + 1;

class FlagSet {
 public:
  constexpr FlagSet() = default;
  constexpr FlagSet(std::initializer_list<Flag> flags) {
    for (const Flag flag : flags) bits_ |= GetFlagBit(flag);
  }

  constexpr bool contains(Flag flag) const {
    return (bits_ & GetFlagBit(flag)) != 0;
  }

  constexpr bool intersects(FlagSet other) const {
    return (bits_ & other.bits_) != 0;
  }

  friend constexpr FlagSet operator|(FlagSet a, FlagSet b) {
    a.bits_ |= b.bits_;
    return a;
  }

 private:
  static constexpr uint64_t GetFlagBit(Flag flag) {
    return uint64_t{1} << static_cast<int>(flag);
  }

  uint64_t bits_ = 0;
};

inline constexpr FlagSet kSchemaFlags = {Flag::kSchema, Flag::kImportPath};
// For verbs that read messages of a type.
inline constexpr FlagSet kInputFlags =
    kSchemaFlags | FlagSet{Flag::kType,  Flag::kForce,   Flag::kMaxDepth,
                           Flag::kFrom,  Flag::kFraming, Flag::kCompression,
                           Flag::kWhere, Flag::kLossy};
// For verbs that print a report.
inline constexpr FlagSet kReportFlags = {Flag::kOutput, Flag::kColor};
inline constexpr FlagSet kJsonFlags = {Flag::kIndent, Flag::kProtoNames,
                                       Flag::kInt64Numbers, Flag::kEnumNumbers,
                                       Flag::kDefaults};
// For verbs that write messages.
inline constexpr FlagSet kOutputFlags =
    kReportFlags | kJsonFlags |
    FlagSet{Flag::kTo, Flag::kToFraming, Flag::kToCompression, Flag::kJobs};
inline constexpr FlagSet kEditFlags =
    kInputFlags | kOutputFlags |
    FlagSet{Flag::kInPlace, Flag::kDryRun, Flag::kPartial, Flag::kAllowEmpty,
            Flag::kUnselected};
// For edits that take a value.
inline constexpr FlagSet kValueFlags = {Flag::kValueFile, Flag::kBytes,
                                        Flag::kCreate};

// What a word on the command line is, which decides how it is completed.
enum class WordKind : uint8_t {
  kOther,
  kFile,
  kType,
  kName,
  kPath,
  kVerb,
  kShell
};

struct FlagInfo {
  Flag flag;
  absl::string_view section;
  char letter;  // Or 0.
  absl::string_view name;
  absl::string_view value;  // Its name in the help; empty for a switch.
  absl::string_view help;
  WordKind kind = WordKind::kOther;
  absl::string_view choices = {};  // Separated by spaces.
  bool repeats = false;
};

absl::Span<const FlagInfo> GetAllFlags();
const FlagInfo& GetFlagInfo(Flag flag);

// The flag named "--name" or "-n", or null.
const FlagInfo* FindFlag(absl::string_view word);

// "--schema".
std::string FormatLongName(Flag flag);

}  // namespace dynmsg::command

#endif  // DYNMSG_TOOLS_COMMAND_FLAGS_H_
