#include "dynmsg/file/inspect.h"

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/base/escape.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/base/status.h"
#include "dynmsg/file/file_ref.h"
#include "dynmsg/file/internal/explanation.h"
#include "dynmsg/file/internal/record_decoder.h"
#include "dynmsg/file/internal/scan.h"
#include "dynmsg/file/internal/typed_input.h"
#include "dynmsg/file/internal/validation.h"
#include "dynmsg/file/output_file.h"
#include "dynmsg/file/reader.h"
#include "dynmsg/file/type_resolver.h"
#include "dynmsg/inspect/check.h"
#include "dynmsg/inspect/diff.h"
#include "dynmsg/inspect/guess.h"
#include "dynmsg/inspect/raw.h"
#include "dynmsg/inspect/sizes.h"
#include "dynmsg/io/records.h"
#include "dynmsg/schema/schema.h"

namespace dynmsg {
namespace {

using internal::DecodeMode;
using internal::TypedInput;

ReaderOptions AllowUntyped(ReaderOptions options) {
  options.allow_untyped = true;
  return options;
}

absl::Status DiscardOutput(absl::string_view /*piece*/) {
  return absl::OkStatus();
}

absl::Status CheckSomeRecordSelected(const absl::StatusOr<uint64_t>& count,
                                     const ReaderOptions& options) {
  if (!count.ok() || *count > 0 || options.filter.empty()) {
    return count.status();
  }
  return internal::MakeNoMatchError("the filter selects no record");
}

absl::Status ShareType(TypedInput& a, TypedInput& b,
                       const TypeResolver& types) {
  if (a.has_type() && b.has_type() &&
      a.type().full_name() != b.type().full_name()) {
    return absl::InvalidArgumentError(
        absl::StrCat(a.name(), " holds ", a.type().full_name(), " but ",
                     b.name(), " holds ", b.type().full_name()));
  }
  if (a.has_type()) {
    b.SetType(a.type());
  } else if (b.has_type()) {
    a.SetType(b.type());
  }
  ABSL_RETURN_IF_ERROR(a.RequireTypeIfSchemaGiven(types));
  return b.RequireTypeIfSchemaGiven(types);
}

// Gives the records of one input to a Differ.
class DiffCursor {
 public:
  DiffCursor(TypedInput& input, bool numbers_records)
      : cursor_(input, DecodeMode::kTopLevel),
        is_stream_(input.is_stream()),
        numbers_records_(numbers_records) {}

  absl::StatusOr<std::optional<DiffRecord>> operator()() {
    ABSL_ASSIGN_OR_RETURN(const DecodedRecord* record, cursor_.Next());
    if (record == nullptr) return std::nullopt;
    DiffRecord next = {record->bytes,
                       numbers_records_ ? record->stored->number : 0};
    if (record->has_key && is_stream_) next.key = record->stored->key;
    return next;
  }

 private:
  internal::RecordCursor cursor_;
  bool is_stream_;
  bool numbers_records_;
};

absl::StatusOr<bool> CompareInputs(TypedInput& before, TypedInput& after,
                                   const Differ& differ,
                                   Differ::OnDifference on_difference) {
  const bool has_stream = before.is_stream() || after.is_stream();
  DiffCursor next_before(before, has_stream);
  DiffCursor next_after(after, has_stream);
  if (has_stream || before.filter() || before.options().max_records) {
    return differ.CompareStreams([&] { return next_before(); },
                                 [&] { return next_after(); }, on_difference);
  }
  ABSL_ASSIGN_OR_RETURN(const std::optional<DiffRecord> first, next_before());
  ABSL_ASSIGN_OR_RETURN(const std::optional<DiffRecord> second, next_after());
  return differ.CompareRecords(first.value_or(DiffRecord()),
                               second.value_or(DiffRecord()), on_difference);
}

// Checks the records of one input.
class InputChecker {
 public:
  InputChecker(TypedInput& input,
               absl::FunctionRef<absl::Status(const FileFinding&)> on_finding)
      : input_(input),
        on_finding_(on_finding),
        decoder_(input, DecodeMode::kUnchecked),
        checker_(input.type()) {}

