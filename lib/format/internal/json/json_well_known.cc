#include "dynmsg/format/internal/json/json_well_known.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "absl/time/civil_time.h"
#include "dynmsg/schema/internal/layout.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/util/time_util.h"

namespace dynmsg::internal {
namespace {

using google::protobuf::util::TimeUtil;

constexpr absl::CivilSecond kEpoch(1970, 1, 1);
constexpr int64_t kMaxNanos = 999'999'999;

bool IsInTimestampRange(int64_t seconds) {
  return seconds >= TimeUtil::kTimestampMinSeconds &&
         seconds <= TimeUtil::kTimestampMaxSeconds;
}

// With 0, 3, 6 or 9 digits.
std::string FormatFraction(int64_t nanos) {
  if (nanos == 0) return "";
  std::string text = absl::StrCat(".", absl::Dec(nanos, absl::kZeroPad9));
  while (text.ends_with("000")) text.resize(text.size() - 3);
  return text;
}

size_t CountDigits(absl::string_view text) {
  return std::min(text.find_first_not_of("0123456789"), text.size());
}

bool SkipFraction(absl::string_view& text) {
  if (!absl::ConsumePrefix(&text, ".")) return true;
  const size_t digit_count = CountDigits(text);
  text.remove_prefix(digit_count);
  return digit_count >= 1 && digit_count <= 9;
}

// Reads exactly `digit_count` digits and then `suffix`.
bool ConsumeFixedWidthNumber(absl::string_view& text, size_t digit_count,
                             absl::string_view suffix, int& number) {
  if (CountDigits(text) != digit_count ||
      !absl::SimpleAtoi(text.substr(0, digit_count), &number)) {
    return false;
  }
  text.remove_prefix(digit_count);
  return absl::ConsumePrefix(&text, suffix);
}

// Returns the UTC offset in seconds of `zone`, such as "Z" or "+01:00".
std::optional<int> ParseZoneOffset(absl::string_view zone) {
  if (zone == "Z") return 0;
  const bool is_negative = absl::ConsumePrefix(&zone, "-");
  int hours = 0;
  int minutes = 0;
  if ((!is_negative && !absl::ConsumePrefix(&zone, "+")) ||
      !ConsumeFixedWidthNumber(zone, 2, ":", hours) ||
      !ConsumeFixedWidthNumber(zone, 2, "", minutes) || !zone.empty() ||
      hours > 23 || minutes > 59) {
    return std::nullopt;
  }
  return (hours * 60 + minutes) * (is_negative ? -60 : 60);
}

}  // namespace

std::optional<std::string> FormatJsonTimestamp(int64_t seconds, int64_t nanos) {
  if (!IsInTimestampRange(seconds) || nanos < 0 || nanos > kMaxNanos) {
    return std::nullopt;
  }
  const absl::CivilSecond time = kEpoch + seconds;
  const auto pad_two_digits = [](int part) {
    return absl::Dec(part, absl::kZeroPad2);
  };
  return absl::StrCat(
      absl::Dec(time.year(), absl::kZeroPad4), "-",
      pad_two_digits(time.month()), "-", pad_two_digits(time.day()), "T",
      pad_two_digits(time.hour()), ":", pad_two_digits(time.minute()), ":",
      pad_two_digits(time.second()), FormatFraction(nanos), "Z");
}

std::optional<std::string> FormatJsonDuration(int64_t seconds, int64_t nanos) {
  const bool negative = seconds < 0 || nanos < 0;
  if (seconds < TimeUtil::kDurationMinSeconds ||
      seconds > TimeUtil::kDurationMaxSeconds || std::abs(nanos) > kMaxNanos ||
      (negative && (seconds > 0 || nanos > 0))) {
    return std::nullopt;
  }
  return absl::StrCat(negative ? "-" : "", std::abs(seconds),
                      FormatFraction(std::abs(nanos)), "s");
}

std::optional<std::string> FormatJsonFieldMaskPath(absl::string_view path) {
  std::string text;
  bool starts_word = false;
  for (const char c : path) {
    if (absl::ascii_islower(c)) {
      text.push_back(starts_word ? absl::ascii_toupper(c) : c);
    } else if (starts_word ||
               (c != '_' && c != '.' && !absl::ascii_isdigit(c))) {
      return std::nullopt;
    } else if (c != '_') {
      text.push_back(c);
    }
    starts_word = c == '_';
  }
  if (starts_word || text.empty()) return std::nullopt;
  return text;
}

bool IsTimestampText(absl::string_view text) {
  int year = 0;
  int month = 0;
  int day = 0;
  int hour = 0;
  int minute = 0;
  int second = 0;
  if (!ConsumeFixedWidthNumber(text, 4, "-", year) ||
      !ConsumeFixedWidthNumber(text, 2, "-", month) ||
      !ConsumeFixedWidthNumber(text, 2, "T", day) ||
      !ConsumeFixedWidthNumber(text, 2, ":", hour) ||
      !ConsumeFixedWidthNumber(text, 2, ":", minute) ||
      !ConsumeFixedWidthNumber(text, 2, "", second) || !SkipFraction(text)) {
    return false;
  }
  // CivilSecond normalizes out-of-range components, so compare them afterward.
  const absl::CivilSecond time(year, month, day, hour, minute, second);
  const std::optional<int> offset = ParseZoneOffset(text);
  return time.month() == month && time.day() == day && time.hour() == hour &&
         time.minute() == minute && time.second() == second &&
         offset.has_value() && IsInTimestampRange(time - kEpoch - *offset);
}

bool IsDurationText(absl::string_view text) {
  absl::ConsumePrefix(&text, "-");
  const size_t digit_count = CountDigits(text);
  int64_t seconds = 0;
  if (!absl::SimpleAtoi(text.substr(0, digit_count), &seconds)) return false;
  text.remove_prefix(digit_count);
  return seconds <= TimeUtil::kDurationMaxSeconds && SkipFraction(text) &&
         text == "s";
}

bool IsFieldMaskText(absl::string_view text) {
  const bool has_empty_path = text.starts_with(',') || text.ends_with(',') ||
                              absl::StrContains(text, ",,");
  return !has_empty_path && std::ranges::all_of(text, [](char c) {
    return absl::ascii_isalnum(c) || c == '.' || c == ',';
  });
}

bool IsNullValue(const google::protobuf::FieldDescriptor& field) {
  return field.enum_type() != nullptr &&
         field.enum_type()->full_name() == "google.protobuf.NullValue";
}

const MessageLayout* FindJsonPayloadType(const MessageLayout& any,
                                         absl::string_view url) {
  // libprotobuf requires a nonempty prefix before the last slash.
  const bool lacks_host = url.starts_with('/') && url.rfind('/') == 0;
  return lacks_host ? nullptr : any.FindPayloadType(url);
}

}  // namespace dynmsg::internal
