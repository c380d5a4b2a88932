#include "tools/command/options.h"

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/base/suggest.h"
#include "dynmsg/file/edit.h"
#include "dynmsg/format/value_text.h"
#include "tools/command/flags.h"
#include "tools/command/tokenize.h"

namespace dynmsg::command {
namespace {

constexpr int kMaxIndent = 16;
constexpr int kMaxJobs = 1024;

template <typename T>
absl::StatusOr<T> ParseInteger(const std::string& text,
                               T minimum = std::numeric_limits<T>::min(),
                               T maximum = std::numeric_limits<T>::max()) {
  T number = 0;
  if (absl::SimpleAtoi(text, &number) && minimum <= number &&
      number <= maximum) {
    return number;
  }
  return absl::InvalidArgumentError(absl::StrCat(QuoteForError(text),
                                                 " is not an integer from ",
                                                 minimum, " to ", maximum));
}

template <typename T, typename Field>
absl::Status StoreIfOk(const absl::StatusOr<T>& value, Field& field) {
  if (value.ok()) field = *value;
  return value.status();
}

absl::Status CheckChoice(const FlagInfo& info, const std::string& value) {
  if (info.choices.empty()) return absl::OkStatus();
  const std::vector<std::string> choices = absl::StrSplit(info.choices, ' ');
  if (absl::c_linear_search(choices, value)) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      QuoteForError(value), " is not one of ", absl::StrJoin(choices, ", "),
      FormatSuggestion(value, choices)));
}

absl::Status StoreValue(const GivenFlag& given, Options& options) {
  const std::string& value = given.value;
  switch (given.flag) {
    case Flag::kAt:
      return StoreIfOk(ParseInteger<int64_t>(value), options.at);
    case Flag::kBytes:
      return StoreIfOk(ParseBytesStyle(value), options.bytes);
    case Flag::kCompression:
      return StoreIfOk(ParseCompression(value),
                       options.input_encoding.compression);
    case Flag::kUnselected:
      options.unselected =
          value == "keep" ? UnselectedRecords::kKeep : UnselectedRecords::kDrop;
      break;
    case Flag::kDepth:
      return StoreIfOk(ParseInteger<int>(value, 0), options.depth);
    case Flag::kFraming:
      return StoreIfOk(ParseFraming(value), options.input_encoding.framing);
    case Flag::kFrom:
      return StoreIfOk(ParseFormat(value), options.input_encoding.format);
    case Flag::kHead:
      return StoreIfOk(ParseInteger<uint64_t>(value), options.head);
    case Flag::kJobs:
      return StoreIfOk(ParseInteger<int>(value, 0, kMaxJobs), options.jobs);
    case Flag::kMaxDepth:
      return StoreIfOk(ParseInteger<int>(value, 1, kHighestMaxDepth),
                       options.max_depth);
    case Flag::kTo:
      return StoreIfOk(ParseFormat(value), options.output_encoding.format);
    case Flag::kToCompression:
      return StoreIfOk(ParseCompression(value),
                       options.output_encoding.compression);
    case Flag::kToFraming:
      return StoreIfOk(ParseFraming(value), options.output_encoding.framing);
    case Flag::kTop:
      return StoreIfOk(ParseInteger<int>(value, 0), options.top);
    case Flag::kIndent: {
      ABSL_ASSIGN_OR_RETURN(const int width,
                            ParseInteger<int>(value, 0, kMaxIndent));
      options.indent.emplace(width, ' ');
      break;
    }
    case Flag::kTolerance:
      if (absl::SimpleAtod(value, &options.tolerance)) break;
      return absl::InvalidArgumentError(
          absl::StrCat(QuoteForError(value), " is not a number"));
    case Flag::kColor:
      if (value != "auto") options.color = value == "always";
      break;
    case Flag::kExpression:
    case Flag::kScript:
      options.scripts.push_back(given);
      break;
    case Flag::kIgnore:
      options.ignore.push_back(value);
      break;
    case Flag::kImportPath:
      options.import_paths.push_back(value);
      break;
    case Flag::kKey:
      options.keys.push_back(value);
      break;
    case Flag::kSchema:
      options.schemas.push_back(value);
      break;
    case Flag::kOutput:
      options.output = value;
      break;
    case Flag::kType:
      options.type = value;
      break;
    case Flag::kValueFile:
      options.value_file = value;
      break;
    case Flag::kWhere:
      options.where = value;
      break;
    default:
      break;
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status SetFlag(const GivenFlag& given, Options& options) {
  const FlagInfo& info = GetFlagInfo(given.flag);
  const bool is_repeat = options.has(given.flag);
  options.given = options.given | FlagSet{given.flag};
  if (info.value.empty()) return absl::OkStatus();
  const std::string name = FormatLongName(given.flag);
  if (is_repeat && !info.repeats) {
    return absl::InvalidArgumentError(absl::StrCat(name, " is given twice"));
  }
  if (given.value.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat(name, " needs a value that is not empty"));
  }
  ABSL_RETURN_IF_ERROR(AnnotateStatus(name, CheckChoice(info, given.value)));
  return AnnotateStatus(name, StoreValue(given, options));
}

}  // namespace dynmsg::command
