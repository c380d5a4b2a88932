// Formats and validates the well-known types that JSON represents as strings.

#ifndef DYNMSG_FORMAT_INTERNAL_JSON_JSON_WELL_KNOWN_H_
#define DYNMSG_FORMAT_INTERNAL_JSON_JSON_WELL_KNOWN_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "dynmsg/schema/internal/layout.h"

namespace dynmsg::internal {

// Each returns nullopt if the value has no JSON form that round-trips.
std::optional<std::string> FormatJsonTimestamp(int64_t seconds, int64_t nanos);
std::optional<std::string> FormatJsonDuration(int64_t seconds, int64_t nanos);
std::optional<std::string> FormatJsonFieldMaskPath(absl::string_view path);

// Whether `text` is in the JSON form and in range. libprotobuf alone would read
// February 30 as a day in March.
bool IsTimestampText(absl::string_view text);
bool IsDurationText(absl::string_view text);
bool IsFieldMaskText(absl::string_view text);

// Whether `field` is a google.protobuf.NullValue, whose zero is null.
bool IsNullValue(const google::protobuf::FieldDescriptor& field);

// The type that a type URL names in JSON, or null.
const MessageLayout* FindJsonPayloadType(const MessageLayout& any,
                                         absl::string_view url);

}  // namespace dynmsg::internal

#endif  // DYNMSG_FORMAT_INTERNAL_JSON_JSON_WELL_KNOWN_H_
