// The structured part of dynmsg's errors.
//
// An error's message is human-readable. Programs read its ErrorDetail, which is
// stored as payloads of the absl::Status:
//
//   const ErrorDetail detail = GetErrorDetail(status);
//   if (detail.reason == ErrorReason::kTruncated) Resume(*detail.offset);

#ifndef DYNMSG_BASE_STATUS_H_
#define DYNMSG_BASE_STATUS_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/status/status_macros.h"  // IWYU pragma: export
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"

namespace dynmsg {

// Why a call failed, where a caller can act on the difference.
enum class ErrorReason : uint8_t {
  kUnspecified,

  // The data.
  kMalformed,         // It violates its format.
  kTruncated,         // It ends inside a field, a record or a compressed block.
  kChecksumMismatch,  // A record's data does not match its checksum.
  kNoMatch,           // A path, a filter or an edit step matched nothing.

  // Errors that an option overrides.
  kLossyConversion,       // `lossy`
  kMissingRequiredField,  // `partial`
  kDepthLimit,            // `max_depth`
  kTypeMismatch,          // `force`: the data conflicts with the message type.
  kValidationFailed,  // `force`: an input that is to be replaced is invalid.
  kUnknownAnyType,    // `force`: an edit cannot search an Any's payload.

  // An option is missing or has the wrong value.
  kSchemaRequired,
  kImportPathRequired,
  kTypeRequired,
  kInputFormatRequired,
  kInputFramingRequired,
  kInputCompressionRequired,
  kOutputFormatRequired,
  kOutputFramingRequired,
  kOutputCompressionRequired,
  kUnselectedPolicyRequired,

  // The environment.
  kCancelled,               // The caller's `should_cancel` returned true.
  kClosedPipe,              // The reader of the output has exited.
  kConcurrentModification,  // Another process changed or is writing the file.

  // Warnings.
  kTargetsSkipped,        // An edit skipped targets that need `create`.
  kUnknownFieldsSkipped,  // A `..` skipped data that it cannot search.
};

// What is known about an error. A member that does not apply is empty.
struct ErrorDetail {
  ErrorReason reason = ErrorReason::kUnspecified;
  std::string file = {};
  // From 0. Messages and StreamRecord::number count records from 1.
  std::optional<uint64_t> record_index = std::nullopt;
  // In bytes: within the message if that is malformed, and within the
  // decompressed file if its framing is.
  std::optional<uint64_t> offset = std::nullopt;
  std::optional<uint64_t> line = std::nullopt;    // From 1.
  std::optional<uint64_t> column = std::nullopt;  // From 1.
  std::string field_path = {};                    // Such as `items[2].sku`.
  // For a reason that ends in "Required": the option's likely value.
  std::string suggested_value = {};
};

ErrorDetail GetErrorDetail(const absl::Status& status);
ErrorReason GetErrorReason(const absl::Status& status);

// Returns `status` with the members of `detail` that it does not have yet, so
// the innermost cause and location take precedence. An OK status is returned
// unchanged.
absl::Status AttachErrorDetail(absl::Status status, const ErrorDetail& detail);
absl::Status AttachErrorReason(absl::Status status, ErrorReason reason);

// Returns `status` with another code and reason; kUnspecified removes the
// reason. The message and the other payloads stay. An OK status is returned
// unchanged.
absl::Status ReclassifyError(const absl::Status& status, absl::StatusCode code,
                             ErrorReason reason);

// The functions below preserve the code and the payloads of `status`, and
// return an OK status unchanged.

// Replaces the message.
absl::Status ReplaceErrorMessage(const absl::Status& status,
                                 absl::string_view message);

// Prefixes the message with "LOCATION: ", unless `location` is empty.
inline absl::Status AnnotateStatus(absl::string_view location,
                                   const absl::Status& status) {
  if (status.ok() || location.empty()) return status;
  return ReplaceErrorMessage(status,
                             absl::StrCat(location, ": ", status.message()));
}

// Appends "; HINT" to the first line of the message, unless `hint` is empty.
absl::Status AppendHint(const absl::Status& status, absl::string_view hint);

}  // namespace dynmsg

#endif  // DYNMSG_BASE_STATUS_H_
