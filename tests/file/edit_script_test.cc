// The grammar of edit scripts.

#include "dynmsg/file/edit_script.h"

#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/string_view.h"
#include "dynmsg/format/value_text.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/file/fixture.h"
#include "tests/support/status.h"

namespace dynmsg::test {
namespace {

// "verb|operand|operand;" for each step.
std::string DescribeSteps(const EditScript& script) {
  std::string text;
  for (const ScriptStep& step : script.steps()) {
    absl::StrAppend(&text, GetEditVerbName(step.verb), "|",
                    absl::StrJoin(step.operands, "|"), ";");
  }
  return text;
}

TEST(EditScriptTest, ReadsWords) {
  constexpr std::pair<absl::string_view, absl::string_view> kCases[] = {
      // Version 1 scripts.
      {"set a 1 # c\n\n  del\tb", "set|a|1;del|b;"},
      {R"(set a 'it'\''s')", "set|a|it's;"},
      {R"(set a "\"\\\$\d")", R"(set|a|"\$\d;)"},
      {R"(set a x\ y\#\\\*)", R"(set|a|x y#\*;)"},
      {"add a \\\n  b\\\nc '' d#e", "add|a|bc||d#e;"},
      {"set a 'x\r\ny'", "set|a|x\ny;"},
      {R"(set m["a b"] c)", R"(set|m["a b"]|c;)"},
      {R"(set m['"d"'] c)", R"(set|m["d"]|c;)"},
      {R"(set m[\"k\"] ["v"])", R"(set|m["k"]|[v];)"},
      {R"(del "a[?b > 1]")", "del|a[?b > 1];"},
      {R"(del a[?b\ >\ 1])", "del|a[?b > 1];"},
      {R"(set a[?b' == "c"].d' e)", R"(set|a[?b == "c"].d|e;)"},
      {R"(set m[\"a[b\"] c)", R"(set|m["a[b"]|c;)"},
      {R"(keep a,b m["k"] '#5')", R"(keep|a,b|m["k"]|#5;)"},
      {R"(sub a '\d+' '\1')", R"(sub|a|\d+|\1;)"},
      {R"(sub a \\d+ \\1)", R"(sub|a|\d+|\1;)"},
      {"--create set a -5", "set|a|-5;"},
      {"add a -- --at -x", "add|a|--at|-x;"},
      {"\xEF\xBB\xBF"
       "del a",
       "del|a;"},
      // Line ends.
      {"add a 1\radd a 2\r# c\rdel b\r", "add|a|1;add|a|2;del|b;"},
      {"add a 1\r\r\nadd a \\\r2", "add|a|1;add|a|2;"},
      // A path's brackets.
      {R"(set a[?b > 1 && c == "it's ] \""].d 2)",
       R"(set|a[?b > 1 && c == "it's ] \""].d|2;)"},
      {"del a[?#5 in [1, 2]] # c", "del|a[?#5 in [1, 2]];"},
  };
  for (const auto& [text, expected] : kCases) {
    EXPECT_EQ(DescribeSteps(ParseScript(text)), expected) << text;
  }
}

TEST(EditScriptTest, ReadsOptions) {
  const EditScript script =
      ParseScript("\nadd --at -1 a --bytes=hex 00 --create --allow-empty");
  const ScriptStep& step = script.steps()[0];
  EXPECT_EQ(step.insert_index, -1);
  EXPECT_EQ(step.options.bytes, BytesStyle::kHex);
  EXPECT_TRUE(step.options.create && step.options.allow_empty);
  EXPECT_EQ(step.location, "line 2");
}

TEST(EditScriptTest, RefusesWithALocation) {
  constexpr std::pair<absl::string_view, absl::string_view> kCases[] = {
      {R"(sub a \d+ x)",
       "fix:2: column 7: this word has an ambiguous backslash"},
      {R"(sub a '(x)' \1)",
       "fix:2: column 13: this word has an ambiguous backslash"},
      {R"(sub a x\.y z)", "ambiguous backslash"},
      {R"(set a C:\dir)", "ambiguous backslash"},
      {"set a 'x\ny", "fix:2: column 7: a ' is not closed"},
      {"del a[?b > 1\ndel c", "fix:2: column 5: expected \"]\""},
      {"del a.", "fix:2: column 5: expected a field name"},
      {"get a", "fix:2: column 1: expected a verb"},
      {"set a b c", "fix:2: set takes PATH VALUE, but has 3 operands"},
      {"del #5", "del takes PATH, but has 0 operands"},
      {"del a --create", "takes none of the options for values"},
      {"set a b --at 1", "only add takes an index"},
      {"add a b --at", "--at: it needs a value"},
      {"add a b --at 1 --at 2", "given twice"},
      {"set a --value-file -", "standard input"},
      {"set a -i", "put -- before it"},
  };
  for (const auto& [text, expected] : kCases) {
    const absl::Status status =
        EditScript::Parse(absl::StrCat("del x\n", text), "fix").status();
    EXPECT_THAT(status, Fails(absl::StatusCode::kInvalidArgument, expected))
        << text;
    EXPECT_EQ(GetErrorDetail(status).line, 2) << text;
    EXPECT_EQ(GetErrorDetail(status).file, "fix") << text;
  }
}

}  // namespace
}  // namespace dynmsg::test
