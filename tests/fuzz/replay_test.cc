// Runs each fuzz target on its seeds and on its saved regression inputs.

#include <filesystem>
#include <string>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "tests/fuzz/target.h"
#include "tests/support/files.h"

namespace dynmsg::fuzz {
namespace {

using ReplayTest = testing::TestWithParam<FuzzTarget>;

TEST_P(ReplayTest, ReplaysSeeds) {
  const std::vector<std::string> seeds = GetParam().make_seeds();
  ASSERT_FALSE(seeds.empty());
  for (const std::string& seed : seeds) {
    EXPECT_NO_THROW(GetParam().run(seed)) << absl::CEscape(seed.substr(0, 80));
  }
}

INSTANTIATE_TEST_SUITE_P(Fuzz, ReplayTest, testing::ValuesIn(ListFuzzTargets()),
                         [](const auto& row) {
                           return std::string(row.param.name);
                         });

// A finding's file is named TARGET-WHAT.
TEST(FuzzRegressionTest, ReplaysSavedInputs) {
  const std::vector<FuzzTarget> targets = ListFuzzTargets();
  for (const auto& file :
       std::filesystem::directory_iterator("tests/fuzz/findings")) {
    const std::string name = file.path().filename();
    const auto target = absl::c_find_if(targets, [&](const FuzzTarget& target) {
      return name.starts_with(absl::StrCat(target.name, "-"));
    });
    ASSERT_NE(target, targets.end()) << name;
    EXPECT_NO_THROW(target->run(test::ReadBytes(file.path()))) << name;
  }
}

}  // namespace
}  // namespace dynmsg::fuzz
