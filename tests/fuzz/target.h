// The definition of a fuzz target, and its assertions.

#ifndef DYNMSG_TESTS_FUZZ_TARGET_H_
#define DYNMSG_TESTS_FUZZ_TARGET_H_

#include <source_location>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"

namespace dynmsg::fuzz {

struct FuzzTarget {
  absl::string_view name;
  // Takes any bytes. A finding is a crash or a failed Require.
  void (*run)(absl::string_view input);
  // Returns the seed corpus.
  std::vector<std::string> (*make_seeds)();
};

extern const FuzzTarget kWireTarget;
extern const FuzzTarget kSpliceTarget;
extern const FuzzTarget kPathTarget;
extern const FuzzTarget kTextTarget;
extern const FuzzTarget kFramingTarget;
extern const FuzzTarget kJsonTarget;
extern const FuzzTarget kSchemaTarget;

inline std::vector<FuzzTarget> ListFuzzTargets() {
  return {kWireTarget,    kSpliceTarget, kPathTarget,  kTextTarget,
          kFramingTarget, kJsonTarget,   kSchemaTarget};
}

// A failure throws, which ends a fuzzer and fails a test.
inline void Require(
    bool condition, absl::string_view message,
    std::source_location location = std::source_location::current()) {
  if (condition) return;
  throw std::logic_error(
      absl::StrCat(location.file_name(), ":", location.line(), ": ", message));
}

inline void RequireOk(
    const absl::Status& status,
    std::source_location location = std::source_location::current()) {
  if (!status.ok()) Require(false, status.ToString(), location);
}

template <typename T>
T RequireValue(absl::StatusOr<T> result, std::source_location location =
                                             std::source_location::current()) {
  RequireOk(result.status(), location);
  return *std::move(result);
}

inline void RequireEqual(
    absl::string_view actual, absl::string_view reference,
    std::source_location location = std::source_location::current()) {
  if (actual == reference) return;
  Require(false,
          absl::StrCat("\nactual:    ", absl::CEscape(actual),
                       "\nreference: ", absl::CEscape(reference)),
          location);
}

// Both succeed or both fail.
inline void RequireSameSuccess(
    const absl::Status& actual, const absl::Status& reference,
    std::source_location location = std::source_location::current()) {
  if (actual.ok() == reference.ok()) return;
  RequireEqual(actual.ToString(), reference.ToString(), location);
}

// An error message has no terminal escape sequence, for any input.
inline void RequireNoEscapeSequence(
    const absl::Status& status,
    std::source_location location = std::source_location::current()) {
  if (status.message().find('\x1b') == absl::string_view::npos) return;
  Require(false, absl::CEscape(status.message()), location);
}

}  // namespace dynmsg::fuzz

#endif  // DYNMSG_TESTS_FUZZ_TARGET_H_
