#include "dynmsg/io/output.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <csignal>
#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/base/status.h"
#include "dynmsg/io/framing.h"
#include "dynmsg/io/input.h"
#include "dynmsg/io/internal/files/posix.h"
#include "dynmsg/io/internal/files/signal_registry.h"
#include "dynmsg/io/signals.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/io/streams.h"
#include "tests/support/files.h"
#include "tests/support/status.h"

namespace dynmsg::test {
namespace {

namespace fs = std::filesystem;
using absl::StatusCode;
using ::testing::UnorderedElementsAre;

absl::Status WriteOutputFile(const std::string& path, absl::string_view bytes,
                             Compression compression = Compression::kNone) {
  ABSL_ASSIGN_OR_RETURN(Output output, Output::ToFile(path, compression));
  ABSL_RETURN_IF_ERROR(output.Write(bytes));
  return output.Finish();
}

class OutputTest : public testing::Test {
 protected:
  OutputTest() { WriteBytes(path, "old"); }

  std::vector<std::string> ListFileNames() const {
    std::vector<std::string> names;
    for (const auto& entry : fs::directory_iterator(directory)) {
      names.push_back(entry.path().filename());
    }
    return names;
  }

  void ExpectDirectoryUnchanged() const {
    EXPECT_EQ(ReadBytes(path), "old");
    EXPECT_THAT(ListFileNames(), UnorderedElementsAre("file"));
  }

