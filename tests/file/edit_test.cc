// The rules of docs/safety.md for edits, through the library.

#include "dynmsg/edit/edit.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "dynmsg/base/status.h"
#include "dynmsg/file/edit.h"
#include "dynmsg/file/edit_script.h"
#include "dynmsg/file/file_ref.h"
#include "dynmsg/file/query.h"
#include "dynmsg/io/input.h"
#include "dynmsg/path/path.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/file/fixture.h"
#include "tests/support/files.h"
#include "tests/support/status.h"

namespace dynmsg::test {
namespace {

using FileEditTest = FileTest;

TEST_F(FileEditTest, EditsCompressedStreamsAndTextInPlace) {
  ASSERT_OK(ConvertFiles({"orders.jsonl"}, order, "a.tfrecord.gz"));
  const EditReport report = GetValueOrThrow(
      EditFilesInPlace(ParseScript("set status OPEN\ndel voucher"),
                       {"a.tfrecord.gz", "order.txtpb"}, order));
  EXPECT_EQ(report.steps[0].matched, 4);
  EXPECT_EQ(report.steps[1].matched, 1);
  EXPECT_EQ(GetValues("status", "a.tfrecord.gz"), "OPEN OPEN OPEN ");
  EXPECT_THAT(ReadBytes("order.txtpb"),
              testing::HasSubstr("# The last one in stock."));
}

TEST_F(FileEditTest, TakesACompiledEdit) {
  const Edit edit = GetValueOrThrow(
      Edit::Set(GetValueOrThrow(Path::Compile(order, "id")), 7));
  EXPECT_OK(EditFilesInPlace(edit, {"orders.jsonl"}, order));
  EXPECT_EQ(GetValues("id", "orders.jsonl"), "7 7 7 ");
}

TEST_F(FileEditTest, UnmatchedStepWritesNoFileButADescriptorGetsTheResult) {
  const EditScript script = ParseScript("del customer\ndel extra");
  EXPECT_THAT(EditFiles(script, {"orders.jsonl"}, order, "public.jsonl"),
              HasReason(ErrorReason::kNoMatch));
  EXPECT_FALSE(std::filesystem::exists("public.jsonl"));

  const int descriptor = open("out.jsonl", O_CREAT | O_WRONLY, 0600);
  EXPECT_THAT(EditFiles(script, {"orders.jsonl"}, order,
                        FileTarget::FromDescriptor(descriptor, "out")),
              HasReason(ErrorReason::kNoMatch));
  close(descriptor);
  EXPECT_EQ(GetValues("has(customer)", "out.jsonl"), "false false false ");
}

TEST_F(FileEditTest, KeepMustMatchInEveryFileUnlessEmptyIsAllowed) {
  const std::string stream = ReadBytes("orders.jsonl");
  const std::vector<std::string> paths = {"orders.jsonl", "order.binpb"};
  const absl::Status status =
      EditFilesInPlace(ParseScript("keep voucher"), paths, order).status();
  EXPECT_THAT(status, HasReason(ErrorReason::kNoMatch));
  EXPECT_EQ(GetErrorDetail(status).file, "order.binpb");
  EXPECT_EQ(ReadBytes("orders.jsonl"), stream);
  EXPECT_OK(EditFilesInPlace(ParseScript("keep voucher --allow-empty"), paths,
                             order));
  EXPECT_EQ(ReadBytes("order.binpb"), "");
}

TEST_F(FileEditTest, ReplacedInputIsValidatedUnlessForced) {
  const EditScript script = ParseScript("set id 7");
  const std::pair<const char*, ErrorReason> cases[] = {
      {"1a02 0801", ErrorReason::kTypeMismatch},
      {"3a01 ff", ErrorReason::kValidationFailed}};
  for (const auto& [hex, reason] : cases) {
    WriteBytes("a.pb", DecodeHex(hex));
    EXPECT_THAT(EditFilesInPlace(script, {"order.binpb", "a.pb"}, order),
                HasReason(reason));
    EXPECT_THAT(EditFiles(script, {"a.pb"}, order, "./a.pb"),
                HasReason(reason));
    EXPECT_EQ(GetValues("id", "order.binpb"), "1042 ");
    EXPECT_OK(EditFiles(script, {"a.pb"}, order, "b.pb"));
    EXPECT_OK(
        EditFilesInPlace(script, {"a.pb"}, order, {.reader = {.force = true}}));
    EXPECT_EQ(ReadBytes("a.pb"), DecodeHex(absl::StrCat("0807", hex)));
  }
}

TEST_F(FileEditTest, DataAppendedDuringTheEditIsNotLost) {
  bool has_appended = false;
  const auto append_once = [&](const Input& /*input*/,
                               uint64_t /*record_count*/) {
    if (!std::exchange(has_appended, true)) {
      std::ofstream("orders.jsonl", std::ios::app) << "{\"id\":9}\n";
    }
  };
  EXPECT_THAT(
      EditFilesInPlace(ParseScript("set id 7"), {"order.binpb", "orders.jsonl"},
                       order, {.reader = {.on_progress = append_once}}),
      HasReason(ErrorReason::kConcurrentModification));
  EXPECT_EQ(GetValues("id", "orders.jsonl"), "1042 1043 1044 9 ");
  EXPECT_EQ(GetValues("id", "order.binpb"), "1042 ");
}

TEST_F(FileEditTest, FileThatIsOpenForWritingIsNotReplaced) {
  const std::ofstream writer("orders.jsonl", std::ios::app);
  EXPECT_THAT(
      EditFilesInPlace(ParseScript("set id 7"), {"orders.jsonl"}, order),
      HasReason(ErrorReason::kConcurrentModification));
}

TEST_F(FileEditTest, CancellationAtAnyCheckReplacesNothing) {
  const std::string stream = ReadBytes("orders.jsonl");
  for (int limit = 0;; ++limit) {
    int call_count = 0;
    const absl::StatusOr<EditReport> report = EditFilesInPlace(
        ParseScript("set id 7"), {"orders.jsonl", "order.binpb"}, order,
        {.reader = {.should_cancel = [&] { return call_count++ >= limit; }}});
    if (report.ok()) {
      EXPECT_GT(limit, 2);
      break;
    }
    ASSERT_THAT(report, HasReason(ErrorReason::kCancelled));
    ASSERT_EQ(ReadBytes("orders.jsonl"), stream);
  }
}

TEST_F(FileEditTest, KeepLeavesNoSupersededValue) {
  WriteBytes("a.pb", "\x1a\x08\x0a\x06SECRET\x1a\x03\x0a\x01x");
  EXPECT_OK(
      EditFilesInPlace(ParseScript("keep customer.name"), {"a.pb"}, order));
  EXPECT_THAT(ReadBytes("a.pb"), testing::Not(testing::HasSubstr("SECRET")));
  EXPECT_EQ(GetValues("customer.name", "a.pb"), "x ");
}

TEST_F(FileEditTest, DeletingTheRootDropsRecords) {
  EXPECT_OK(EditFiles(ParseScript("del ."), {"orders.jsonl"}, order,
                      "a.tfrecord", {.reader = {.filter = "id == 1043"}}));
  EXPECT_EQ(GetValues("id", "a.tfrecord"), "1042 1044 ");
}

TEST_F(FileEditTest, KeepWithAFilterNeedsAChoiceForTheOtherRecords) {
  FileEditOptions options = {.reader = {.filter = "id == 1043"}};
  EXPECT_THAT(EditFilesInPlace(ParseScript("keep id"), {"orders.jsonl"}, order,
                               options),
              HasReason(ErrorReason::kUnselectedPolicyRequired));
  options.unselected = UnselectedRecords::kDrop;
  EXPECT_OK(EditFilesInPlace(ParseScript("keep id"), {"orders.jsonl"}, order,
                             options));
  EXPECT_EQ(ReadBytes("orders.jsonl"), "{\"id\":\"1043\"}\n");
}

TEST_F(FileEditTest, DryRunListsLossesAndWritesNothingElse) {
  WriteBytes("a.pb", DecodeHex("0801 f80105"));
  EXPECT_OK(
      EditFiles(ParseScript("set id 7"), {"a.pb"}, order, "a.json",
                {.writer = {.lossy = true}, .dry_run_target = "changes"}));
  EXPECT_EQ(ReadBytes("changes"), "~ id: 1 -> 7\n- #31: 5\n");
  EXPECT_FALSE(std::filesystem::exists("a.json"));
}

TEST_F(FileEditTest, WarningNamesTheFirstSkippedTargetOfAllThreads) {
  std::string lines;
  for (int id = 1; id <= 30'000; ++id) {
    absl::StrAppend(
        &lines, id < 25'000 ? "{\"voucher\":\"old\"}\n" : "{\"card\":{}}\n");
  }
  FileEditOptions options = {.reader = MakeWarningOptions()};
  options.reader.thread_count = 3;
  const EditReport report = GetValueOrThrow(EditFiles(
      ParseScript("set ..(Order).voucher v"),
      {FileSource::FromBytes(lines, "in")}, order, "out.jsonl", options));
  EXPECT_EQ(report.steps[0].skipped, 5001);
  ASSERT_THAT(warnings,
              testing::ElementsAre(HasReason(ErrorReason::kTargetsSkipped)));
  EXPECT_EQ(GetErrorDetail(warnings[0]).record_index, 24'999);
  EXPECT_EQ(GetErrorDetail(warnings[0]).field_path, "voucher");
}

TEST_F(FileEditTest, CreatesANewMessage) {
  EXPECT_OK(CreateMessageFile(ParseScript("set id 7"), order, "new.txtpb"));
  EXPECT_EQ(ReadBytes("new.txtpb"), "id: 7\n");
}

}  // namespace
}  // namespace dynmsg::test
