#include "tools/command/flags.h"

#include <cstddef>
#include <iterator>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "absl/types/span.h"

namespace dynmsg::command {
namespace {

constexpr absl::string_view kVerbSection = "Options";
constexpr absl::string_view kSchema = "Schema";
constexpr absl::string_view kInput = "Input";
constexpr absl::string_view kOutput = "Output";
constexpr absl::string_view kJsonSection = "JSON output";
constexpr absl::string_view kGeneralSection = "General";

constexpr absl::string_view kFormats = "binary text json";
constexpr absl::string_view kCompressions = "none gzip zlib zstd";
constexpr bool kRepeats = true;

constexpr FlagInfo kFlags[] = {
    {Flag::kExpression, kVerbSection, 'e', "expression", "LINE",
     "An edit, such as 'set id 7'.", WordKind::kOther, "", kRepeats},
    {Flag::kScript, kVerbSection, 'f', "script", "FILE",
     "A file of edits, one on each line.", WordKind::kFile, "", kRepeats},
    {Flag::kNew, kVerbSection, 'n', "new", "", "Start from an empty message."},
    {Flag::kAt, kVerbSection, 0, "at", "N",
     "Insert before index N; a negative one counts from the end."},
    {Flag::kValueFile, kVerbSection, 0, "value-file", "FILE",
     "Read the value from a file, instead of VALUE.", WordKind::kFile},
    {Flag::kCreate, kVerbSection, 0, "create", "",
     "Create absent parents and map entries, and switch oneofs, also after a "
     "wildcard, slice, filter or \"..\"."},
    {Flag::kPartial, kVerbSection, 0, "partial", "",
     "Allow a result that lacks required fields."},
    {Flag::kAllowEmpty, kVerbSection, 0, "allow-empty", "",
     "Succeed when an edit matches nothing."},
    {Flag::kPaths, kVerbSection, 0, "paths", "",
     "Print PATH = VALUE, with the path of each value."},
    {Flag::kNull, kVerbSection, '0', "null", "",
     "End each value with NUL, not a newline."},
    {Flag::kBytes, kVerbSection, 0, "bytes", "STYLE",
     "How bytes values are written.", WordKind::kOther,
     "escaped raw hex base64"},
    {Flag::kKey, kVerbSection, 0, "key", "FIELD",
     "Match list elements by this field, not by position.", WordKind::kPath, "",
     kRepeats},
    {Flag::kIgnore, kVerbSection, 0, "ignore", "PATH",
     "Leave this path out of the comparison.", WordKind::kPath, "", kRepeats},
    {Flag::kTolerance, kVerbSection, 0, "tolerance", "X",
     "Floats that differ by at most X are equal."},
    {Flag::kFull, kVerbSection, 0, "full", "", "Show long values whole."},
    {Flag::kDepth, kVerbSection, 0, "depth", "N", "Show N levels of fields."},
    {Flag::kTop, kVerbSection, 0, "top", "N",
     "Show the first N lines; 0 shows all."},

    {Flag::kSchema, kSchema, 'd', "schema", "PATH",
     "A descriptor set, .proto file or directory. The default is "
     "$DYNMSG_SCHEMA.",
     WordKind::kFile, "", kRepeats},
    {Flag::kImportPath, kSchema, 'I', "import-path", "DIR",
     "Where imports of .proto files are found.", WordKind::kFile, "", kRepeats},
    {Flag::kType, kSchema, 't', "type", "NAME",
     "The message type: its full name or a unique suffix.", WordKind::kType},
    {Flag::kForce, kSchema, 0, "force", "",
     "Skip the checks of the input's type and its validation before it is "
     "replaced, and let \"..\" pass over an Any of unknown type."},
    {Flag::kMaxDepth, kSchema, 0, "max-depth", "N",
     "Allow N levels of nesting, not 100."},

    {Flag::kFrom, kInput, 0, "from", "FORMAT",
     "The input's format, if its extension or content should not decide.",
     WordKind::kOther, kFormats},
    {Flag::kFraming, kInput, 0, "framing", "NAME",
     "How the input holds its records.", WordKind::kOther,
     "none delimited tfrecord grpc be32 jsonl tf-table tf-bundle "
     "tf-object-graph"},
    {Flag::kCompression, kInput, 0, "compression", "NAME",
     "The input's compression, if its extension or magic number should not "
     "decide.",
     WordKind::kOther, kCompressions},
    {Flag::kWhere, kInput, 0, "where", "EXPR",
     "Only the records that pass this filter, such as 'id > 7'.",
     WordKind::kPath},
    {Flag::kUnselected, kInput, 0, "unselected", "ACTION",
     "What an edit does with the records that --where rejects. The default is "
     "to keep them, but the verb keep has no default.",
     WordKind::kOther, "keep drop"},
    {Flag::kHead, kInput, 0, "head", "N", "Stop after N records."},
    {Flag::kJobs, kInput, 'j', "jobs", "N",
     "Threads for record streams. The default is one for each core."},

    {Flag::kOutput, kOutput, 'o', "output", "FILE",
     "Write this file, atomically, not standard output.", WordKind::kFile},
    {Flag::kInPlace, kOutput, 'i', "in-place", "",
     "Replace each input file, atomically."},
    {Flag::kDryRun, kOutput, 0, "dry-run", "",
     "Print what would change, and write nothing."},
    {Flag::kTo, kOutput, 0, "to", "FORMAT", "The output's format.",
     WordKind::kOther, kFormats},
    {Flag::kToFraming, kOutput, 0, "to-framing", "NAME",
     "How the output holds its records.", WordKind::kOther,
     "none delimited tfrecord grpc be32 jsonl"},
    {Flag::kToCompression, kOutput, 0, "to-compression", "NAME",
     "The output's compression.", WordKind::kOther, kCompressions},
    {Flag::kLossy, kOutput, 0, "lossy", "",
     "Drop what the output cannot represent, such as unknown fields in JSON."},
    {Flag::kColor, kOutput, 0, "color", "WHEN",
     "Use color; auto is on a terminal without $NO_COLOR.", WordKind::kOther,
     "auto always never"},

    {Flag::kIndent, kJsonSection, 0, "indent", "N",
     "Spaces for each level; 0 writes one line."},
    {Flag::kProtoNames, kJsonSection, 0, "proto-names", "",
     "Name fields as the .proto file does, not in camelCase."},
    {Flag::kInt64Numbers, kJsonSection, 0, "int64-numbers", "",
     "Write 64-bit integers as numbers, not strings."},
    {Flag::kEnumNumbers, kJsonSection, 0, "enum-numbers", "",
     "Write enums as numbers, not names."},
    {Flag::kDefaults, kJsonSection, 0, "defaults", "",
     "Also write zeros, empty lists and empty maps."},

    {Flag::kHelp, kGeneralSection, 'h', "help", "", "Show help."},
    {Flag::kVersion, kGeneralSection, 0, "version", "", "Show the version."},
};

constexpr bool AreFlagsInEnumOrder() {
  for (size_t i = 0; i < std::size(kFlags); ++i) {
    if (static_cast<size_t>(kFlags[i].flag) != i) return false;
  }
  return std::size(kFlags) == kFlagCount;
}
static_assert(AreFlagsInEnumOrder());

}  // namespace

absl::Span<const FlagInfo> GetAllFlags() { return kFlags; }

const FlagInfo& GetFlagInfo(Flag flag) {
  return kFlags[static_cast<size_t>(flag)];
}

const FlagInfo* FindFlag(absl::string_view word) {
  const bool is_long = absl::ConsumePrefix(&word, "--");
  const bool is_short = !is_long && word.size() == 2 && word[0] == '-';
  for (const FlagInfo& info : kFlags) {
    if (is_long ? info.name == word
                : is_short && info.letter != 0 && info.letter == word[1]) {
      return &info;
    }
  }
  return nullptr;
}

std::string FormatLongName(Flag flag) {
  return absl::StrCat("--", GetFlagInfo(flag).name);
}

}  // namespace dynmsg::command
