#include "dynmsg/file/internal/validation.h"

#include <cstdint>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/base/status.h"
#include "dynmsg/file/internal/explanation.h"
#include "dynmsg/inspect/guess.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/internal/locate.h"
#include "dynmsg/source/internal/validate.h"
#include "dynmsg/source/internal/wire_fields.h"
#include "dynmsg/source/internal/wire_source.h"
#include "dynmsg/wire/internal/record.h"

namespace dynmsg::internal {
namespace {

absl::string_view DescribeWireType(WireType type) {
  switch (type) {
    case WireType::kVarint:
      return "a varint";
    case WireType::kFixed32:
      return "a 32-bit value";
    case WireType::kFixed64:
      return "a 64-bit value";
    case WireType::kLength:
      return "a length-delimited value";
    default:
      return "a group";
  }
}

// `position` is that of a record with the number of `field`.
absl::Status MakeWireTypeError(const Type& type, absl::string_view bytes,
                               const FieldInfo& field, const char* position) {
  const auto tag =
      static_cast<uint32_t>(ReadVarint32(position, GetEnd(bytes)).value);
  const std::string parent_path =
      FindPathOfByte(type.layout(), {&bytes, 1}, position);
  const uint64_t offset = position - bytes.data();
  return AttachErrorDetail(
      absl::InvalidArgumentError(absl::StrCat(
          "byte ", offset, ": the data is not a ", type.full_name(), ": field ",
          field.number, " (", field.descriptor->full_name(),
          ") is declared as ", field.descriptor->type_name(), " but holds ",
          DescribeWireType(GetTagWireType(tag)))),
      {.reason = ErrorReason::kTypeMismatch,
       .offset = offset,
       .field_path = absl::StrCat(parent_path, parent_path.empty() ? "#" : ".#",
                                  field.number)});
}

}  // namespace

absl::StatusOr<TopLevelSummary> WalkTopLevel(const Type& type,
                                             absl::string_view bytes) {
  const MessageLayout& layout = type.layout();
  const WireNode node(&bytes, 1);
  WireSource source(layout, node);
  TopLevelSummary summary;
  uint32_t previous_tag = 0;
  source.VisitRecords(node, [&](const Record& record) {
    if (std::exchange(previous_tag, record.tag) == record.tag) return true;
    const FieldInfo* field = layout.FindField(record.number());
    if (field != nullptr && field->AcceptsTag(record.tag)) return true;
    summary.has_unknown_fields = true;
    if (field != nullptr && summary.wire_type_conflict.ok()) {
      summary.wire_type_conflict =
          MakeWireTypeError(type, bytes, *field, record.begin);
    }
    return true;
  });
  ABSL_RETURN_IF_ERROR(source.status());
  return summary;
}

absl::Status ValidateMessage(const Type& type, absl::string_view bytes) {
  WireSummary summary;
  absl::Status status = ValidateWireAndPayloads(type.layout(), bytes, summary);
  // A wrong type also explains a parse error.
  if (summary.conflicting_field == nullptr) return status;
  return MakeWireTypeError(type, bytes, *summary.conflicting_field,
                           summary.first_wire_type_conflict);
}

absl::Status CheckNoOtherTypeFits(const Type& type, absl::string_view bytes) {
  TypeGuesser guesser(type.schema());
  guesser.AddBinary(bytes);
  const FieldMatchCounts counts = guesser.ScoreType(type).match_counts;
  if (counts.unknown == 0 || counts.conflicts == 0 ||
      SuggestBetterType(type, Format::kBinary, bytes).empty()) {
    return absl::OkStatus();
  }
  return AttachErrorReason(
      absl::InvalidArgumentError(absl::StrCat(
          "the data is not a ", type.full_name(), ": ", counts.first_conflict)),
      ErrorReason::kTypeMismatch);
}

}  // namespace dynmsg::internal
