// The type that the targets read their input as, and messages of it.

#ifndef DYNMSG_TESTS_FUZZ_SAMPLE_H_
#define DYNMSG_TESTS_FUZZ_SAMPLE_H_

#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/message/message.h"
#include "dynmsg/path/path.h"
#include "dynmsg/schema/schema.h"

namespace dynmsg::fuzz {

// Has every kind of field, in proto2, proto3 and editions, and the well-known
// types.
const Type& GetSampleType();

// Messages in text format, in many styles; and in binary, also merged.
std::vector<std::string> MakeSampleTexts();
std::vector<std::string> MakeSampleMessages();

// Paths that use every kind of step.
std::vector<std::string> ListSamplePaths();

// Each value that `path` selects, as its concrete path and a canonical form.
absl::StatusOr<std::vector<std::pair<std::string, std::string>>> SelectValues(
    const Path& path, const MessageRef& message);

// Requires `path` to select the same from `bytes` as from their parsed form.
void RequireSourcesAgree(const Path& path, absl::string_view bytes,
                         const Message& parsed);

}  // namespace dynmsg::fuzz

#endif  // DYNMSG_TESTS_FUZZ_SAMPLE_H_
