// A temporary working directory with the shop schema and its example files.

#ifndef DYNMSG_TESTS_FILE_FIXTURE_H_
#define DYNMSG_TESTS_FILE_FIXTURE_H_

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/file/edit_script.h"
#include "dynmsg/file/file_ref.h"
#include "dynmsg/file/reader.h"
#include "dynmsg/schema/schema.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status.h"

namespace dynmsg::test {

class FileTest : public testing::Test {
 protected:
  FileTest();
  ~FileTest() override;

  // The values at `path` in `file`, each followed by a space.
  std::string GetValues(absl::string_view path, const FileSource& file) const;

  // Collects warnings in `warnings`.
  ReaderOptions MakeWarningOptions();

  const std::filesystem::path original_directory =
      std::filesystem::current_path();
  const Type order;
  std::vector<absl::Status> warnings;
};

EditScript ParseScript(absl::string_view text);

MATCHER_P(HasReason, reason, "") {
  const absl::Status status = GetStatus(arg);
  *result_listener << status;
  return GetErrorReason(status) == reason;
}

}  // namespace dynmsg::test

#endif  // DYNMSG_TESTS_FILE_FIXTURE_H_