  absl::StatusOr<CheckTotals> Run() {
    RecordReader& records = input_.records();
    const ReaderOptions& options = input_.options();
    for (uint64_t index = 0; input_.selected_count() != options.max_records;
         ++index) {
      if (const StreamRecord* stored = records.Next()) {
        ABSL_RETURN_IF_ERROR(CheckRecord(*stored));
        if (index == 0 && checker_.totals().errors + extra_totals_.errors > 0) {
          ABSL_RETURN_IF_ERROR(CheckEncoding(*stored));
        }
      } else if (const absl::Status error = records.status();
                 records.SkipCorruptRecord()) {
        ++extra_totals_.messages;
        input_.AddSelectedCount(1);
        const StreamRecord corrupt = {
            .payload = {},
            .frame = {},
            .key = {},
            .number = index + 1,
            .offset = GetErrorDetail(error).offset.value_or(0)};
        ABSL_RETURN_IF_ERROR(ReportError(
            corrupt, AttachErrorReason(absl::DataLossError(
                                           "the checksum of its data is wrong"),
                                       GetErrorReason(error))));
      } else {
        ABSL_RETURN_IF_ERROR(internal::ExplainStreamError(input_, error));
        break;
      }
      if (options.on_progress && index % 1024 == 1023) {
        options.on_progress(input_.input(), index + 1);
      }
    }
    input_.DeliverWarnings();
    ABSL_RETURN_IF_ERROR(input_.input().CheckNotTruncated());
    CheckTotals totals = checker_.totals();
    totals.messages += extra_totals_.messages;
    totals.errors += extra_totals_.errors;
    return totals;
  }

 private:
  absl::Status CheckRecord(const StreamRecord& stored) {
    const bool is_binary = input_.format() == Format::kBinary;
    DecodedRecord record;
    const absl::Status status = decoder_.Decode(stored, record);
    if (status.ok() && !record.is_selected) return absl::OkStatus();
    input_.AddSelectedCount(1);
    if (!status.ok() && !is_binary) {
      ++extra_totals_.messages;
      return ReportError(stored,
                         internal::ExplainReadError(input_, stored, status));
    }
    const CheckTotals before = checker_.totals();
    ABSL_RETURN_IF_ERROR(
        checker_.Check(record.bytes, [&](const CheckFinding& finding) {
          return ReportFinding(stored, finding, is_binary);
        }));
    const CheckTotals& after = checker_.totals();
    if (after.unknown_fields == before.unknown_fields ||
        input_.options().force) {
      return absl::OkStatus();
    }
    const absl::Status conflict =
        internal::ValidateMessage(input_.type(), record.bytes);
    if (GetErrorReason(conflict) != ErrorReason::kTypeMismatch) {
      return absl::OkStatus();
    }
    return ReportError(stored,
                       internal::ExplainReadError(input_, stored, conflict));
  }

  // Fails if an option for the encoding explains the errors of the first
  // record.
  absl::Status CheckEncoding(const StreamRecord& stored) const {
    const absl::Status explained = internal::ExplainStreamError(
        input_, input_.records().AnnotateError(
                    stored, internal::ExplainReadError(
                                input_, stored,
                                absl::DataLossError("it is malformed"))));
    return GetErrorReason(explained) == ErrorReason::kUnspecified
               ? absl::OkStatus()
               : explained;
  }

  absl::Status ReportError(const StreamRecord& stored,
                           const absl::Status& error) {
    ++extra_totals_.errors;
    CheckFinding finding;
    finding.reason = GetErrorReason(error);
    finding.message = EscapeControlCharacters(error.message());
    return ReportFinding(stored, finding, /*has_offset=*/false);
  }

  absl::Status ReportFinding(const StreamRecord& stored,
                             const CheckFinding& finding, bool has_offset) {
    return on_finding_({finding, input_.records().FormatRecordLocation(stored),
                        stored.number - 1, has_offset});
  }

