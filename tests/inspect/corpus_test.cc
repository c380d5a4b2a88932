// Runs guess, du and check on every file that the corpus's table lists.

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "dynmsg/inspect/check.h"
#include "dynmsg/inspect/guess.h"
#include "dynmsg/inspect/sizes.h"
#include "dynmsg/io/framing.h"
#include "dynmsg/io/input.h"
#include "dynmsg/io/records.h"
#include "dynmsg/load/load.h"
#include "gtest/gtest.h"
#include "tests/support/files.h"
#include "tests/support/status.h"

namespace dynmsg {
namespace {

using test::GetValueOrThrow;

struct CorpusFile {
  std::string path;
  Type type;
  std::string encoding;

  bool is_binary() const { return encoding != "text" && encoding != "json"; }

  std::vector<std::string> ReadMessages() const {
    const Framing framing = absl::StartsWith(encoding, "tfrecord")
                                ? Framing::kTfRecord
                            : encoding == "v1-table"     ? Framing::kTfTable
                            : encoding == "bundle-index" ? Framing::kTfBundle
                                                         : Framing::kNone;
    RecordReader reader(GetValueOrThrow(Input::Open(path)), framing);
    std::vector<std::string> messages;
    while (const StreamRecord* record = reader.Next()) {
      messages.emplace_back(record->payload);
    }
    EXPECT_OK(reader.status());
    return messages;
  }
};

std::vector<CorpusFile> ListCorpusFiles() {
  const std::string directory = test::GetSharedPath("corpus/");
  std::map<std::string, Schema> schemas;
  std::vector<CorpusFile> files;
  const std::string table = test::ReadBytes(directory + "README.md");
  for (const absl::string_view line : absl::StrSplit(table, "\n| ")) {
    const std::vector<std::string> cells = absl::StrSplit(line, " | ");
    if (cells.size() < 5 || !absl::EndsWith(cells[2], ".desc")) continue;
    if (!schemas.contains(cells[2])) {
      schemas.emplace(cells[2],
                      GetValueOrThrow(LoadSchema({directory + cells[2]})));
    }
    files.push_back({directory + cells[0],
                     GetValueOrThrow(schemas.at(cells[2]).FindType(cells[3])),
                     cells[4]});
  }
  EXPECT_GT(files.size(), 40);
  return files;
}

absl::Status FailOnFinding(const CheckFinding& finding) {
  return absl::DataLossError(FormatFinding("", finding));
}

TEST(CorpusTest, GuessRanksTheTrueTypeFirst) {
  for (const CorpusFile& file : ListCorpusFiles()) {
    TypeGuesser guesser(file.type.schema());
    const auto add = file.is_binary()          ? &TypeGuesser::AddBinary
                     : file.encoding == "text" ? &TypeGuesser::AddText
                                               : &TypeGuesser::AddJson;
    for (const std::string& message : file.ReadMessages()) {
      (guesser.*add)(message);
    }
    const std::vector<TypeGuess> guesses = guesser.RankTypes();
    SCOPED_TRACE(file.path + "\n" + FormatGuesses(guesses));
    ASSERT_FALSE(guesses.empty());
    EXPECT_EQ(guesses[0].type.full_name(), file.type.full_name());
    for (const TypeGuess& guess : guesses) {
      if (guess.rank > 1 || guess.type == file.type) continue;
      // A tied type must parse the input without errors or unknown fields.
      ASSERT_TRUE(file.is_binary());
      MessageChecker checker(guess.type);
      for (const std::string& message : file.ReadMessages()) {
        EXPECT_OK(checker.Check(message, &FailOnFinding));
      }
      EXPECT_EQ(checker.totals().unknown_fields, 0) << guess.type.full_name();
    }
  }
}

TEST(CorpusTest, FilesAreValidAndRowSizesSumToInputSize) {
  for (const CorpusFile& file : ListCorpusFiles()) {
    if (!file.is_binary()) continue;
    SCOPED_TRACE(file.path);
    SizeProfile profile(file.type);
    MessageChecker checker(file.type);
    uint64_t size = 0;
    for (const std::string& message : file.ReadMessages()) {
      size += message.size();
      EXPECT_OK(profile.Add(message));
      EXPECT_OK(checker.Check(message, &FailOnFinding));
    }
    for (const SizeOptions options :
         {SizeOptions{}, {.top = 0}, {.depth = 2}}) {
      uint64_t sum = 0;
      for (const SizeRow& row : profile.GetRows(options)) sum += row.own_bytes;
      EXPECT_EQ(sum, size);
    }
  }
}

}  // namespace
}  // namespace dynmsg
