// Edits of bytes ("splice") and of text ("text"), with the Builder applier as
// the reference. An input is "VERB\tPATH\tVALUE\n" and then a message.

#include <csignal>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/status.h"
#include "dynmsg/edit/edit.h"
#include "dynmsg/format/format.h"
#include "dynmsg/format/parse.h"
#include "dynmsg/format/print.h"
#include "dynmsg/message/builder.h"
#include "dynmsg/message/message.h"
#include "dynmsg/path/path.h"
#include "dynmsg/source/view.h"
#include "tests/fuzz/sample.h"
#include "tests/fuzz/target.h"

namespace dynmsg::fuzz {
namespace {

constexpr absl::string_view kEdits[] = {
    "set\ti\t0",
    "set\tchild.child.s\tnew",
    "set\tlist[*].o_int\t300",
    "set\tnums\t[5, 6]",
    "set\tkids[2].i\t9",
    "set\trates[\"c\"]\t2",
    "set\told.o_int\t1",
    "set\tnew.inner.inner.raw\tz",
    "set\tany.(Root).list[0].s\tz",
    "set\tdata.(Root).i\t2",
    "set\t..i\t128",
    "add\tnums\t-1",
    "add\told.g\ta: 2",
    "insert\tlist\ti: 3",
    "del\tnums[0]",
    "del\tpick",
    "del\told.es[?@ == ONE]",
    "del\tlist[?i == 2]",
    "del\trates[\"a\"]",
    "del\told.needy.id",
    "del\t#*",
    "merge\t.\tchild { s: 'm' } tags: 't'",
    "sub\t..s\t\\0\\0",
    "keep\tlist.i,old.(ext)",
};

absl::StatusOr<Edit> ParseEdit(absl::string_view line) {
  std::vector<std::string> tokens = absl::StrSplit(line, '\t');
  tokens.resize(3);
  const std::string& verb = tokens[0];
  if (verb == "keep") return Edit::Keep(GetSampleType(), {tokens[1]});
  ABSL_ASSIGN_OR_RETURN(const Path path,
                        Path::Compile(GetSampleType(), tokens[1]));
  const Typed value = {tokens[2]};
  if (verb == "set") return Edit::Set(path, value);
  if (verb == "add") return Edit::Add(path, {value});
  if (verb == "insert") return Edit::Insert(path, 1, {value});
  if (verb == "merge") return Edit::Merge(path, value);
  if (verb == "sub") return Edit::Substitute(path, "[a-k]", tokens[2]);
  return Edit::Delete(path);
}

// Returns the same text for equal messages, however their Any payloads are
// encoded.
std::string FormatCanonicalText(const MessageOrBuilder& message) {
  const std::string bytes =
      RequireValue(message.Serialize({.deterministic = true}));
  std::string text;
  const absl::Status status =
      PrintText(MessageView(GetSampleType(), bytes),
                {.one_line = true, .show_unknown = true, .lossy = true}, text);
  return status.ok() ? text : "unprintable";
}

// A Builder reserializes such bytes, whereas the other appliers preserve them.
bool MayEditInsideBytes(absl::string_view line) {
  return absl::StrContains(line, '(') &&
         (absl::StrContains(line, "data") || absl::StrContains(line, '#'));
}

template <Format kFormat>
void RunEditInput(absl::string_view input) {
  const std::pair<absl::string_view, absl::string_view> parts =
      absl::StrSplit(input, absl::MaxSplits('\n', 1));
  const auto [line, content] = parts;
  const absl::StatusOr<Edit> edit = ParseEdit(line);
  RequireNoEscapeSequence(edit.status());
  if (!edit.ok()) return;

  EditReport report;
  const absl::StatusOr<std::string> edited =
      kFormat == Format::kText ? edit->ApplyToText(content, &report)
                               : edit->Apply(content, &report);
  RequireNoEscapeSequence(edited.status());
  if (edited.ok() && !report.changed) RequireEqual(*edited, content);

  absl::StatusOr<Builder> reference =
      ParseBuilder(GetSampleType(), kFormat, content, {.partial = true});
  if (!reference.ok()) return;
  RequireSameSuccess(edited.status(), edit->Apply(*reference));
  if (!edited.ok()) return;
  const Message result = RequireValue(
      ParseMessage(GetSampleType(), kFormat, *edited, {.partial = true}));
  if (MayEditInsideBytes(line)) return;
  RequireEqual(FormatCanonicalText(result), FormatCanonicalText(*reference));
}

template <auto kMakeContents>
std::vector<std::string> MakeEditSeeds() {
  std::vector<std::string> seeds;
  for (const std::string& content : kMakeContents()) {
    for (const absl::string_view edit : kEdits) {
      RequireOk(ParseEdit(edit).status());
      seeds.push_back(absl::StrCat(edit, "\n", content));
    }
  }
  return seeds;
}

}  // namespace

const FuzzTarget kSpliceTarget = {"splice", RunEditInput<Format::kBinary>,
                                  MakeEditSeeds<MakeSampleMessages>};
const FuzzTarget kTextTarget = {"text", RunEditInput<Format::kText>,
                                MakeEditSeeds<MakeSampleTexts>};

}  // namespace dynmsg::fuzz
