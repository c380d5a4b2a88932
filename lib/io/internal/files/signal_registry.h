// Registers the files that signals.h reports, for async-signal-safe reading.

#ifndef DYNMSG_IO_INTERNAL_FILES_SIGNAL_REGISTRY_H_
#define DYNMSG_IO_INTERNAL_FILES_SIGNAL_REGISTRY_H_

#include <memory>

#include "absl/strings/string_view.h"

namespace dynmsg::internal {

struct SignalHandlerFileEntry;
struct FileEntryReleaser {
  void operator()(SignalHandlerFileEntry* entry) const;
};

// A registration is in effect until it is destroyed.
using SignalRegistration =
    std::unique_ptr<SignalHandlerFileEntry, FileEntryReleaser>;

SignalRegistration RegisterMappedFile(absl::string_view name,
                                      absl::string_view mapping);
SignalRegistration RegisterTemporaryFile(absl::string_view path);

}  // namespace dynmsg::internal

#endif  // DYNMSG_IO_INTERNAL_FILES_SIGNAL_REGISTRY_H_
