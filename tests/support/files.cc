#include "tests/support/files.h"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/string_view.h"
#include "gtest/gtest.h"

namespace dynmsg::test {

std::string ReadBytes(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

void WriteBytes(const std::string& path, absl::string_view bytes) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << bytes).flush()) {
    throw std::runtime_error("cannot write " + path);
  }
}

std::string MakeTempDir() {
  std::string path = testing::TempDir() + "dynmsg-XXXXXX";
  if (mkdtemp(path.data()) == nullptr) {
    throw std::runtime_error("cannot create " + path);
  }
  return path;
}

std::string GetSharedPath(absl::string_view name) {
  const char* directory = std::getenv("DYNMSG_SHARED");
  if (directory == nullptr) {
    throw std::runtime_error("DYNMSG_SHARED is not set");
  }
  return absl::StrCat(directory, "/", name);
}

std::string DecodeHex(absl::string_view hex) {
  std::string bytes;
  if (!absl::HexStringToBytes(absl::StrReplaceAll(hex, {{" ", ""}}), &bytes)) {
    throw std::runtime_error(absl::StrCat("not hexadecimal: ", hex));
  }
  return bytes;
}

}  // namespace dynmsg::test