  TypedInput& input_;
  absl::FunctionRef<absl::Status(const FileFinding&)> on_finding_;
  internal::RecordDecoder decoder_;
  MessageChecker checker_;
  CheckTotals extra_totals_;  // What `checker_` has not seen.
};

}  // namespace

absl::StatusOr<bool> DiffFiles(const FileSource& before,
                               const FileSource& after,
                               const TypeResolver& types,
                               const ReaderOptions& reader_options,
                               const DiffOptions& options,
                               Differ::OnDifference on_difference) {
  ABSL_RETURN_IF_ERROR(internal::PrepareType(types, reader_options).status());
  // The filter is compiled once the two share their type.
  ReaderOptions open_options = AllowUntyped(reader_options);
  open_options.filter.clear();
  ABSL_ASSIGN_OR_RETURN(const auto first,
                        TypedInput::Open(before, types, open_options));
  ABSL_ASSIGN_OR_RETURN(const auto second,
                        TypedInput::Open(after, types, open_options));
  ABSL_RETURN_IF_ERROR(ShareType(*first, *second, types));
  ABSL_RETURN_IF_ERROR(first->SetFilter(reader_options.filter));
  ABSL_RETURN_IF_ERROR(second->SetFilter(reader_options.filter));
  ABSL_ASSIGN_OR_RETURN(const Differ differ,
                        Differ::Create(first->type(), options));
  absl::StatusOr<bool> differs =
      CompareInputs(*first, *second, differ, on_difference);
  ABSL_RETURN_IF_ERROR(first->input().CheckNotTruncated());
  ABSL_RETURN_IF_ERROR(second->input().CheckNotTruncated());
  return differs;
}

absl::StatusOr<CheckTotals> CheckFile(
    const FileSource& source, const TypeResolver& types,
    const ReaderOptions& options,
    absl::FunctionRef<absl::Status(const FileFinding&)> on_finding) {
  ABSL_ASSIGN_OR_RETURN(const auto input,
                        TypedInput::Open(source, types, options));
  return InputChecker(*input, on_finding).Run();
}

absl::StatusOr<std::vector<TypeGuess>> GuessFileType(
    const FileSource& source, const TypeResolver& types,
    const ReaderOptions& options) {
  ABSL_ASSIGN_OR_RETURN(const auto input,
                        TypedInput::Open(source, types, AllowUntyped(options)));
  ABSL_ASSIGN_OR_RETURN(const Schema schema, input->has_type()
                                                 ? input->type().schema()
                                                 : types.GetSchema());
  TypeGuesser guesser(schema);
  const auto add_sample = [&](const DecodedRecord& record, Sink /*output*/) {
    internal::AddGuessSample(input->format(), record.stored->payload, guesser);
    return absl::OkStatus();
  };
  const absl::Status status = internal::ScanRecords(
      *input,
      {.mode = DecodeMode::kStored,
       .should_stop = [&] { return !guesser.NeedsMoreSamples(); }},
      [&]() -> DecodedRecordFunction { return add_sample; }, DiscardOutput);
  std::vector<TypeGuess> guesses = guesser.RankTypes();
  if (guesses.empty() || GetErrorReason(status) == ErrorReason::kCancelled) {
    ABSL_RETURN_IF_ERROR(status);
  }
  if (!status.ok() && options.on_warning) options.on_warning(status);
  return guesses;
}

absl::Status MeasureFiles(absl::Span<const FileSource> sources,
                          const TypeResolver& types,
                          const ReaderOptions& options,
                          std::vector<SizeProfile>& profiles) {
  std::string type_name;
  const auto measure = [&](TypedInput& input) -> absl::Status {
    ABSL_RETURN_IF_ERROR(input.RequireTypeIfSchemaGiven(types));
    if (std::exchange(type_name, input.type().full_name()) !=
        input.type().full_name()) {
      profiles.emplace_back(input.type());
    }
    const auto add_record = [&](const DecodedRecord& record, Sink /*output*/) {
      const StreamRecord& stored = *record.stored;
      if (input.format() == Format::kBinary &&
          stored.frame.size() > stored.payload.size()) {
        profiles.back().AddFraming(stored.frame.size() - stored.payload.size());
      }
      return profiles.back().Add(record.bytes);
    };
    return internal::ScanRecords(
        input, {.mode = DecodeMode::kUnchecked, .is_parallel = false},
        [&]() -> DecodedRecordFunction { return add_record; }, DiscardOutput);
  };
  return CheckSomeRecordSelected(
      internal::ForEachInput(sources, types, AllowUntyped(options), measure),
      options);
}

absl::Status WriteRawFiles(absl::Span<const FileSource> sources,
                           const TypeResolver& types,
                           const ReaderOptions& reader_options,
                           const RawOptions& options, OutputFile& output) {
  ReaderOptions binary_options = AllowUntyped(reader_options);
  binary_options.encoding.format = Format::kBinary;
  const auto write_input = [&](TypedInput& input) {
    const auto write_record = [&](const DecodedRecord& record,
                                  Sink sink) -> absl::Status {
      ABSL_RETURN_IF_ERROR(internal::WriteRecordHeading(
          input, sources.size() > 1, *record.stored, sink));
      return WriteRaw(record.stored->payload, options, sink);
    };
    return internal::ScanRecords(
        input,
        {.mode = DecodeMode::kStored,
         .is_parallel = false,
         .output_file = &output},
        [&]() -> DecodedRecordFunction { return write_record; }, output);
  };
  return CheckSomeRecordSelected(
      internal::ForEachInput(sources, types, binary_options, write_input),
      reader_options);
}

}  // namespace dynmsg
