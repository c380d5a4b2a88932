#include "dynmsg/io/records.h"

#include <cstddef>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/base/status.h"
#include "dynmsg/io/framing.h"
#include "dynmsg/io/input.h"
#include "dynmsg/io/internal/records/checksum.h"
#include "dynmsg/io/internal/records/frame_header.h"
#include "dynmsg/io/internal/records/record_source.h"
#include "dynmsg/wire/internal/record.h"

namespace dynmsg {
namespace {

using internal::AppendRaw;
using internal::WireType;

absl::Status CheckPayload(Framing framing, absl::string_view payload) {
  if (payload.size() > kMaxMessageBytes) {
    return MakeMessageTooLargeError(payload.size());
  }
  if (framing == Framing::kJsonl &&
      (payload.empty() || absl::StrContains(payload, '\n'))) {
    return absl::InvalidArgumentError(
        "a record of JSON Lines must be exactly one line");
  }
  return CheckWritable(framing);
}

void AppendChecksum(absl::string_view bytes, std::string& out) {
  AppendRaw(WireType::kFixed32, internal::MaskCrc(internal::Crc32c(bytes)),
            out);
}

absl::Status WriteFrame(absl::string_view header, absl::string_view payload,
                        absl::string_view footer, Sink sink) {
  if (!header.empty()) {
    ABSL_RETURN_IF_ERROR(sink(header));
  }
  ABSL_RETURN_IF_ERROR(sink(payload));
  return footer.empty() ? absl::OkStatus() : sink(footer);
}

}  // namespace

RecordReader::RecordReader(Input input, Framing framing)
    : source_(std::make_unique<internal::RecordSource>(std::move(input),
                                                       framing)) {}
RecordReader::RecordReader(RecordReader&&) noexcept = default;
RecordReader& RecordReader::operator=(RecordReader&&) noexcept = default;
RecordReader::~RecordReader() = default;

const StreamRecord* RecordReader::Next() { return source_->Next(); }
const absl::Status& RecordReader::status() const { return source_->status(); }
bool RecordReader::SkipCorruptRecord() { return source_->SkipCorruptRecord(); }
bool RecordReader::IsReady() { return source_->IsReady(); }
absl::string_view RecordReader::trailer() const { return source_->trailer(); }
Framing RecordReader::framing() const { return source_->framing(); }
const Input& RecordReader::input() const { return source_->input(); }

std::string RecordReader::FormatRecordLocation(
    const StreamRecord& record) const {
  return source_->FormatRecordLocation(record);
}

absl::Status RecordReader::AnnotateError(const StreamRecord& record,
                                         const absl::Status& status) const {
  return source_->AnnotateError(record, status);
}

absl::Status WriteRecord(Framing framing, absl::string_view payload,
                         Sink sink) {
  ABSL_RETURN_IF_ERROR(CheckPayload(framing, payload));
  std::string header;  // Both are short enough not to allocate.
  std::string footer;
  if (framing == Framing::kDelimited) {
    internal::AppendVarint(payload.size(), header);
  } else if (framing == Framing::kTfRecord) {
    AppendRaw(WireType::kFixed64, payload.size(), header);
    AppendChecksum(header, header);
    AppendChecksum(payload, footer);
  } else if (framing == Framing::kGrpc || framing == Framing::kBe32) {
    if (framing == Framing::kGrpc) header.push_back('\0');
    AppendRaw(WireType::kFixed32, internal::SwapBytes(payload.size()), header);
  } else if (framing == Framing::kJsonl) {
    footer.push_back('\n');
  }
  return WriteFrame(header, payload, footer, sink);
}

absl::Status RewriteRecord(Framing framing, const StreamRecord& original,
                           absl::string_view payload, Sink sink) {
  ABSL_RETURN_IF_ERROR(CheckPayload(framing, payload));
  const absl::string_view frame = original.frame;
  if (payload == original.payload) return sink(frame);
  if (framing != Framing::kJsonl) return WriteRecord(framing, payload, sink);
  const size_t begin = original.payload.data() - frame.data();
  return WriteFrame(frame.substr(0, begin), payload,
                    frame.substr(begin + original.payload.size()), sink);
}

}  // namespace dynmsg
