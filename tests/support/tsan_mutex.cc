// Abseil is prebuilt, so ThreadSanitizer cannot see what its Mutex orders, and
// would report every guarded access. These definitions interpose on the
// library's, for libprotobuf too, and annotate each call for the sanitizer.

#include <dlfcn.h>
#include <sanitizer/tsan_interface.h>

#include "absl/base/config.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/synchronization/mutex.h"

namespace {

using Method = void (*)(absl::Mutex*);

// The library's own method, by its mangled name.
Method FindOriginalMethod(absl::string_view name) {
  constexpr absl::string_view kVersion =
      ABSL_INTERNAL_TOKEN_STR(ABSL_OPTION_INLINE_NAMESPACE_NAME);
  const auto symbol = absl::StrCat("_ZN4absl", kVersion.size(), kVersion,
                                   "5Mutex", name.size(), name, "Ev");
  return reinterpret_cast<Method>(dlsym(RTLD_NEXT, symbol.c_str()));
}

void Lock(Method original, absl::Mutex* mutex, unsigned flags) {
  __tsan_mutex_pre_lock(mutex, flags);
  original(mutex);
  __tsan_mutex_post_lock(mutex, flags, 0);
}

void Unlock(Method original, absl::Mutex* mutex, unsigned flags) {
  __tsan_mutex_pre_unlock(mutex, flags);
  original(mutex);
  __tsan_mutex_post_unlock(mutex, flags);
}

}  // namespace

void absl::Mutex::lock() {
  static const Method original = FindOriginalMethod("lock");
  ::Lock(original, this, 0);
}

void absl::Mutex::unlock() {
  static const Method original = FindOriginalMethod("unlock");
  ::Unlock(original, this, 0);
}

void absl::Mutex::lock_shared() {
  static const Method original = FindOriginalMethod("lock_shared");
  ::Lock(original, this, __tsan_mutex_read_lock);
}

void absl::Mutex::unlock_shared() {
  static const Method original = FindOriginalMethod("unlock_shared");
  ::Unlock(original, this, __tsan_mutex_read_lock);
}
