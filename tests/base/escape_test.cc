#include "dynmsg/base/escape.h"

#include "gtest/gtest.h"

namespace dynmsg {
namespace {

TEST(EscapeTest, EscapeControlCharactersKeepsLineEndsTabsAndQuotes) {
  EXPECT_EQ(EscapeControlCharacters("\"é\\\"\t\n\r\n"), "\"é\\\"\t\n\r\n");
  EXPECT_EQ(EscapeControlCharacters("\x1b[0m\r\x7f"), R"(\033[0m\r\177)");
  EXPECT_EQ(EscapeControlCharacters("\xc2\x9b \x9b \xff\x9b"),
            R"(\302\233 \233 \377\233)");
}

TEST(EscapeTest, EscapesAndTruncatesTextInErrors) {
  EXPECT_EQ(QuoteForError("a\"\n\x1b[0m"), R"("a\"\n\033[0m")");
  EXPECT_EQ(EscapeForError("é\xff\xc2\x9b\xe2\x82"),
            R"(é\377\302\233\342\202)");
  EXPECT_EQ(EscapeForError("ééé", 3), "éé...");
  EXPECT_EQ(internal::EscapeLibraryError("\"a\"\n"), "\"a\"\\n");
}

}  // namespace
}  // namespace dynmsg
