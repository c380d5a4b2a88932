#include "tools/command/complete.h"

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <iterator>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "absl/types/span.h"
#include "dynmsg/file/reader.h"
#include "dynmsg/file/type_resolver.h"
#include "dynmsg/path/path.h"
#include "dynmsg/schema/schema.h"
#include "tools/command/flags.h"
#include "tools/command/library_options.h"
#include "tools/command/options.h"
#include "tools/command/shell_words.h"
#include "tools/command/tokenize.h"
#include "tools/command/verb.h"

namespace dynmsg::command {
namespace {

// Marks the cursor while the line is split and parsed.
constexpr char kCursor = '\1';

// What is known about the word at the cursor.
struct CursorContext {
  Options options;  // From the rest of the line; `files` has all operands.
  std::string flag_prefix;   // "--type=" in "--type=Ord".
  std::string value_prefix;  // "Ord".
  char quote = 0;            // That is open at the cursor.
  WordKind kind = WordKind::kOther;
  bool follows_path = false;  // As a new value does.
  std::vector<std::string> choices;
};

// Expands a leading ~/, $NAME or ${NAME}, as far as the environment has it.
std::string ExpandLeadingVariable(const std::string& word) {
  const size_t slash = std::min(word.find('/'), word.size());
  absl::string_view name = absl::string_view(word).substr(0, slash);
  if (word.starts_with("~/")) {
    name = "HOME";
  } else if (!absl::ConsumePrefix(&name, "$")) {
    return word;
  }
  name = absl::StripSuffix(absl::StripPrefix(name, "{"), "}");
  const char* const value = std::getenv(std::string(name).c_str());
  return value == nullptr ? word : value + word.substr(slash);
}

WordKind GetOperandKind(const CursorContext& context, size_t index) {
  const Verb& verb = *context.options.verb;
  const OperandSyntax& operands = verb.operands;
  if (index == 0 && operands.count > 0) {
    const bool is_path =
        operands.kind == WordKind::kName && context.options.has(Flag::kType);
    return is_path ? WordKind::kPath : operands.kind;
  }
  const size_t count =
      operands.count - (context.options.has(Flag::kValueFile) ? 1 : 0);
  return index >= count && verb.files != InputCount::kNone ? WordKind::kFile
                                                           : WordKind::kOther;
}

void ReadFlags(const Tokens& tokens, CursorContext& context) {
  for (const GivenFlag& given : tokens.flags) {
    if (!absl::StrContains(given.value, kCursor)) {
      SetFlag({given.flag, ExpandLeadingVariable(given.value)}, context.options)
          .IgnoreError();
      continue;
    }
    const FlagInfo& info = GetFlagInfo(given.flag);
    context.kind = info.kind;
    context.choices = absl::StrSplit(info.choices, ' ', absl::SkipEmpty());
  }
}

void ReadOperands(const Tokens& tokens, CursorContext& context) {
  for (size_t i = 0; i < tokens.operands.size(); ++i) {
    const std::string& word = tokens.operands[i];
    if (!absl::StrContains(word, kCursor)) {
      if (i == 0) context.options.verb = FindVerb(word).value_or(nullptr);
      if (i > 0) context.options.files.push_back(ExpandLeadingVariable(word));
    } else if (i == 0) {
      context.kind = WordKind::kVerb;
    } else if (context.options.verb != nullptr) {
      context.kind = GetOperandKind(context, i - 1);
      context.follows_path =
          i == 2 && context.kind == WordKind::kOther &&
          (context.options.verb == &kSet || context.options.verb == &kAdd);
    }
  }
}

std::vector<std::string> ListFlagNames(const Verb* verb) {
  std::vector<std::string> names;
  for (const FlagInfo& info : GetAllFlags()) {
    if (verb == nullptr || verb->flags.contains(info.flag) ||
        info.flag == Flag::kHelp) {
      names.push_back(FormatLongName(info.flag));
    }
  }
  return names;
}

CursorContext AnalyzeCursorContext(const CompletionRequest& request) {
  CursorContext context;
  const ShellWords typed =
      SplitShellWords(std::string(request.before) + kCursor);
  std::vector<std::string> words = typed.words;
  context.quote = typed.open_quote;
  context.value_prefix = words.back().substr(0, words.back().size() - 1);
  const size_t equals = context.value_prefix.find('=');
  if (context.value_prefix.starts_with("--") && equals != std::string::npos) {
    context.flag_prefix = context.value_prefix.substr(0, equals + 1);
    context.value_prefix.erase(0, equals + 1);
  }
  const bool is_flag =
      context.flag_prefix.empty() && context.value_prefix.starts_with('-');
  if (is_flag) words.pop_back();

  // The rest of the line, without the rest of the word.
  const absl::string_view closing_quote(&context.quote, 1);
  const bool reopens =
      context.quote != 0 && absl::StrContains(request.after, closing_quote);
  const std::vector<std::string> rest =
      SplitShellWords(
          absl::StrCat("_", reopens ? closing_quote : "", request.after))
          .words;
  words.insert(words.end(), rest.begin() + 1, rest.end());
  words.emplace_back();  // For a last flag that lacks its value.

  const Tokens tokens =
      Tokenize(absl::MakeSpan(words).subspan(1)).value_or(Tokens());
  ReadFlags(tokens, context);
  ReadOperands(tokens, context);
  if (is_flag) context.choices = ListFlagNames(context.options.verb);
  return context;
}

// Full names; or, if none starts that way, their dotted suffixes.
std::vector<std::string> ListTypeNameCandidates(const CursorContext& context) {
  const absl::StatusOr<Schema> schema =
      MakeTypeResolver(context.options).GetSchema();
  if (!schema.ok()) return {};
  std::vector<std::string> names = schema->ListTypeNames();
  if (context.kind == WordKind::kName) {
    for (const NameKind kind : {NameKind::kEnum, NameKind::kService}) {
      absl::c_copy(schema->Names(kind), std::back_inserter(names));
    }
  }
  const auto has_prefix = [&](const std::string& name) {
    return name.starts_with(context.value_prefix);
  };
  if (absl::c_any_of(names, has_prefix)) return names;
  std::vector<std::string> suffixes;
  for (const std::string& name : names) {
    const size_t dot = name.rfind("." + context.value_prefix);
    if (dot != std::string::npos) suffixes.push_back(name.substr(dot + 1));
  }
  return suffixes;
}

// From -t, or from the header of a file on the line.
std::optional<Type> FindCommandLineType(const Options& options) {
  const TypeResolver types = MakeTypeResolver(options);
  if (options.has(Flag::kType)) {
    const absl::StatusOr<Type> type = types.FindType(options.type);
    if (type.ok()) return *type;
  }
  for (const std::string& path : options.files) {
    if (!FileSource(path).IsRegularFile()) continue;
    const absl::StatusOr<MessageReader> reader =
        MessageReader::Open(path, types, {.encoding = options.input_encoding});
    if (reader.ok()) return reader->type();
  }
  return std::nullopt;
}

// What the path on the line can be set to, if those values have names.
std::vector<std::string> ListEnumValueNames(const Options& options) {
  std::vector<std::string> names;
  const std::optional<Type> type = FindCommandLineType(options);
  if (!type) return names;
  const absl::StatusOr<Path> path = Path::Compile(*type, options.files.front());
  if (!path.ok()) return names;
  for (const ResultType& result_type : path->GetResultTypes()) {
    const auto* field = result_type.field;
    if (field != nullptr && field->is_map()) {
      field = field->message_type()->map_value();
    }
    const auto* values = field == nullptr ? nullptr : field->enum_type();
    for (int i = 0; values != nullptr && i < values->value_count(); ++i) {
      names.emplace_back(values->value(i)->name());
    }
  }
  return names;
}

std::vector<std::string> ListCandidates(const CursorContext& context) {
  std::vector<std::string> words = context.choices;
  if (context.kind == WordKind::kVerb) {
    for (const Verb* verb : GetAllVerbs()) words.emplace_back(verb->name);
  } else if (context.kind == WordKind::kShell) {
    words = absl::StrSplit(kCompletion.operands.usage, '|');
  } else if (context.kind == WordKind::kType ||
             context.kind == WordKind::kName) {
    words = ListTypeNameCandidates(context);
  } else if (context.kind == WordKind::kPath) {
    const std::optional<Type> type = FindCommandLineType(context.options);
    if (type) words = Path::ListCompletions(*type, context.value_prefix);
  } else if (context.follows_path) {
    words = ListEnumValueNames(context.options);
  }
  return words;
}

// Names come from an untrusted schema. Only those that a valid schema can have
// are offered, and these need no quoting inside quotes.
bool IsSafeToInsert(absl::string_view text) {
  return absl::c_all_of(text, [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("_-.()[]*#:@", c);
  });
}

std::string QuoteForBash(absl::string_view text) {
  std::string quoted;
  for (const char c : text) {
    if (absl::StrContains("()[]*#", c)) quoted += '\\';
    quoted += c;
  }
  return quoted;
}

}  // namespace

std::string CompleteCommandLine(const CompletionRequest& request) {
  const CursorContext context = AnalyzeCursorContext(request);
  std::set<std::string> lines;
  for (const std::string& word : ListCandidates(context)) {
    if (!word.starts_with(context.value_prefix)) continue;
    const std::string rest = word.substr(context.value_prefix.size());
    if (!IsSafeToInsert(rest)) continue;
    lines.insert(request.shell == "bash"
                     ? absl::StrCat(request.replaced, context.quote != 0
                                                          ? rest
                                                          : QuoteForBash(rest))
                     : context.flag_prefix + word);
  }
  std::string response = context.kind == WordKind::kFile   ? "files\n"
                         : context.kind == WordKind::kPath ? "paths\n"
                                                           : "words\n";
  for (const std::string& line : lines) absl::StrAppend(&response, line, "\n");
  return response;
}

}  // namespace dynmsg::command
