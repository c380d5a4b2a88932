// Path syntax. A path that compiles selects the same from both sources, and
// each concrete path that it prints selects the same value again.

#include <cstddef>
#include <string>

#include "absl/base/no_destructor.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/string_view.h"
#include "dynmsg/message/message.h"
#include "dynmsg/path/path.h"
#include "tests/fuzz/sample.h"
#include "tests/fuzz/target.h"

namespace dynmsg::fuzz {
namespace {

struct SampleInput {
  std::string bytes = absl::StrJoin(MakeSampleMessages(), "");
  Message parsed =
      RequireValue(Message::ParsePartialFrom(GetSampleType(), bytes));
};

void RequirePathSelectsValue(const std::string& concrete,
                             const std::string& value,
                             const SampleInput& sample) {
  const Path path = RequireValue(Path::Compile(GetSampleType(), concrete));
  for (const auto& found : RequireValue(SelectValues(path, sample.bytes))) {
    if (found.second == value) return;
  }
  Require(false, absl::StrCat(concrete, " does not select its value"));
}

// The values of `keys(p)` and similar functions have the paths of what `p`
// selects.
bool IsFunctionCall(absl::string_view text) {
  const size_t delimiter_index = text.find_first_of("(.[");
  return delimiter_index != absl::string_view::npos && delimiter_index > 0 &&
         text[delimiter_index] == '(';
}

void RunPathInput(absl::string_view text) {
  static const absl::NoDestructor<SampleInput> sample;
  Path::ListCompletions(GetSampleType(), text);
  if (const auto filter = Filter::Compile(GetSampleType(), text); filter.ok()) {
    Require(filter->Matches(sample->bytes).value_or(false) ==
                filter->Matches(sample->parsed).value_or(false),
            "the sources disagree on a filter");
  }
  const absl::StatusOr<Path> path = Path::Compile(GetSampleType(), text);
  RequireNoEscapeSequence(path.status());
  if (!path.ok()) return;
  RequireSourcesAgree(*path, sample->bytes, sample->parsed);
  const auto selection = SelectValues(*path, sample->bytes);
  if (!selection.ok() || selection->empty() || IsFunctionCall(text)) return;
  for (const auto& [concrete, value] :
       {selection->front(), selection->back()}) {
    RequirePathSelectsValue(concrete, value, *sample);
  }
}

}  // namespace

const FuzzTarget kPathTarget = {"path", RunPathInput, ListSamplePaths};

}  // namespace dynmsg::fuzz