  const std::string directory = MakeTempDir();
  const std::string path = directory + "/file";
};

TEST_F(OutputTest, PreservesChunkOrderWithEveryCompression) {
  for (const Compression compression :
       {Compression::kNone, Compression::kGzip, Compression::kZlib,
        Compression::kZstd}) {
    Output output = GetValueOrThrow(Output::ToFile(path, compression));
    std::string expected;
    for (const size_t size : {0, 3, 30'000, 30'001, 30'002, 300'000, 5}) {
      const std::string chunk = MakeRandomBytes(size, size);
      const Sink sink = output;
      ASSERT_OK(sink(chunk));
      expected += chunk;
    }
    ASSERT_OK(output.Finish());
    EXPECT_THAT(output.Write("x"),
                Fails(StatusCode::kFailedPrecondition, "finished"));
    Input input =
        GetValueOrThrow(Input::Open(path, {.detect_by_content = true}));
    EXPECT_EQ(input.compression(), compression);
    EXPECT_TRUE(GetValueOrThrow(input.ReadAll()) == expected);
    EXPECT_THAT(ListFileNames(), UnorderedElementsAre("file"));
  }
}

TEST_F(OutputTest, ChangesNothingUntilFinished) {
  {
    Output output = GetValueOrThrow(Output::ToFile(path));
    ASSERT_OK(output.Write(std::string(100'000, 'n')));
    ASSERT_OK(output.Flush());
    EXPECT_EQ(ReadBytes(path), "old");
  }
  ExpectDirectoryUnchanged();
}

TEST_F(OutputTest, CanReplaceItsOwnInput) {
  Input input = GetValueOrThrow(Input::Open(path));
  const absl::string_view old = GetValueOrThrow(input.ReadAll());
  ASSERT_OK(WriteOutputFile(path, absl::StrCat(old, "er")));
  EXPECT_EQ(old, "old");
  EXPECT_OK(input.CheckNotTruncated());
  EXPECT_EQ(ReadBytes(path), "older");
}

TEST_F(OutputTest, KeepsPermissionsAndOwner) {
  // Only root can change the owner, and not inside a user namespace.
  const uid_t owner = chown(path.c_str(), 1234, -1) == 0 ? 1234 : geteuid();
  ASSERT_EQ(chmod(path.c_str(), 0751), 0);
  ASSERT_OK(WriteOutputFile(path, "new"));
  struct stat file = {};
  ASSERT_EQ(stat(path.c_str(), &file), 0);
  EXPECT_EQ(file.st_mode & ALLPERMS, 0751);
  EXPECT_EQ(file.st_uid, owner);

  const mode_t old_mask = umask(027);
  EXPECT_OK(WriteOutputFile(path + "2", "new"));
  umask(old_mask);
  EXPECT_EQ(fs::status(path + "2").permissions(), fs::perms{0640});
}

TEST_F(OutputTest, KeepsExtendedAttributes) {
  if (setxattr(path.c_str(), "user.note", "v", 1, 0) != 0) {
    GTEST_SKIP() << "The file system has no extended attributes.";
  }
  ASSERT_OK(WriteOutputFile(path, "new"));
  EXPECT_EQ(getxattr(path.c_str(), "user.note", nullptr, 0), 1);
}

TEST_F(OutputTest, FollowsLinks) {
  fs::create_symlink("file", directory + "/near");
  fs::create_symlink(directory + "/near", directory + "/far");
  fs::create_symlink("absent", directory + "/dangling");
  fs::create_symlink("loop", directory + "/loop");
  ASSERT_OK(WriteOutputFile(directory + "/far", "new"));
  ASSERT_OK(WriteOutputFile(directory + "/dangling", "made"));
  EXPECT_EQ(ReadBytes(path), "new");
  EXPECT_EQ(ReadBytes(directory + "/absent"), "made");
  EXPECT_TRUE(fs::is_symlink(directory + "/far"));
  EXPECT_THAT(WriteOutputFile(directory + "/loop", "").message(),
              testing::HasSubstr("symbolic links"));
}

TEST_F(OutputTest, WritesFifosAndOwnDescriptorsDirectly) {
  const std::string fifo = directory + "/fifo";
  ASSERT_EQ(mkfifo(fifo.c_str(), 0600), 0);
  const internal::OwnedFd reader =
      internal::OpenFd(fifo, O_RDONLY | O_NONBLOCK);
  ASSERT_OK(WriteOutputFile(fifo, "abc"));
  Input input = GetValueOrThrow(Input::FromDescriptor(reader.get(), "fifo"));
  EXPECT_EQ(GetValueOrThrow(input.ReadAll()), "abc");

  const internal::OwnedFd log = internal::OpenFd(path, O_WRONLY | O_APPEND);
  ASSERT_OK(WriteOutputFile(absl::StrCat("/dev/fd/", log.get()), "er"));
  EXPECT_EQ(ReadBytes(path), "older");
}

TEST_F(OutputTest, ErrorsIncludeFileNameAndCause) {
  EXPECT_THAT(WriteOutputFile(directory + "/no/file", ""),
              Fails(StatusCode::kNotFound, "/no/file: cannot create"));
  EXPECT_THAT(WriteOutputFile(directory, ""),
              Fails(StatusCode::kFailedPrecondition, "Is a directory"));
  const absl::Status full = WriteOutputFile("/dev/full", "x");
  EXPECT_THAT(full, Fails(StatusCode::kResourceExhausted, "No space left"));
  EXPECT_NE(GetErrorReason(full), ErrorReason::kClosedPipe);
}

TEST_F(OutputTest, ReportsClosedPipe) {
  std::signal(SIGPIPE, SIG_IGN);
  Pipe pipe;
  pipe.read_end = internal::OwnedFd();
  Output output = Output::ToDescriptor(pipe.write_end.get(), "out");
  ASSERT_OK(output.Write("x"));
  EXPECT_EQ(GetErrorReason(AnnotateStatus("location", output.Flush())),
            ErrorReason::kClosedPipe);
}

TEST_F(OutputTest, FailedWritePreservesOriginal) {
  std::signal(SIGXFSZ, SIG_IGN);
  rlimit old_limit = {};
  ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &old_limit), 0);
  const rlimit small = {50'000, old_limit.rlim_max};
  Output output = GetValueOrThrow(Output::ToFile(path));
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &small), 0);
  const absl::Status status = output.Write(std::string(100'000, 'n'));
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &old_limit), 0);
  EXPECT_THAT(status.message(), testing::HasSubstr("file: cannot write"));
  EXPECT_EQ(output.Finish(), status);
  ExpectDirectoryUnchanged();
}

TEST_F(OutputTest, SigkillPreservesOriginal) {
  const auto write_and_raise_sigkill = [&] {
    Output output = GetValueOrThrow(Output::ToFile(path));
    ASSERT_OK(output.Write(std::string(100'000, 'n')));
    RemoveTemporaryFiles();
    std::raise(SIGKILL);
  };
  EXPECT_EXIT(write_and_raise_sigkill(), testing::KilledBySignal(SIGKILL), "");
  ExpectDirectoryUnchanged();
}

TEST_F(OutputTest, RemovesOnlyRegisteredTemporaryFiles) {
  internal::RegisterTemporaryFile(path).reset();
  RemoveTemporaryFiles();
  WriteBytes(path + ".tmp", "");
  const internal::SignalRegistration registration =
      internal::RegisterTemporaryFile(path + ".tmp");
  RemoveTemporaryFiles();
  ExpectDirectoryUnchanged();
}

}  // namespace
}  // namespace dynmsg::test
