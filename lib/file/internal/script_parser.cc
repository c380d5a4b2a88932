#include "dynmsg/file/internal/script_parser.h"

#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/edit/edit.h"
#include "dynmsg/file/edit_script.h"
#include "dynmsg/file/internal/detection.h"
#include "dynmsg/file/internal/script_lexer.h"
#include "dynmsg/io/internal/files/posix.h"
#include "dynmsg/path/internal/parser.h"

namespace dynmsg::internal {
namespace {

struct VerbSyntax {
  EditVerb verb;
  absl::string_view usage;
  size_t operand_count;
  bool last_operand_repeats;
  bool takes_values;
};

// In the order of EditVerb.
constexpr VerbSyntax kVerbSyntaxes[] = {
    {EditVerb::kSet, "PATH VALUE", 2, false, true},
    {EditVerb::kAdd, "PATH VALUE...", 2, true, true},
    {EditVerb::kDelete, "PATH", 1, false, false},
    {EditVerb::kMerge, "PATH VALUE", 2, false, true},
    {EditVerb::kSubstitute, "PATH REGEX REPLACEMENT", 3, false, false},
    {EditVerb::kKeep, "PATH...", 1, true, false},
};

const VerbSyntax& GetVerbSyntax(EditVerb verb) {
  return kVerbSyntaxes[static_cast<size_t>(verb)];
}

// A negative number is an operand.
bool IsOptionWord(absl::string_view word) {
  double number = 0;
  return word.size() > 1 && word[0] == '-' && !absl::ascii_isdigit(word[1]) &&
         !absl::SimpleAtod(word, &number);
}

// Parses the step at which a lexer stands.
class StepParser {
 public:
  explicit StepParser(ScriptLexer& lexer) : lexer_(lexer) {}

  absl::StatusOr<ScriptStep> Parse() && {
    while (lexer_.StartWord()) {
      const ScriptWordKind kind = GetExpectedKind();
      ABSL_ASSIGN_OR_RETURN(std::string word, lexer_.ReadWord(kind));
      if (accepts_options_ && IsOptionWord(word)) {
        ABSL_RETURN_IF_ERROR(ParseOption(word));
      } else {
        ABSL_RETURN_IF_ERROR(lexer_.AnnotateWithWordPosition(
            has_verb_ ? AddOperand(word, kind) : SetVerb(word)));
      }
    }
    if (!has_verb_) return absl::InvalidArgumentError("the step has no verb");
    ABSL_RETURN_IF_ERROR(CheckStep(step_));
    return std::move(step_);
  }

 private:
  ScriptWordKind GetExpectedKind() const {
    if (!has_verb_) return ScriptWordKind::kPlain;
    if (step_.operands.empty() || step_.verb == EditVerb::kKeep) {
      return lexer_.IsAtHyphen() ? ScriptWordKind::kPlain
                                 : ScriptWordKind::kPath;
    }
    const bool is_regex =
        step_.verb == EditVerb::kSubstitute && step_.operands.size() == 1;
    return is_regex ? ScriptWordKind::kRegex : ScriptWordKind::kPlain;
  }

  absl::Status SetVerb(absl::string_view word) {
    for (const VerbSyntax& syntax : kVerbSyntaxes) {
      if (word != GetEditVerbName(syntax.verb)) continue;
      step_.verb = syntax.verb;
      has_verb_ = true;
      return absl::OkStatus();
    }
    return absl::InvalidArgumentError(
        "expected a verb: set, add, del, merge, sub or keep");
  }

  absl::Status AddOperand(const std::string& word, ScriptWordKind kind) {
    if (kind == ScriptWordKind::kPath) {
      ABSL_RETURN_IF_ERROR(step_.verb == EditVerb::kKeep
                               ? SplitPaths(word, kHighestMaxDepth).status()
                               : ParsePath(word, kHighestMaxDepth).status());
    }
    step_.operands.push_back(word);
    return absl::OkStatus();
  }

