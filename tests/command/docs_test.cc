// Runs the ```console blocks of the README and docs/, and compares what they
// print, on standard output and standard error, with what the page shows.
//
// A page is one bash session. A command starts with "$ ", and continues after a
// line that ends in a backslash or a pipe, and through a here-document.

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "gtest/gtest.h"
#include "re2/re2.h"
#include "tests/command/shell.h"
#include "tests/support/files.h"

namespace dynmsg::test {
namespace {

struct ConsoleExample {
  int line = 0;
  std::string command;
  std::string output;
};

std::vector<ConsoleExample> ReadExamples(const std::string& page) {
  const RE2 here_document(R"(<<-?\s*['"]?([A-Z]+))");
  std::vector<ConsoleExample> examples;
  bool in_block = false;
  bool continues = false;
  std::string terminator;
  int number = 0;
  for (absl::string_view line : absl::StrSplit(page, '\n')) {
    ++number;
    if (line.starts_with("```")) {
      in_block = line == "```console";
    } else if (!in_block) {
      continue;
    } else if (!terminator.empty()) {
      absl::StrAppend(&examples.back().command, line, "\n");
      if (line == terminator) terminator.clear();
    } else if (continues || absl::ConsumePrefix(&line, "$ ")) {
      if (!continues) examples.push_back({number, "", ""});
      absl::StrAppend(&examples.back().command, line, "\n");
      continues = line.ends_with('\\') || line.ends_with('|');
      RE2::PartialMatch(line, here_document, &terminator);
    } else if (examples.empty()) {
      ADD_FAILURE() << "line " << number << " is not a command";
    } else {
      absl::StrAppend(&examples.back().output, line, "\n");
    }
  }
  return examples;
}

// A NUL follows each command's output, and $? passes over it.
std::string MakeSessionScript(const std::vector<ConsoleExample>& examples) {
  std::string script = "exec 2>&1; mark() { printf '\\0'; return $1; }\n";
  for (const ConsoleExample& example : examples) {
    absl::StrAppend(
        &script,
        absl::StrReplaceAll(example.command,
                            {{"tools/bazel run //tools:dynmsg --", "dynmsg"}}),
        "mark $?\n");
  }
  return script;
}

std::vector<std::string> ListPages() {
  std::vector<std::string> pages;
  for (const char* directory : {".", "docs"}) {
    for (const auto& entry : std::filesystem::directory_iterator(directory)) {
      const std::filesystem::path& file = entry.path();
      if (file.extension() == ".md") pages.push_back(file.lexically_normal());
    }
  }
  std::sort(pages.begin(), pages.end());
  return pages;
}

using DocsTest = testing::TestWithParam<std::string>;

TEST_P(DocsTest, CommandsPrintWhatThePageShows) {
  const std::vector<ConsoleExample> examples =
      ReadExamples(ReadBytes(GetParam()));
  const std::vector<std::string> outputs =
      absl::StrSplit(Shell().Run(MakeSessionScript(examples)).out, '\0');
  ASSERT_EQ(outputs.size(), examples.size() + 1) << outputs.back();
  for (size_t i = 0; i < examples.size(); ++i) {
    EXPECT_EQ(outputs[i], examples[i].output)
        << GetParam() << ":" << examples[i].line << ": " << examples[i].command;
  }
}

INSTANTIATE_TEST_SUITE_P(Pages, DocsTest, testing::ValuesIn(ListPages()),
                         [](const auto& row) {
                           std::string name = row.param;
                           RE2::GlobalReplace(&name, R"(\W)", "_");
                           return name;
                         });

}  // namespace
}  // namespace dynmsg::test
