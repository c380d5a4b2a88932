#include "tools/command/process.h"

#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <new>
#include <system_error>

#include "absl/base/log_severity.h"
#include "absl/log/globals.h"
#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/string_view.h"
#include "dynmsg/io/signals.h"
#include "tools/command/verb.h"

namespace dynmsg::command {
namespace {

// Safe in a signal handler.
[[noreturn]] void ExitWithError(absl::string_view file_name,
                                absl::string_view problem) {
  RemoveTemporaryFiles();
  for (const absl::string_view part : {{"dynmsg: "}, file_name, problem}) {
    if (write(STDERR_FILENO, part.data(), part.size()) < 0) break;
  }
  _exit(static_cast<int>(ExitStatus::kError));
}

void HandleSignal(int number, siginfo_t* info, void* /*context*/) {
  if (number == SIGBUS) {
    if (const char* name = FindMappedFileName(info->si_addr)) {
      ExitWithError(name, ": the file shrank while it was being read\n");
    }
  }
  RemoveTemporaryFiles();
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void InstallSignalHandler(int number) {
  struct sigaction action = {};
  // A signal that was ignored, as under nohup, stays so.
  sigaction(number, nullptr, &action);
  if (action.sa_handler == SIG_IGN) return;
  action.sa_sigaction = HandleSignal;
  action.sa_flags = SA_SIGINFO;
  sigaction(number, &action, nullptr);
}

// An edit in place holds descriptors for each of its files.
void RaiseDescriptorLimit() {
  rlimit limit = {};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

// A script that `bazel run` starts passes the variable on, so the working
// directory is checked too.
absl::Status RestoreUserDirectory() {
  const char* directory = std::getenv("BUILD_WORKING_DIRECTORY");
  std::error_code ignored;
  if (directory == nullptr ||
      !absl::StrContains(std::filesystem::current_path(ignored).native(),
                         "/dynmsg.runfiles/") ||
      chdir(directory) == 0) {
    return absl::OkStatus();
  }
  return absl::ErrnoToStatus(errno, directory);
}

}  // namespace

absl::Status SetUpProcess() {
  absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  for (const int number : {SIGBUS, SIGHUP, SIGINT, SIGTERM}) {
    InstallSignalHandler(number);
  }
  RaiseDescriptorLimit();
  std::set_new_handler([] { ExitWithError("", "out of memory\n"); });
  return RestoreUserDirectory();
}

}  // namespace dynmsg::command