  absl::Status ParseOption(absl::string_view word) {
    const absl::string_view name = word.substr(0, word.find('='));
    if (word == "--") {
      accepts_options_ = false;
    } else if (word == "--create") {
      step_.options.create = true;
    } else if (word == "--allow-empty") {
      step_.options.allow_empty = true;
    } else if (name == "--at" || name == "--bytes" || name == "--value-file") {
      std::string value;
      if (name != word) {
        value = word.substr(name.size() + 1);
      } else if (lexer_.StartWord()) {
        ABSL_ASSIGN_OR_RETURN(value, lexer_.ReadWord(ScriptWordKind::kPlain));
      }
      return lexer_.AnnotateWithWordPosition(
          AnnotateStatus(name, SetOptionValue(name, value)));
    } else {
      return lexer_.AnnotateWithWordPosition(
          absl::InvalidArgumentError("a step's options are --at, --value-file, "
                                     "--bytes, --create and --allow-empty; "
                                     "if this is a value, put -- before it"));
    }
    return absl::OkStatus();
  }

  absl::Status SetOptionValue(absl::string_view name,
                              const std::string& value) {
    if (value.empty()) return absl::InvalidArgumentError("it needs a value");
    if (!seen_options_.insert(std::string(name)).second) {
      return absl::InvalidArgumentError("it is given twice");
    }
    if (name == "--bytes") {
      ABSL_ASSIGN_OR_RETURN(step_.options.bytes, ParseBytesStyle(value));
    } else if (name == "--at") {
      if (!absl::SimpleAtoi(value, &step_.insert_index.emplace())) {
        return absl::InvalidArgumentError("it takes an integer");
      }
    } else if (value == "-") {
      return absl::InvalidArgumentError(
          "a script cannot read a value from standard input");
    } else {
      ABSL_ASSIGN_OR_RETURN(step_.value_file, ValueFile::Read(value));
    }
    return absl::OkStatus();
  }

  ScriptLexer& lexer_;
  ScriptStep step_;
  bool has_verb_ = false;
  bool accepts_options_ = true;
  std::set<std::string> seen_options_;
};

}  // namespace

absl::StatusOr<std::vector<ScriptStep>> ParseScriptSteps(absl::string_view text,
                                                         absl::string_view name,
                                                         bool shows_line) {
  if (absl::StrContains(text, '\0')) {
    return AnnotateFileError(
        name, absl::InvalidArgumentError(
                  "a script must be UTF-8 text; this is binary or UTF-16"));
  }
  const std::string normalized = absl::StrReplaceAll(
      absl::StripPrefix(text, kUtf8ByteOrderMark), {{"\r\n", "\n"}});
  const auto format_location = [&](uint64_t line) {
    if (!shows_line) return std::string(name);
    return absl::StrCat(name, name.empty() ? "line " : ":", line);
  };
  ScriptLexer lexer(normalized);
  std::vector<ScriptStep> steps;
  while (lexer.StartStep()) {
    const uint64_t line = lexer.line();
    absl::StatusOr<ScriptStep> step = StepParser(lexer).Parse();
    if (!step.ok()) {
      return AttachErrorDetail(
          AnnotateStatus(format_location(
                             GetErrorDetail(step.status()).line.value_or(line)),
                         step.status()),
          {.file = std::string(name), .line = line});
    }
    step->location = format_location(line);
    steps.push_back(*std::move(step));
  }
  return steps;
}

absl::Status CheckStep(const ScriptStep& step) {
  const VerbSyntax& syntax = GetVerbSyntax(step.verb);
  const absl::string_view verb = GetEditVerbName(step.verb);
  if (!syntax.takes_values &&
      (step.value_file || step.options.bytes || step.options.create)) {
    return absl::InvalidArgumentError(absl::StrCat(
        verb, " writes no value, so it takes none of the options for values"));
  }
  if (step.insert_index && step.verb != EditVerb::kAdd) {
    return absl::InvalidArgumentError("only add takes an index to insert at");
  }
  const size_t count = step.operands.size();
  const bool has_right_count =
      step.value_file
          ? count == 1
          : count == syntax.operand_count ||
                (count > syntax.operand_count && syntax.last_operand_repeats);
  if (has_right_count) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      verb, " takes ",
      step.value_file ? "only PATH with a value file" : syntax.usage,
      ", but has ", count, count == 1 ? " operand" : " operands",
      count > syntax.operand_count ? "; quote a value that has spaces" : ""));
}

}  // namespace dynmsg::internal
