// Validates binary messages in full: structure, UTF-8, depth, required fields
// and Any payloads. It continues after an error if the next record can be
// located, and takes linear time.
//
//   Checker checker(order_type);
//   absl::Status status = checker.Check(bytes, [&](const CheckFinding& finding)
//   {
//     return sink(FormatFinding("order.binpb", finding));
//   });
//   bool valid = checker.totals().errors == 0;

#ifndef DYNMSG_INSPECT_CHECK_H_
#define DYNMSG_INSPECT_CHECK_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/status.h"
#include "dynmsg/schema/schema.h"

namespace dynmsg {

struct CheckFinding {
  // A warning leaves the message valid: the schema lacks the payload type of an
  // Any, so the payload was not checked. Reported once per type URL.
  bool is_warning = false;
  size_t offset = 0;  // In bytes, from the start of the message.
  std::string path;   // Empty at the top level.
  std::string message;
  // kMalformed, kTruncated, kDepthLimit or kMissingRequiredField, and for a
  // warning kUnknownAnyType. kUnspecified if the size limit is exceeded.
  ErrorReason reason = ErrorReason::kUnspecified;
};

struct CheckTotals {
  uint64_t messages = 0;
  uint64_t errors = 0;
  uint64_t warnings = 0;
  uint64_t unknown_fields = 0;  // Valid, but may indicate a schema mismatch.
};

// Checks messages of one type and accumulates the totals. Not thread-safe.
class MessageChecker {
 public:
  using OnFinding = absl::FunctionRef<absl::Status(const CheckFinding&)>;

  explicit MessageChecker(Type type) : type_(std::move(type)) {}

  // Reports every finding in one message. Fails only with an error from
  // `on_finding`, which stops the check.
  absl::Status Check(absl::string_view bytes, OnFinding on_finding);

  const CheckTotals& totals() const { return totals_; }

 private:
  class MessageWalker;

  Type type_;
  CheckTotals totals_;
  absl::flat_hash_set<size_t> warned_url_hashes_;
};

struct FindingStyle {
  bool color = false;
  bool offsets = true;  // Disable for input converted from text or JSON.
};

// Formats one line: "LOCATION: byte 17, in items[2].sku: error: ...".
// `location` names the file and record, and may be empty.
std::string FormatFinding(absl::string_view location,
                          const CheckFinding& finding,
                          const FindingStyle& style = {});

// Formats one line: "LOCATION: ok", "LOCATION: 3 errors in 120 messages; 2
// unknown fields".
std::string FormatCheckTotals(absl::string_view location,
                              const CheckTotals& totals,
                              const FindingStyle& style = {});

}  // namespace dynmsg

#endif  // DYNMSG_INSPECT_CHECK_H_
