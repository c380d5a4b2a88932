// Runs the examples of one page as a reader would: from the top of a checkout,
// which they may write to.

#include "tests/docs/page.h"

#include <filesystem>
#include <iostream>
#include <sstream>
#include <string>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "gtest/gtest.h"
#include "tests/support/files.h"
#include "tests/support/status.h"

namespace dynmsg::test {
namespace {

namespace fs = std::filesystem;

std::stringbuf& GetOutputBuffer() {
  static auto* const kOutput = new std::stringbuf;
  return *kOutput;
}

// Moves to a writable copy of the test's data files.
void EnterCopyOfData() {
  const fs::path copy = MakeTempDir();
  for (const auto& entry : fs::recursive_directory_iterator(".")) {
    if (entry.is_directory()) {
      fs::create_directories(copy / entry.path());
    } else if (!entry.path().string().starts_with("./tests/")) {
      WriteBytes(copy / entry.path(), ReadBytes(entry.path()));
    }
  }
  fs::current_path(copy);
}

}  // namespace

void CheckExamples(absl::Status (*run_examples)()) {
  const absl::Cleanup restore = [directory = fs::current_path(),
                                 console =
                                     std::cout.rdbuf(&GetOutputBuffer())] {
    std::cout.rdbuf(console);
    fs::current_path(directory);
  };
  EnterCopyOfData();
  TakeOutput();
  EXPECT_OK(run_examples());
}

std::string TakeOutput() { return std::exchange(GetOutputBuffer(), {}).str(); }

}  // namespace dynmsg::test
