// The wire source. References: libprotobuf's parser for what is valid, and the
// reflection source for what a path selects.

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/message/message.h"
#include "dynmsg/path/path.h"
#include "dynmsg/source/internal/validate.h"
#include "google/protobuf/message.h"
#include "tests/fuzz/sample.h"
#include "tests/fuzz/target.h"

namespace dynmsg::fuzz {
namespace {

std::vector<Path> CompilePaths() {
  std::vector<Path> paths;
  for (const std::string& text : ListSamplePaths()) {
    paths.push_back(RequireValue(Path::Compile(GetSampleType(), text)));
  }
  return paths;
}

// libprotobuf drops a tag's bits past the 32nd, where dynmsg rejects the tag.
bool MayHaveOversizedTag(absl::string_view bytes) {
  int continuation_count = 0;
  for (const uint8_t byte : bytes) {
    if (continuation_count >= 4 && byte >= 0x10 && byte < 0x80) return true;
    continuation_count = byte >= 0x80 ? continuation_count + 1 : 0;
  }
  return false;
}

void RunWireInput(absl::string_view bytes) {
  const std::unique_ptr<google::protobuf::Message> reference(
      Message(GetSampleType()).proto().New());
  const absl::Status status =
      internal::ValidateWire(GetSampleType().layout(), bytes);
  RequireNoEscapeSequence(status);
  if (!reference->ParsePartialFromString(bytes)) {
    Require(!status.ok(),
            "ValidateWire accepts bytes that libprotobuf rejects");
  } else if (!MayHaveOversizedTag(bytes)) {
    RequireOk(status);
  }

  static const absl::NoDestructor<std::vector<Path>> paths(CompilePaths());
  const absl::StatusOr<Message> parsed =
      Message::ParsePartialFrom(GetSampleType(), bytes);
  RequireSameSuccess(parsed.status(), status);
  for (const Path& path : *paths) {
    if (parsed.ok()) {
      RequireSourcesAgree(path, bytes, *parsed);
    } else {
      RequireNoEscapeSequence(SelectValues(path, bytes).status());
    }
  }
}

}  // namespace

const FuzzTarget kWireTarget = {"wire", RunWireInput, MakeSampleMessages};

}  // namespace dynmsg::fuzz
