# Turns the C++ examples of one Markdown page into a test, in the namespace
# `name`. Compiler errors point at the page's own lines.
#
#   ```cpp          Statements, in a function that returns absl::Status. Each
#                   block sees the variables of those before it, and may declare
#                   them anew. #include lines are moved to the top. A block with
#                   "int main()" is a whole program instead, and must return 0.
#   ```text output  What the blocks since the last such one print on std::cout.

function format_line_directive() { return "#line " (NR + 1) " \"" FILENAME "\"\n" }

/^```cpp$/ { fence = "cpp"; code = format_line_directive(); next }
/^```text output$/ { fence = "output"; code = ""; start = NR; next }

fence == "cpp" && /^```$/ {
  if (sub(/int main\(\)/, "int Main" NR "()", code)) {
    programs = programs code
    body = body "EXPECT_EQ(Main" NR "(), 0);\n"
  } else {
    body = body "{\nusing namespace dynmsg;\n" code
    closers = closers "}"
  }
  fence = ""
}
fence == "output" && /^```$/ {
  body = body "#line " start " \"" FILENAME "\"\n"
  body = body "EXPECT_EQ(dynmsg::test::TakeOutput(), R\"page(" code ")page\");\n"
  fence = ""
}

fence == "cpp" && /^#include/ { includes = includes $0 "\n"; $0 = "" }
fence != "" { code = code $0 "\n" }

END {
  print "#include \"tests/docs/page.h\"\n" includes "namespace " name " {\n" programs
  print "absl::Status RunExamples() {\n" body closers "\nreturn absl::OkStatus();\n}"
  print "TEST(PageTest, " name ") { dynmsg::test::CheckExamples(RunExamples); }\n}"
}
