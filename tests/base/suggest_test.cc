#include "dynmsg/base/suggest.h"

#include <string>
#include <vector>

#include "gtest/gtest.h"

namespace dynmsg {
namespace {

TEST(SuggestTest, SuggestsOnlySimilarNames) {
  const std::vector<std::string> names = {"id", "quantity", "quality"};
  EXPECT_EQ(FormatSuggestion("quantty", names), "; did you mean \"quantity\"?");
  EXPECT_EQ(FormatSuggestion("ID", names), "; did you mean \"id\"?");
  EXPECT_EQ(FormatSuggestion("price", names), "");
  EXPECT_EQ(FormatSuggestion("x", names), "");
}

}  // namespace
}  // namespace dynmsg
