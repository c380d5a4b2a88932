#include "dynmsg/io/signals.h"

#include <unistd.h>

#include <atomic>
#include <climits>
#include <cstddef>
#include <cstdint>

#include "absl/strings/string_view.h"
#include "dynmsg/io/internal/files/signal_registry.h"

namespace dynmsg {
namespace internal {

// Entries are reused but never freed, so a handler iterates over them without a
// lock.
struct SignalHandlerFileEntry {
  enum class State : uint8_t {
    kFree,
    kInitializing,
    kMappedFile,
    kTemporaryFile
  };

  std::atomic<State> state = State::kInitializing;
  SignalHandlerFileEntry* next = nullptr;
  uintptr_t begin = 0;
  size_t size = 0;
  char file_name[PATH_MAX] = {};
};

namespace {

using State = SignalHandlerFileEntry::State;

std::atomic<SignalHandlerFileEntry*> first_entry = nullptr;

SignalHandlerFileEntry* AcquireFileEntry() {
  for (SignalHandlerFileEntry* entry = first_entry; entry != nullptr;
       entry = entry->next) {
    State expected = State::kFree;
    if (entry->state.compare_exchange_strong(expected, State::kInitializing)) {
      return entry;
    }
  }
  auto* entry = new SignalHandlerFileEntry;
  while (!first_entry.compare_exchange_weak(entry->next, entry)) {
  }
  return entry;
}

SignalRegistration RegisterFileEntry(State state, absl::string_view file_name,
                                     absl::string_view range) {
  SignalRegistration entry(AcquireFileEntry());
  entry->file_name[file_name.copy(entry->file_name,
                                  sizeof(entry->file_name) - 1)] = '\0';
  entry->begin = reinterpret_cast<uintptr_t>(range.data());
  entry->size = range.size();
  entry->state = state;
  return entry;
}

}  // namespace

void FileEntryReleaser::operator()(SignalHandlerFileEntry* entry) const {
  entry->state = State::kFree;
}

SignalRegistration RegisterMappedFile(absl::string_view name,
                                      absl::string_view mapping) {
  return RegisterFileEntry(State::kMappedFile, name, mapping);
}

SignalRegistration RegisterTemporaryFile(absl::string_view path) {
  return RegisterFileEntry(State::kTemporaryFile, path, {});
}

}  // namespace internal

const char* FindMappedFileName(const void* address) {
  for (const internal::SignalHandlerFileEntry* entry = internal::first_entry;
       entry != nullptr; entry = entry->next) {
    if (entry->state == internal::State::kMappedFile &&
        reinterpret_cast<uintptr_t>(address) - entry->begin < entry->size) {
      return entry->file_name;
    }
  }
  return nullptr;
}

void RemoveTemporaryFiles() {
  for (const internal::SignalHandlerFileEntry* entry = internal::first_entry;
       entry != nullptr; entry = entry->next) {
    if (entry->state == internal::State::kTemporaryFile) {
      unlink(entry->file_name);
    }
  }
}

}  // namespace dynmsg
