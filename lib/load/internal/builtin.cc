#include "dynmsg/load/internal/builtin.h"

#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/load/internal/builtin_set.h"
#include "dynmsg/load/internal/encoded_file.h"

namespace dynmsg::internal {

absl::Span<const EncodedFile> GetBuiltinFiles() {
  // The set is protoc output, so scanning cannot fail.
  static const absl::NoDestructor<std::vector<EncodedFile>> kFiles(
      *ScanDescriptorSet(GetBuiltinDescriptorSet(),
                         {.file = "dynmsg's built-in files"}, nullptr));
  return *kFiles;
}

const EncodedFile* FindBuiltinFile(absl::string_view name) {
  for (const EncodedFile& file : GetBuiltinFiles()) {
    if (file.name == name) return &file;
  }
  return nullptr;
}

}  // namespace dynmsg::internal
