#include "tools/command/help.h"

#include <cstddef>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "tools/command/flags.h"
#include "tools/command/verb.h"

namespace dynmsg::command {
namespace {

struct HelpRow {
  absl::string_view term;
  absl::string_view text;
};

constexpr absl::string_view kPurpose =
    "Read and edit any protobuf data, given its schema at run time.";
constexpr absl::string_view kUsage =
    "dynmsg VERB [-d SCHEMA]... [-t TYPE] ARGS [FILE...]";
constexpr absl::string_view kConventions =
    "SCHEMA is a descriptor set, a .proto file or a directory of them. Options "
    "may appear anywhere. No file, or -, is standard input. Input may "
    "be binary, text or JSON, compressed or not, one message or a stream of "
    "records. Edits go to standard output, to -o FILE, or in place with -i.";

constexpr HelpRow kPathSteps[] = {
    {"a.b", "A field; \".\" alone is the whole message."},
    {"a[0] a[-1] a[1:3] a[*]", "Elements of a list."},
    {"m[\"key\"] m[*]", "Values of a map."},
    {"a[?b > 5 && c =~ \"x\"]", "The elements that pass a filter."},
    {"..name ..(pkg.Type)", "Every such field or message, at any depth."},
    {"a.(pkg.Type)", "An Any's payload, or an extension."},
    {"a.#5 a.#2:string a.#*", "Fields by number; all unknown fields."},
    {"count(p) keys(p)", "Functions; also length, has and which."},
};

constexpr HelpRow kExitStatuses[] = {
    {"0", "Success."},
    {"1", "Nothing matched, or the inputs differ."},
    {"2", "An error."},
};

constexpr HelpRow kEnvironment[] = {
    {"DYNMSG_SCHEMA", "Schemas to use without -d, separated by colons."},
    {"NO_COLOR", "Turns color off."},
};

constexpr absl::string_view kOverviewExamples =
    "dynmsg guess -d shop.proto order.binpb\n"
    "dynmsg get -d shop.proto -t Order 'items[*].sku' order.binpb\n"
    "dynmsg set -d shop.proto -t Order status SHIPPED -i order.binpb";

constexpr size_t kWidth = 80;
constexpr size_t kTextColumn = 28;

std::vector<absl::string_view> SplitLines(absl::string_view text) {
  return absl::StrSplit(text, '\n', absl::SkipEmpty());
}

// "-d, --schema PATH".
std::string FormatFlagUsage(const FlagInfo& info) {
  return absl::StrCat(
      info.letter != 0 ? std::string{'-', info.letter, ',', ' '} : "",
      FormatLongName(info.flag), info.value.empty() ? "" : " ", info.value);
}

std::string FormatFlagHelp(const FlagInfo& info) {
  std::string text(info.help);
  if (!info.choices.empty()) {
    absl::StrAppend(&text, " One of ",
                    absl::StrReplaceAll(info.choices, {{" ", ", "}}), ".");
  }
  return info.repeats ? text + " May be repeated." : text;
}

// Appends `text` to `line`, wrapping to the column where it starts.
void AppendWrapped(std::string line, absl::string_view text, std::string& out) {
  const size_t margin = line.size();
  for (const absl::string_view word : absl::StrSplit(text, ' ')) {
    if (line.size() > margin && line.size() + 1 + word.size() > kWidth) {
      absl::StrAppend(&out, line, "\n");
      line.assign(margin, ' ');
    }
    absl::StrAppend(&line, line.size() > margin ? " " : "", word);
  }
  absl::StrAppend(&out, line, "\n");
}

void AppendRow(const HelpRow& row, size_t column, std::string& out) {
  std::string line = absl::StrCat("  ", row.term, "  ");
  if (line.size() < column) line.resize(column, ' ');
  AppendWrapped(line, row.text, out);
}

void AppendTable(absl::string_view title, absl::Span<const HelpRow> rows,
                 size_t column, std::string& out) {
  absl::StrAppend(&out, "\n", title, ":\n");
  for (const HelpRow& row : rows) AppendRow(row, column, out);
}

void AppendExamples(absl::string_view examples, std::string& out) {
  absl::StrAppend(&out, "\nExamples:\n  ",
                  absl::StrJoin(SplitLines(examples), "\n  "), "\n");
}

// Text for roff, which keeps hyphens and quotes as they are typed.
std::string EscapeForRoff(absl::string_view text) {
  return absl::StrCat("\\&",
                      absl::StrReplaceAll(text, {{"\\", "\\e"},
                                                 {"-", "\\-"},
                                                 {"'", "\\(aq"},
                                                 {"\"", "\\(dq"},
                                                 {"^", "\\(ha"},
                                                 {"~", "\\(ti"}}),
                      "\n");
}

std::string FormatRoffRow(const HelpRow& row) {
  return absl::StrCat(".TP\n.B ", EscapeForRoff(row.term),
                      EscapeForRoff(row.text));
}

std::string FormatRoffTable(absl::string_view title,
                            absl::Span<const HelpRow> rows) {
  std::string out = absl::StrCat(".SH ", title, "\n");
  for (const HelpRow& row : rows) out += FormatRoffRow(row);
  return out;
}

std::string FormatRoffVerb(const Verb& verb) {
  std::string out = absl::StrCat(".SS ", EscapeForRoff(FormatUsageLine(verb)),
                                 EscapeForRoff(verb.summary));
  for (const absl::string_view paragraph : SplitLines(verb.details)) {
    absl::StrAppend(&out, ".PP\n", EscapeForRoff(paragraph));
  }
  std::vector<std::string> flags;
  for (const FlagInfo& info : GetAllFlags()) {
    if (verb.flags.contains(info.flag)) {
      flags.push_back(FormatLongName(info.flag));
    }
  }
  if (!flags.empty()) {
    absl::StrAppend(&out, ".PP\nOptions:\n",
                    EscapeForRoff(absl::StrJoin(flags, ", ") + "."));
  }
  for (const absl::string_view example : SplitLines(verb.examples)) {
    absl::StrAppend(&out, ".IP\n", EscapeForRoff(example));
  }
  return out;
}

}  // namespace

std::string FormatUsageLine(const Verb& verb) {
  std::string line = absl::StrCat("dynmsg ", verb.name);
  if (verb.flags.contains(Flag::kSchema)) line += " [-d SCHEMA]...";
  if (verb.flags.contains(Flag::kType)) line += " [-t TYPE]";
  if (verb.flags.contains(Flag::kScript)) line += " [-e LINE]... [-f FILE]...";
  if (verb.operands.count > 0) absl::StrAppend(&line, " ", verb.operands.usage);
  if (verb.files == InputCount::kTwo) line += " A B";
  if (verb.files == InputCount::kAny) line += " [FILE...]";
  return line;
}

std::string FormatOverview() {
  std::string out = absl::StrCat(kPurpose, "\n\nUsage: ", kUsage, "\n\n");
  AppendWrapped("", kConventions, out);
  std::vector<HelpRow> verbs;
  for (const Verb* verb : GetAllVerbs()) {
    verbs.push_back({verb->name, verb->summary});
  }
  AppendTable("Verbs", verbs, 14, out);
  AppendTable("Paths", kPathSteps, kTextColumn, out);
  AppendExamples(kOverviewExamples, out);
  AppendTable("Exit status", kExitStatuses, 0, out);
  return out +
         "\ndynmsg VERB --help shows a verb's options; --version, the "
         "version.\n";
}

std::string FormatVerbHelp(const Verb& verb) {
  std::string out =
      absl::StrCat(verb.summary, "\n\nUsage: ", FormatUsageLine(verb), "\n");
  for (const absl::string_view paragraph : SplitLines(verb.details)) {
    AppendWrapped("", paragraph, out += '\n');
  }
  AppendExamples(verb.examples, out);
  if (verb.operands.kind == WordKind::kPath) {
    AppendTable("Paths", kPathSteps, kTextColumn, out);
  }
  absl::string_view section;
  for (const FlagInfo& info : GetAllFlags()) {
    if (!verb.flags.contains(info.flag)) continue;
    if (info.section != section) {
      absl::StrAppend(&out, "\n", info.section, ":\n");
    }
    section = info.section;
    AppendRow({(info.letter != 0 ? "" : "    ") + FormatFlagUsage(info),
               FormatFlagHelp(info)},
              kTextColumn + 1, out);
  }
  AppendTable("Exit status", kExitStatuses, 0, out);
  return out;
}

std::string FormatManualPage() {
  std::string out = absl::StrCat(
      ".TH DYNMSG 1 \"\" \"", kVersion, "\" \"User Commands\"\n.nh\n.ad l\n",
      ".SH NAME\ndynmsg \\- ", EscapeForRoff(kPurpose), ".SH SYNOPSIS\n",
      EscapeForRoff(kUsage), ".SH DESCRIPTION\n", EscapeForRoff(kConventions),
      ".SH VERBS\n");
  for (const Verb* verb : GetAllVerbs()) out += FormatRoffVerb(*verb);
  absl::string_view section;
  for (const FlagInfo& info : GetAllFlags()) {
    if (info.section != section) {
      absl::StrAppend(
          &out, section.empty() ? ".SH " : ".SS ",
          section.empty() ? absl::AsciiStrToUpper(info.section) : info.section,
          "\n");
    }
    section = info.section;
    out += FormatRoffRow({FormatFlagUsage(info), FormatFlagHelp(info)});
  }
  return absl::StrCat(out, FormatRoffTable("PATHS", kPathSteps),
                      FormatRoffTable("ENVIRONMENT", kEnvironment),
                      FormatRoffTable("EXIT STATUS", kExitStatuses));
}

}  // namespace dynmsg::command
