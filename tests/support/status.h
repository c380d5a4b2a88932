// Assertions on absl::Status and absl::StatusOr.

#ifndef DYNMSG_TESTS_SUPPORT_STATUS_H_
#define DYNMSG_TESTS_SUPPORT_STATUS_H_

#include <stdexcept>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace dynmsg::test {

inline absl::Status GetStatus(const absl::Status& status) { return status; }
template <typename T>
absl::Status GetStatus(const absl::StatusOr<T>& result) {
  return result.status();
}

// The value of `result`. An error fails the test and ends it.
template <typename T>
T GetValueOrThrow(absl::StatusOr<T> result) {
  if (!result.ok()) throw std::runtime_error(result.status().ToString());
  return *std::move(result);
}

// Matches an error with `code` whose message contains `text`.
MATCHER_P2(Fails, code, text, "") {
  const absl::Status status = GetStatus(arg);
  *result_listener << status;
  return status.code() == code && absl::StrContains(status.message(), text);
}

}  // namespace dynmsg::test

#define EXPECT_OK(result) \
  EXPECT_EQ(::dynmsg::test::GetStatus(result), absl::OkStatus())
#define ASSERT_OK(result) \
  ASSERT_EQ(::dynmsg::test::GetStatus(result), absl::OkStatus())

#endif  // DYNMSG_TESTS_SUPPORT_STATUS_H_
