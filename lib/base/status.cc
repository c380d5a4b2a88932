#include "dynmsg/base/status.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/cord.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"

namespace dynmsg {
namespace {

// Each member of ErrorDetail is a payload of its own, as text.
constexpr absl::string_view kReasonPayload = "dynmsg/reason";

constexpr std::pair<absl::string_view, std::string ErrorDetail::*>
    kStringPayloads[] = {
        {"dynmsg/file", &ErrorDetail::file},
        {"dynmsg/field_path", &ErrorDetail::field_path},
        {"dynmsg/suggested_value", &ErrorDetail::suggested_value}};

constexpr std::pair<absl::string_view, std::optional<uint64_t> ErrorDetail::*>
    kNumberPayloads[] = {{"dynmsg/record_index", &ErrorDetail::record_index},
                         {"dynmsg/offset", &ErrorDetail::offset},
                         {"dynmsg/line", &ErrorDetail::line},
                         {"dynmsg/column", &ErrorDetail::column}};

std::string GetStringPayload(const absl::Status& status,
                             absl::string_view key) {
  return std::string(status.GetPayload(key).value_or(absl::Cord()));
}

std::optional<uint64_t> GetNumberPayload(const absl::Status& status,
                                         absl::string_view key) {
  uint64_t number = 0;
  if (absl::SimpleAtoi(GetStringPayload(status, key), &number)) return number;
  return std::nullopt;
}

void SetPayloadIfAbsent(absl::string_view key, const absl::AlphaNum& value,
                        absl::Status& status) {
  if (value.size() == 0 || status.GetPayload(key).has_value()) return;
  status.SetPayload(key, absl::Cord(value.Piece()));
}

absl::Status CopyPayloads(const absl::Status& source, absl::Status target) {
  source.ForEachPayload([&](absl::string_view key, const absl::Cord& payload) {
    target.SetPayload(key, payload);
  });
  return target;
}

}  // namespace

ErrorDetail GetErrorDetail(const absl::Status& status) {
  ErrorDetail detail = {.reason = GetErrorReason(status)};
  for (const auto& [key, member] : kStringPayloads) {
    detail.*member = GetStringPayload(status, key);
  }
  for (const auto& [key, member] : kNumberPayloads) {
    detail.*member = GetNumberPayload(status, key);
  }
  return detail;
}

ErrorReason GetErrorReason(const absl::Status& status) {
  if (status.ok()) return ErrorReason::kUnspecified;
  return static_cast<ErrorReason>(
      GetNumberPayload(status, kReasonPayload).value_or(0));
}

absl::Status AttachErrorDetail(absl::Status status, const ErrorDetail& detail) {
  if (status.ok()) return status;
  for (const auto& [key, member] : kStringPayloads) {
    SetPayloadIfAbsent(key, detail.*member, status);
  }
  for (const auto& [key, member] : kNumberPayloads) {
    if (const std::optional<uint64_t>& number = detail.*member) {
      SetPayloadIfAbsent(key, *number, status);
    }
  }
  return AttachErrorReason(std::move(status), detail.reason);
}

absl::Status AttachErrorReason(absl::Status status, ErrorReason reason) {
  if (reason != ErrorReason::kUnspecified) {
    SetPayloadIfAbsent(kReasonPayload, static_cast<int>(reason), status);
  }
  return status;
}

absl::Status ReclassifyError(const absl::Status& status, absl::StatusCode code,
                             ErrorReason reason) {
  if (status.ok()) return status;
  absl::Status result =
      CopyPayloads(status, absl::Status(code, status.message()));
  result.ErasePayload(kReasonPayload);
  return AttachErrorReason(std::move(result), reason);
}

absl::Status ReplaceErrorMessage(const absl::Status& status,
                                 absl::string_view message) {
  return CopyPayloads(status, absl::Status(status.code(), message));
}

absl::Status AppendHint(const absl::Status& status, absl::string_view hint) {
  if (status.ok() || hint.empty()) return status;
  std::string message(status.message());
  message.insert(std::min(message.find('\n'), message.size()),
                 absl::StrCat("; ", hint));
  return ReplaceErrorMessage(status, message);
}

}  // namespace dynmsg
