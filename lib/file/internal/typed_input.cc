#include "dynmsg/file/internal/typed_input.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/synchronization/mutex.h"
#include "absl/types/span.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/base/status.h"
#include "dynmsg/file/file_ref.h"
#include "dynmsg/file/internal/detection.h"
#include "dynmsg/file/internal/explanation.h"
#include "dynmsg/file/reader.h"
#include "dynmsg/file/type_resolver.h"
#include "dynmsg/format/document.h"
#include "dynmsg/format/format.h"
#include "dynmsg/inspect/guess.h"
#include "dynmsg/io/input.h"
#include "dynmsg/io/records.h"
#include "dynmsg/path/path.h"
#include "dynmsg/schema/schema.h"

namespace dynmsg::internal {
namespace {

constexpr size_t kMaxSampleBytes = size_t{64} << 10;

absl::StatusOr<Filter> CompileRecordFilter(const Type& type,
                                           absl::string_view text,
                                           const FilterOptions& options = {}) {
  absl::StatusOr<Filter> filter = Filter::Compile(type, text, options);
  if (!filter.ok()) return AnnotateStatus("record filter", filter.status());
  return filter;
}

// Whether `error` says that several types of the schema end with the given
// name.
bool IsAmbiguousTypeName(const TypeResolver& types, const absl::Status& error) {
  return absl::IsInvalidArgument(error) && !types.type_name().empty() &&
         types.has_schema() && types.GetSchema().ok();
}

}  // namespace

absl::StatusOr<std::unique_ptr<TypedInput>> TypedInput::Open(
    const FileSource& source, const TypeResolver& types,
    const ReaderOptions& options) {
  const EncodingOptions& given = options.encoding;
  const EncodingOptions named = ParseFileName(source.path()).encoding;
  ABSL_ASSIGN_OR_RETURN(Input input,
                        source.Open({.compression = given.compression,
                                     .use_mmap = options.use_mmap,
                                     .should_cancel = options.should_cancel}));
  std::optional<Framing> framing =
      given.framing ? given.framing : named.framing;
  if (!framing) {
    ABSL_ASSIGN_OR_RETURN(
        framing,
        DetectFraming(input, given.format ? given.format : named.format));
  }
  std::optional<Format> format =
      given.format ? given.format : GetDefaultFormat(*framing);
  if (!format) format = named.format;

  absl::string_view content;
  if (*framing == Framing::kNone) {
    ABSL_ASSIGN_OR_RETURN(content, input.ReadAll());
    ABSL_RETURN_IF_ERROR(
        input.AnnotateError(CheckIsReadable(input, content, given)));
  }
  const TextHeader header = format.value_or(Format::kText) == Format::kText
                                ? ReadTextHeader(content)
                                : TextHeader();
  const absl::StatusOr<std::optional<Type>> resolved =
      types.ResolveType(source.path(), header);
  if (!resolved.ok() && !IsAmbiguousTypeName(types, resolved.status())) {
    return header.proto_message.empty()
               ? resolved.status()
               : input.AnnotateError(resolved.status());
  }
  const std::optional<Type> named_type = resolved.value_or(std::nullopt);
  ABSL_ASSIGN_OR_RETURN(Type type,
                        named_type ? *named_type : types.GetEmptyType());

  if (!format) {
    const absl::StatusOr<Format> detected = DetectFormat(type, content);
    if (named_type && !detected.ok()) {
      return input.AnnotateError(AttachErrorReason(
          detected.status(), ErrorReason::kInputFormatRequired));
    }
    format = detected.value_or(Format::kBinary);
  } else if (*format == Format::kBinary && named_type && !given.format &&
             !options.force) {
    ABSL_RETURN_IF_ERROR(
        input.AnnotateError(CheckBinaryIsNotText(type, content)));
  }

  std::unique_ptr<TypedInput> opened(
      new TypedInput(source, options, RecordReader(std::move(input), *framing),
                     *format, std::move(type), named_type.has_value()));
  if (!resolved.ok()) {
    ABSL_ASSIGN_OR_RETURN(const Schema schema, types.GetSchema());
    std::vector<TypeGuess> guesses = opened->RankTypesOfFirstRecord(schema);
    std::erase_if(guesses, [&](const TypeGuess& guess) {
      return !guess.type.full_name().ends_with("." + types.type_name());
    });
    return AppendHint(resolved.status(), FormatTypeSuggestion(guesses));
  }
  if (!named_type && !options.allow_untyped) {
    return opened->MakeMissingTypeError(types);
  }
  ABSL_RETURN_IF_ERROR(opened->SetFilter(options.filter));
  return opened;
}

void TypedInput::SetType(const Type& type) {
  type_ = type;
  has_type_ = true;
}

absl::Status TypedInput::SetFilter(absl::string_view text,
                                   const FilterOptions& options) {
  if (text.empty()) return absl::OkStatus();
  ABSL_ASSIGN_OR_RETURN(Filter filter,
                        CompileRecordFilter(type_, text, options));
  return CheckHasKeys(filter_.emplace(std::move(filter)).reads_record_key());
}

absl::Status TypedInput::RequireTypeIfSchemaGiven(const TypeResolver& types) {
  const bool reads_by_number =
      !types.has_schema() && format_ == Format::kBinary;
  return has_type_ || reads_by_number ? absl::OkStatus()
                                      : MakeMissingTypeError(types);
}

absl::Status TypedInput::CheckHasKeys(bool reads_key) const {
  if (!reads_key || IsCheckpoint(records_.framing())) return absl::OkStatus();
  return input().AnnotateError(absl::InvalidArgumentError(
      "only the records of a checkpoint framing have a @key"));
}

void TypedInput::AddWarning(const StreamRecord& record,
                            const absl::Status& warning) {
  const std::pair entry(record.number, records_.AnnotateError(record, warning));
  const absl::MutexLock lock(warnings_mutex_);
  auto& earliest =
      warnings_.try_emplace(GetErrorReason(warning), entry).first->second;
  if (entry.first < earliest.first) earliest = entry;
}

bool TypedInput::HasWarnings() {
  const absl::MutexLock lock(warnings_mutex_);
  return !warnings_.empty();
}

void TypedInput::DeliverWarnings() {
  decltype(warnings_) warnings;
  {
    const absl::MutexLock lock(warnings_mutex_);
    warnings.swap(warnings_);
  }
  if (!options_.on_warning) return;
  for (const auto& [reason, entry] : warnings) {
    options_.on_warning(entry.second);
  }
}

void TypedInput::SetSample(absl::string_view bytes) {
  sample_ = bytes.substr(0, kMaxSampleBytes);
}

void TypedInput::ExplainEmptyResult() {
  if (sample_.empty() || !options_.on_warning) return;
  const std::string suggestion =
      SuggestBetterType(type_, Format::kBinary, sample_);
  if (suggestion.empty()) return;
  options_.on_warning(input().AnnotateError(
      AttachErrorReason(absl::InvalidArgumentError(absl::StrCat(
                            "it has fields that ", type_.full_name(),
                            " does not declare; ", suggestion)),
                        ErrorReason::kTypeMismatch)));
}

absl::Status TypedInput::MakeMissingTypeError(const TypeResolver& types) {
  if (!types.has_schema()) {
    return input().AnnotateError(AttachErrorReason(
        absl::InvalidArgumentError("no schema or type is given"),
        ErrorReason::kSchemaRequired));
  }
  ABSL_ASSIGN_OR_RETURN(const Schema schema, types.GetSchema());
  return input().AnnotateError(AttachErrorReason(
      AppendHint(absl::InvalidArgumentError("no type is given"),
                 FormatTypeSuggestion(RankTypesOfFirstRecord(schema))),
      ErrorReason::kTypeRequired));
}

std::vector<TypeGuess> TypedInput::RankTypesOfFirstRecord(
    const Schema& schema) {
  const StreamRecord* record = records_.Next();
  if (record == nullptr) return {};
  return RankTypes(schema, format_, record->payload);
}

absl::StatusOr<std::optional<Type>> PrepareType(const TypeResolver& types,
                                                const ReaderOptions& options) {
  const absl::StatusOr<std::optional<Type>> fixed_type = types.GetFixedType();
  // Opening a file reports this, with the candidate that fits its content.
  if (IsAmbiguousTypeName(types, fixed_type.status())) return std::nullopt;
  ABSL_ASSIGN_OR_RETURN(std::optional<Type> type, fixed_type);
  if (type && !options.filter.empty()) {
    ABSL_RETURN_IF_ERROR(CompileRecordFilter(*type, options.filter).status());
  }
  return type;
}

absl::StatusOr<uint64_t> ForEachInput(
    absl::Span<const FileSource> sources, const TypeResolver& types,
    ReaderOptions options,
    absl::FunctionRef<absl::Status(TypedInput&)> use_input) {
  if (sources.empty()) return absl::InvalidArgumentError("no input is given");
  ABSL_RETURN_IF_ERROR(PrepareType(types, options).status());
  uint64_t selected_count = 0;
  for (const FileSource& source : sources) {
    ABSL_ASSIGN_OR_RETURN(const auto input,
                          TypedInput::Open(source, types, options));
    ABSL_RETURN_IF_ERROR(use_input(*input));
    selected_count += input->selected_count();
    if (!options.max_records) continue;
    *options.max_records -= input->selected_count();
    if (*options.max_records == 0) break;
  }
  return selected_count;
}

absl::Status MakeNoMatchError(absl::string_view message) {
  return AttachErrorReason(absl::NotFoundError(message), ErrorReason::kNoMatch);
}

absl::Status MakeUnknownFieldsWarning(const std::string& field_path) {
  return AttachErrorDetail(
      absl::FailedPreconditionError(
          absl::StrCat("\"..\" passed over unknown fields, first at ",
                       field_path, "; a more complete schema may match more")),
      {.reason = ErrorReason::kUnknownFieldsSkipped, .field_path = field_path});
}

}  // namespace dynmsg::internal
