#include "dynmsg/inspect/guess.h"

#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/inspect/samples.h"
#include "tests/support/files.h"

namespace dynmsg {
namespace {

using test::GetInspectType;
using test::SerializeDoc;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

std::vector<TypeGuess> RankMessages(void (TypeGuesser::*add)(absl::string_view),
                                    const std::vector<std::string>& messages) {
  TypeGuesser guesser(GetInspectType().schema());
  for (const std::string& message : messages) (guesser.*add)(message);
  return guesser.RankTypes();
}

std::vector<std::string> GetTopRankedNames(
    const std::vector<TypeGuess>& guesses) {
  std::vector<std::string> names;
  for (const TypeGuess& guess : guesses) {
    if (guess.rank == 1) names.emplace_back(guess.type.full_name());
  }
  return names;
}

std::vector<std::string> GuessTypesFromHex(absl::string_view hex) {
  return GetTopRankedNames(
      RankMessages(&TypeGuesser::AddBinary, {test::DecodeHex(hex)}));
}

TEST(GuessTest, FormatsMatchCounts) {
  const std::string bytes =
      SerializeDoc("id: 1 rows { name: 'a' price: 2 color: RED }");
  const std::vector<TypeGuess> guesses =
      RankMessages(&TypeGuesser::AddBinary, {bytes});
  EXPECT_EQ(FormatGuesses(guesses, {.top = 1}),
            "1  100%  t.Doc  5 fields in 2 levels\n");
  EXPECT_EQ(FormatTypeSuggestion(guesses), "it looks like t.Doc");
}

TEST(GuessTest, GivesEqualRankToIndistinguishableTypes) {
  const std::vector<TypeGuess> guesses =
      RankMessages(&TypeGuesser::AddBinary, {"\x08\x01"});
  EXPECT_THAT(GetTopRankedNames(guesses),
              testing::IsSupersetOf({"t.Doc", "t.Flags"}));
  EXPECT_THAT(FormatGuesses(guesses), HasSubstr("1= 100%  t.Flags"));
  EXPECT_THAT(FormatTypeSuggestion(guesses), testing::EndsWith("other types"));
  EXPECT_THAT(RankMessages(&TypeGuesser::AddBinary, {""}), IsEmpty());
}

TEST(GuessTest, ScoresFieldValues) {
  EXPECT_THAT(GuessTypesFromHex("0802"), Not(Contains("t.Flags")));
  EXPECT_THAT(GuessTypesFromHex("0801 0801"), Not(Contains("t.Flags")));
  EXPECT_THAT(GuessTypesFromHex("0801 1001"), Contains("t.Strict"));
  EXPECT_THAT(GuessTypesFromHex("1001"), Not(Contains("t.Strict")));
  EXPECT_THAT(GuessTypesFromHex("0a0161"), Contains("t.Row"));
  EXPECT_THAT(GuessTypesFromHex("0a01ff"), Not(Contains("t.Row")));
  EXPECT_THAT(GuessTypesFromHex("2801"), Contains("t.Row"));
  EXPECT_THAT(GuessTypesFromHex("2807"), Not(Contains("t.Row")));
}

TEST(GuessTest, DistinguishesAnyFromStringAndBytesFields) {
  const std::string any = test::WrapInField(1, "type.googleapis.com/t.Flags") +
                          test::WrapInField(2, "\x08\x01");
  EXPECT_THAT(GetTopRankedNames(RankMessages(&TypeGuesser::AddBinary, {any})),
              ElementsAre("google.protobuf.Any"));
}

TEST(GuessTest, CombinesMessagesAndReadsTruncatedInput) {
  EXPECT_THAT(GetTopRankedNames(RankMessages(
                  &TypeGuesser::AddBinary,
                  {SerializeDoc("id: 1"), SerializeDoc("weights: 1"),
                   SerializeDoc("number: 4")})),
              ElementsAre("t.Doc"));
  std::string truncated =
      SerializeDoc("docs { rows { price: 1 } tags: 'partial text' }");
  truncated.resize(truncated.size() - 5);
  EXPECT_THAT(
      GetTopRankedNames(RankMessages(&TypeGuesser::AddBinary, {truncated})),
      ElementsAre("t.Doc"));
}

TEST(GuessTest, ScoresTextAndJsonByFieldNames) {
  const std::vector<TypeGuess> text = RankMessages(&TypeGuesser::AddText, {R"(
      # A comment { with: "noise"
      title: "a" "b" nums: [-1, 2] rows < color: RED >
      extra { [type.googleapis.com/t.Row] { size: 1 } })"});
  const std::vector<TypeGuess> json = RankMessages(&TypeGuesser::AddJson, {R"({
      "byName": {"k": {"price": -1e-5, "color": "RED"}}, "child": null,
      "extra": {"@type": "x/t.Row", "size": 1}})"});
  for (const std::vector<TypeGuess>& guesses : {text, json}) {
    ASSERT_THAT(GetTopRankedNames(guesses), ElementsAre("t.Doc"));
    EXPECT_EQ(guesses[0].score, 1);
  }
  EXPECT_THAT(RankMessages(&TypeGuesser::AddJson, {std::string(100000, '[')}),
              IsEmpty());
}

}  // namespace
}  // namespace dynmsg
