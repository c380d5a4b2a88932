// The files that ship with protobuf, which every schema includes implicitly.

#ifndef DYNMSG_LOAD_INTERNAL_BUILTIN_H_
#define DYNMSG_LOAD_INTERNAL_BUILTIN_H_

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/load/internal/encoded_file.h"

namespace dynmsg::internal {

inline constexpr absl::string_view kDescriptorProtoName =
    "google/protobuf/descriptor.proto";

// The well-known types, descriptor.proto, plugin.proto and the files of each
// language's features, with their comments.
absl::Span<const EncodedFile> GetBuiltinFiles();

// Returns null if no built-in file has `name`.
const EncodedFile* FindBuiltinFile(absl::string_view name);

}  // namespace dynmsg::internal

#endif  // DYNMSG_LOAD_INTERNAL_BUILTIN_H_
