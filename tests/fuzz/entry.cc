// libFuzzer's entry points. DYNMSG_FUZZ_TARGET names the target, whose seeds
// are written to the directory in DYNMSG_FUZZ_SEEDS.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <string>

#include "absl/log/globals.h"
#include "absl/strings/str_cat.h"
#include "tests/fuzz/target.h"

namespace {

dynmsg::fuzz::FuzzTarget selected_target = {};

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  // libprotobuf, the reference implementation, logs each malformed input.
  absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal);
  const char* name = std::getenv("DYNMSG_FUZZ_TARGET");
  for (const dynmsg::fuzz::FuzzTarget& target :
       dynmsg::fuzz::ListFuzzTargets()) {
    if (target.name == absl::NullSafeStringView(name)) selected_target = target;
  }
  dynmsg::fuzz::Require(selected_target.run != nullptr,
                        "DYNMSG_FUZZ_TARGET names no fuzz target");
  if (const char* directory = std::getenv("DYNMSG_FUZZ_SEEDS")) {
    int count = 0;
    for (const std::string& seed : selected_target.make_seeds()) {
      std::ofstream(absl::StrCat(directory, "/seed-", ++count)) << seed;
    }
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  selected_target.run({reinterpret_cast<const char*>(data), size});
  return 0;
}
