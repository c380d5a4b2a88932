#include "dynmsg/file/internal/explanation.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/base/status.h"
#include "dynmsg/file/internal/detection.h"
#include "dynmsg/file/internal/typed_input.h"
#include "dynmsg/format/format.h"
#include "dynmsg/format/loss.h"
#include "dynmsg/format/parse.h"
#include "dynmsg/inspect/guess.h"
#include "dynmsg/io/input.h"
#include "dynmsg/io/records.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/internal/validate.h"

namespace dynmsg::internal {
namespace {

constexpr int kSampledRecordCount = 16;

// Whether the first records of `content` are valid messages, and not all empty.
bool IsValidStream(const Type& type, absl::string_view content,
                   Framing framing) {
  absl::StatusOr<Input> input =
      Input::FromBytes(content, "", {.compression = Compression::kNone});
  if (!input.ok()) return false;
  RecordReader reader(*std::move(input), framing);
  bool has_content = false;
  for (int i = 0; i < kSampledRecordCount; ++i) {
    const StreamRecord* record = reader.Next();
    if (record == nullptr) break;
    if (!ValidateWire(type.layout(), record->payload).ok()) return false;
    has_content |= !record->payload.empty();
  }
  return has_content && reader.status().ok();
}

absl::Status SuggestOption(const absl::Status& error, absl::string_view hint,
                           ErrorReason reason, absl::string_view value) {
  return AttachErrorDetail(
      ReclassifyError(AppendHint(error, hint), error.code(), reason),
      {.suggested_value = std::string(value)});
}

}  // namespace

void AddGuessSample(Format format, absl::string_view payload,
                    TypeGuesser& guesser) {
  switch (format) {
    case Format::kBinary:
      return guesser.AddBinary(payload);
    case Format::kText:
      return guesser.AddText(payload);
    case Format::kJson:
      return guesser.AddJson(payload);
  }
}

std::vector<TypeGuess> RankTypes(const Schema& schema, Format format,
                                 absl::string_view payload) {
  TypeGuesser guesser(schema);
  AddGuessSample(format, payload, guesser);
  return guesser.RankTypes();
}

std::string SuggestBetterType(const Type& type, Format format,
                              absl::string_view payload) {
  const std::vector<TypeGuess> guesses =
      RankTypes(type.schema(), format, payload);
  const bool ranks_first = absl::c_any_of(guesses, [&](const TypeGuess& guess) {
    return guess.rank == 1 && guess.type == type;
  });
  if (ranks_first || guesses.empty()) return "";
  const FieldMatchCounts& best = guesses.front().match_counts;
  return best.unknown == 0 && best.conflicts == 0
             ? FormatTypeSuggestion(guesses)
             : "";
}

absl::Status ExplainReadError(const TypedInput& input,
                              const StreamRecord& record,
                              const absl::Status& error) {
  const bool is_about_data = absl::IsDataLoss(error) ||
                             absl::IsInvalidArgument(error) ||
                             IsLossError(error);
  if (!is_about_data || record.number != 1) return error;
  const Type& type = input.type();
  const absl::string_view payload = record.payload;
  const FileEncoding encoding = input.encoding();
  if (encoding.framing == Framing::kNone &&
      encoding.format == Format::kBinary &&
      !ValidateWire(type.layout(), payload).ok()) {
    for (const Framing framing :
         {Framing::kGrpc, Framing::kBe32, Framing::kDelimited}) {
      if (IsValidStream(type, payload, framing)) {
        return SuggestOption(error, "it is valid as a record stream",
                             ErrorReason::kInputFramingRequired,
                             GetFramingName(framing));
      }
    }
  }
  if (!input.has_type()) return error;
  if (encoding.framing == Framing::kNone && !payload.empty()) {
    const Format format = DetectFormat(type, payload).value_or(encoding.format);
    // Printable content is rarely binary, even if it has a syntax error.
    if (format != encoding.format &&
        (encoding.format == Format::kBinary
             ? absl::IsDataLoss(error)
             : ParseToBinary(type, format, payload, {.partial = true}).ok())) {
      return MakeWrongFormatError(encoding.format, format);
    }
  }
  return AppendHint(error, SuggestBetterType(type, encoding.format, payload));
}

absl::Status ExplainStreamError(const TypedInput& input,
                                const absl::Status& error) {
  const bool may_be_zlib =
      input.is_stream() && !input.options().encoding.compression &&
      input.input().compression() == Compression::kNone &&
      input.input().GetApparentCompression() == Compression::kZlib;
  if (error.ok() || !may_be_zlib || GetErrorDetail(error).record_index != 0) {
    return error;
  }
  return SuggestOption(error, "the file starts like zlib data",
                       ErrorReason::kInputCompressionRequired, "zlib");
}

}  // namespace dynmsg::internal
