#include "tests/command/shell.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/string_view.h"
#include "tests/support/files.h"

namespace dynmsg::test {
namespace {

namespace fs = std::filesystem;

int WaitForExit(pid_t child) {
  int status = 0;
  waitpid(child, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

// Bazel's files are read-only links; a user's are neither.
void CopyDirectory(const fs::path& from, const fs::path& to) {
  for (const auto& entry : fs::recursive_directory_iterator(from)) {
    const fs::path& file = entry.path();
    if (fs::is_directory(file)) continue;
    fs::create_directories((to / file).parent_path());
    WriteBytes(to / file, ReadBytes(file));
  }
}

}  // namespace

Shell::Shell() : root_(MakeTempDir()) {
  const fs::path root = root_;
  fs::create_directories(root / "bin");
  fs::create_symlink(fs::canonical("tools/dynmsg"), root / "bin/dynmsg");
  fs::create_symlink(fs::canonical("../dynmsg_prefix/bin/protoc"),
                     root / "bin/protoc");
  CopyDirectory("proto", root / "files");
  CopyDirectory("examples", root / "files");
}

Shell::~Shell() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

int Shell::Start(absl::string_view script, const std::string& out,
                 const std::string& err) const {
  std::string path = root_ + "/script";
  WriteBytes(path, absl::StrCat("cd '", root_, "/files'; PATH='", root_,
                                "/bin':$PATH; export TERM=xterm LC_ALL=C; "
                                "unset DYNMSG_SCHEMA NO_COLOR\n",
                                script, "\n"));
  constexpr int kWrite = O_WRONLY | O_CREAT | O_TRUNC | O_NOCTTY;
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, 0, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, 1, out.c_str(), kWrite, 0600);
  posix_spawn_file_actions_addopen(&files, 2, err.c_str(), kWrite, 0600);
  std::string bash = "bash";
  const std::array<char*, 3> argv = {bash.data(), path.data(), nullptr};
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, "bash", &files, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw std::system_error(error, std::generic_category());
  return child;
}

ShellResult Shell::Run(absl::string_view script) const {
  const std::string out = root_ + "/out";
  const std::string err = root_ + "/err";
  const int status = WaitForExit(Start(script, out, err));
  return {status, ReadBytes(out), ReadBytes(err)};
}

ShellResult Shell::RunOnTerminal(absl::string_view script) const {
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
  if (terminal < 0 || grantpt(terminal) != 0 || unlockpt(terminal) != 0) {
    throw std::runtime_error("no pseudo-terminal");
  }
  const std::string name = ptsname(terminal);
  const pid_t child = Start(script, name, name);
  std::string screen;
  std::array<char, 4096> piece;
  for (ssize_t size; (size = read(terminal, piece.data(), piece.size())) > 0;) {
    screen.append(piece.data(), size);
  }
  close(terminal);
  return {WaitForExit(child), absl::StrReplaceAll(screen, {{"\r\n", "\n"}}),
          ""};
}

std::string MakeShopScript(absl::string_view script) {
  return absl::StrCat(
      "set -e -o pipefail; cp proto/shop.proto examples/data; cd "
      "examples/data\n"
      "shop() { dynmsg -d shop.proto -t Order \"$@\"; }\n"
      "status() { \"$@\" || echo \"exit $?\"; }\n",
      script);
}

}  // namespace dynmsg::test
