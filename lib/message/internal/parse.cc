#include "dynmsg/message/internal/parse.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ios>
#include <istream>
#include <optional>
#include <string>

#include "absl/base/no_destructor.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/message/internal/adopt_proto.h"
#include "dynmsg/message/internal/private_access.h"
#include "dynmsg/message/internal/reflection_util.h"
#include "dynmsg/message/message.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/validate.h"
#include "dynmsg/wire/internal/record.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/io/coded_stream.h"

namespace dynmsg::internal {
namespace {

constexpr size_t kInitialReadBytes = 4096;

// End of file is not an error.
absl::Status CheckStream(const std::istream& in) {
  if (!in.bad() && (!in.fail() || in.eof())) return absl::OkStatus();
  return absl::UnavailableError("the input stream cannot be read");
}

// Allocates in proportion to the bytes read, not to `limit`.
absl::StatusOr<std::string> ReadUpTo(std::istream& in, size_t limit) {
  std::string bytes;
  while (in.good() && bytes.size() < limit) {
    const size_t old_size = bytes.size();
    bytes.resize(std::min(limit, std::max(kInitialReadBytes, 2 * old_size)));
    in.read(&bytes[old_size],
            static_cast<std::streamsize>(bytes.size() - old_size));
    bytes.resize(old_size + static_cast<size_t>(in.gcount()));
  }
  ABSL_RETURN_IF_ERROR(CheckStream(in));
  return bytes;
}

}  // namespace

absl::Status ParseBinaryInto(const MessageLayout& layout,
                             absl::string_view bytes,
                             const ParseOptions& options, int depth,
                             Proto& proto) {
  WireSummary summary;
  ABSL_RETURN_IF_ERROR(
      ValidateWire(layout, bytes, depth, &summary, options.extensions));
  google::protobuf::io::CodedInputStream in(
      reinterpret_cast<const uint8_t*>(bytes.data()),
      static_cast<int>(bytes.size()));
  in.SetRecursionLimit(layout.max_depth());
  if (!options.extensions) {
    static const absl::NoDestructor<google::protobuf::DescriptorPool>
        kEmptyPool;
    in.SetExtensionRegistry(kEmptyPool.get(),
                            proto.GetReflection()->GetMessageFactory());
  }
  if (!proto.MergePartialFromCodedStream(&in)) {
    proto.Clear();
    return AttachErrorReason(
        absl::DataLossError("libprotobuf cannot parse these bytes"),
        ErrorReason::kMalformed);
  }
  if (summary.has_map_entries && ResolveDuplicateKeys(layout, proto) &&
      !IsWithinDepth(layout, proto, layout.max_depth() - depth)) {
    proto.Clear();
    return MakeDepthLimitError(layout.max_depth());
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> ReadToEnd(std::istream& in) {
  // One byte over the limit, so that the parser rejects it.
  return ReadUpTo(in, kMaxMessageBytes + 1);
}

absl::StatusOr<std::optional<std::string>> ReadDelimitedRecord(
    std::istream& in) {
  std::string prefix;
  for (char byte = 0; prefix.size() < kMaxVarintBytes && in.get(byte);) {
    prefix.push_back(byte);
    if (static_cast<int8_t>(byte) >= 0) break;
  }
  ABSL_RETURN_IF_ERROR(CheckStream(in));
  if (prefix.empty()) return std::nullopt;
  const VarintReadResult size =
      ReadVarint(prefix.data(), prefix.data() + prefix.size());
  if (size.next == nullptr) {
    const bool is_truncated = prefix.size() < kMaxVarintBytes;
    return AttachErrorReason(
        absl::DataLossError(absl::StrCat(
            "a record's size is ", is_truncated ? "truncated" : "malformed")),
        is_truncated ? ErrorReason::kTruncated : ErrorReason::kMalformed);
  }
  if (size.value > kMaxMessageBytes) {
    return MakeMessageTooLargeError(size.value);
  }
  ABSL_ASSIGN_OR_RETURN(std::string payload, ReadUpTo(in, size.value));
  if (payload.size() == size.value) return payload;
  return AttachErrorReason(absl::DataLossError(absl::StrCat(
                               "a record is truncated: it has ", payload.size(),
                               " of its ", size.value, " bytes")),
                           ErrorReason::kTruncated);
}

}  // namespace dynmsg::internal
