#include <cstdint>
#include <random>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/inspect/check.h"
#include "dynmsg/inspect/diff.h"
#include "dynmsg/inspect/guess.h"
#include "dynmsg/inspect/raw.h"
#include "dynmsg/inspect/sizes.h"
#include "dynmsg/source/internal/validate.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/inspect/samples.h"
#include "tests/support/status.h"

namespace dynmsg {
namespace {

using test::GetInspectType;
using test::GetValueOrThrow;
using test::SerializeDoc;

TEST(MalformedInputTest, InvariantsHoldUnderRandomMutation) {
  const Type type = GetInspectType();
  const Differ differ = GetValueOrThrow(Differ::Create(type));
  const std::string original = SerializeDoc(R"(
      id: 7 title: "title" nums: [1, 300] weights: 1.5 strict { must: 1 }
      rows { name: "a" attrs { key: "k" value: 1 } } rows { size: 2 }
      by_name { key: "k" value { color: RED } } docs { child { tags: "t" } }
      extra { [type.googleapis.com/t.Doc] { rows { name: "b" } } })");
  std::mt19937 random(2);  // NOLINT(bugprone-random-generator-seed)
  for (int i = 0; i < 1000; ++i) {
    std::string bytes = original;
    for (int j = 0; j <= i % 3; ++j) {
      bytes[random() % bytes.size()] = static_cast<char>(random());
    }
    if (i % 5 == 0) bytes.resize(random() % bytes.size());

    const absl::Status validation_status =
        internal::ValidateWire(type.layout(), bytes);
    if (!validation_status.ok()) {
      const absl::string_view message = validation_status.message();
      std::string report;
      EXPECT_OK(
          MessageChecker(type).Check(bytes, [&](const CheckFinding& finding) {
            report += FormatFinding("", finding);
            return absl::OkStatus();
          }));
      EXPECT_THAT(report, testing::StartsWith(
                              message.substr(0, message.find_first_of(",:"))));
    }
    SizeProfile profile(type);
    profile.Add(bytes).IgnoreError();
    uint64_t total_bytes = 0;
    for (const SizeRow& row : profile.GetRows({.top = 5})) {
      total_bytes += row.own_bytes;
    }
    EXPECT_EQ(total_bytes, bytes.size());

    int open_count = 0;
    const absl::Status raw_status =
        VisitRawFields(bytes, {}, [&](const RawField& field) {
          if (field.kind == RawField::Kind::kEnd) --open_count;
          EXPECT_EQ(field.depth, open_count);
          if (field.kind == RawField::Kind::kMessage ||
              field.kind == RawField::Kind::kGroup) {
            ++open_count;
          }
          return absl::OkStatus();
        });
    EXPECT_EQ(open_count, 0);
    EXPECT_TRUE(raw_status.ok() || !validation_status.ok()) << raw_status;

    const auto ignore = [](const Difference&) { return absl::OkStatus(); };
    const auto forward =
        differ.Compare({type, original}, {type, bytes}, ignore);
    const auto reverse =
        differ.Compare({type, bytes}, {type, original}, ignore);
    EXPECT_EQ(forward.value_or(true), reverse.value_or(true));

    TypeGuesser guesser(type.schema());
    guesser.AddBinary(bytes);
    for (const TypeGuess& guess : guesser.RankTypes()) {
      EXPECT_LE(guess.score, 1);
    }
  }
}

}  // namespace
}  // namespace dynmsg
