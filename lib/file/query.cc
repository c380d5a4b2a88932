#include "dynmsg/file/query.h"

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/base/status.h"
#include "dynmsg/file/file_ref.h"
#include "dynmsg/file/internal/output_encoding.h"
#include "dynmsg/file/internal/path_traits.h"
#include "dynmsg/file/internal/per_type.h"
#include "dynmsg/file/internal/record_decoder.h"
#include "dynmsg/file/internal/record_encoder.h"
#include "dynmsg/file/internal/scan.h"
#include "dynmsg/file/internal/typed_input.h"
#include "dynmsg/file/internal/value_writer.h"
#include "dynmsg/file/output_file.h"
#include "dynmsg/file/reader.h"
#include "dynmsg/file/type_resolver.h"
#include "dynmsg/file/writer.h"
#include "dynmsg/io/internal/files/posix.h"
#include "dynmsg/path/path.h"
#include "dynmsg/schema/schema.h"

namespace dynmsg {
namespace {

using internal::DecodeMode;
using internal::OutputContext;
using internal::TypedInput;

// For an input that is replaced although the scan stops before its end.
absl::Status ValidateWholeFile(const std::string& path,
                               const TypeResolver& types,
                               ReaderOptions options) {
  options.max_records.reset();
  options.filter.clear();
  options.allow_untyped = true;
  options.on_warning = nullptr;
  ABSL_ASSIGN_OR_RETURN(const auto input,
                        TypedInput::Open(path, types, options));
  internal::RecordCursor cursor(*input, DecodeMode::kValidated);
  while (true) {
    ABSL_ASSIGN_OR_RETURN(const DecodedRecord* record, cursor.Next());
    if (record == nullptr) return absl::OkStatus();
  }
}

// The state that ConvertFiles and QueryFiles share.
class QueryOutput {
 public:
  static absl::StatusOr<QueryOutput> Open(absl::Span<const FileSource> sources,
                                          const TypeResolver& types,
                                          const FileTarget& target,
                                          const QueryOptions& options) {
    OutputFileOptions file_options = options.writer.file;
    if (!file_options.should_cancel) {
      file_options.should_cancel = options.reader.should_cancel;
    }
    ABSL_ASSIGN_OR_RETURN(
        OutputFile file,
        OutputFile::Open(target, sources, types, std::move(file_options)));
    if (file.replaces_source() && options.reader.max_records) {
      ABSL_RETURN_IF_ERROR(
          ValidateWholeFile(target.path(), types, options.reader));
    }
    return QueryOutput(std::move(file), options.writer, sources.size() > 1);
  }

  // The first call decides the encoding.
  absl::StatusOr<FileEncoding> GetEncoding(const TypedInput& input,
                                           OutputContext::Content content) {
    if (!encoding_) {
      ABSL_ASSIGN_OR_RETURN(const FileEncoding encoding,
                            internal::ChooseOutputEncoding(
                                file_.target(), options_,
                                {content, &input, has_several_inputs_}));
      ABSL_RETURN_IF_ERROR(file_.SetEncoding(encoding));
      encoding_ = encoding;
    }
    return *encoding_;
  }

  absl::Status Scan(TypedInput& input, bool is_parallel,
                    absl::FunctionRef<DecodedRecordFunction()> make_function) {
    const bool replaces_input = file_.target().ReplacesAnyOf({input.source()});
    if (replaces_input) {
      ABSL_RETURN_IF_ERROR(
          input.input().AnnotateError(CheckWritable(input.encoding().framing)));
    }
    return internal::ScanRecords(
        input,
        {.mode =
             replaces_input ? DecodeMode::kValidated : DecodeMode::kTopLevel,
         .is_parallel = is_parallel,
         .output_file = &file_},
        make_function, file_);
  }

  absl::Status MakeNoMatchError(absl::string_view cause) const {
    return internal::AnnotateFileError(
        file_.target().name(),
        internal::MakeNoMatchError(absl::StrCat("not written: ", cause)));
  }

  OutputFile& file() { return file_; }

 private:
  QueryOutput(OutputFile file, const WriterOptions& options,
              bool has_several_inputs)
      : file_(std::move(file)),
        options_(options),
        has_several_inputs_(has_several_inputs) {}

  OutputFile file_;
  const WriterOptions& options_;
  bool has_several_inputs_;
  std::optional<FileEncoding> encoding_;
};

bool SelectsMessages(const Path& path) {
  return absl::c_any_of(path.GetResultTypes(), [](const ResultType& type) {
    return type.message_type.has_value();
  });
}

}  // namespace

absl::Status ConvertFiles(absl::Span<const FileSource> sources,
                          const TypeResolver& types, const FileTarget& target,
                          const QueryOptions& options) {
  ABSL_ASSIGN_OR_RETURN(QueryOutput output,
                        QueryOutput::Open(sources, types, target, options));
  const bool is_display = internal::IsDisplay(target);
  bool holds_one_message = false;
  const auto convert = [&](TypedInput& input) -> absl::Status {
    ABSL_ASSIGN_OR_RETURN(
        const FileEncoding encoding,
        output.GetEncoding(input, OutputContext::Content::kMessages));
    const bool is_unframed = encoding.framing == Framing::kNone;
    const bool is_text = encoding.format == Format::kText;
    holds_one_message =
        is_unframed && (!is_display || encoding.format == Format::kBinary);
    return output.Scan(
        input, !holds_one_message, [&]() -> DecodedRecordFunction {
          return [&, encoder = internal::RecordEncoder(
                         input.type(), encoding, options.writer, is_display)](
                     const DecodedRecord& record,
                     Sink sink) mutable -> absl::Status {
            if (holds_one_message) {
              ABSL_RETURN_IF_ERROR(output.file().CountUnframedMessage());
            }
            if (is_text && !is_display) {
              ABSL_RETURN_IF_ERROR(internal::CheckNoCommentIsLost(
                  input, record, options.writer));
            } else if (is_text && is_unframed) {
              ABSL_RETURN_IF_ERROR(internal::WriteRecordHeading(
                  input, sources.size() > 1, *record.stored, sink));
            }
            return encoder.Write(record.bytes, sink);
          };
        });
  };
  const absl::StatusOr<uint64_t> count =
      internal::ForEachInput(sources, types, options.reader, convert);
  absl::Status status = count.status();
  if (count.ok() && *count == 0 &&
      (holds_one_message || !options.reader.filter.empty())) {
    status = output.MakeNoMatchError("there is no message to write");
  }
  return output.file().Close(status);
}

absl::Status QueryFiles(absl::string_view path,
                        absl::Span<const FileSource> sources,
                        const TypeResolver& types, const FileTarget& target,
                        const QueryOptions& options) {
  ReaderOptions reader_options = options.reader;
  reader_options.allow_untyped |= internal::StartsWithFieldNumber(path);
  internal::PerTypeCache<Path> paths(
      [&](const Type& type) { return Path::Compile(type, path); });
  ABSL_RETURN_IF_ERROR(paths.Prepare(types, reader_options));
  ABSL_ASSIGN_OR_RETURN(QueryOutput output,
                        QueryOutput::Open(sources, types, target, options));

  std::atomic<bool> has_match = false;
  const auto query = [&](TypedInput& input) -> absl::Status {
    ABSL_ASSIGN_OR_RETURN(const Path compiled, paths.Get(input.type()));
    ABSL_RETURN_IF_ERROR(input.CheckHasKeys(compiled.reads_record_key()));
    const bool has_messages = SelectsMessages(compiled) &&
                              !options.with_paths && !options.null_terminated;
    ABSL_ASSIGN_OR_RETURN(
        const FileEncoding encoding,
        output.GetEncoding(input, has_messages
                                      ? OutputContext::Content::kMessageValues
                                      : OutputContext::Content::kPlainValues));
    const internal::ValueWriter::Context context = {
        input,        compiled,           options,       encoding,
        has_messages, sources.size() > 1, output.file(), has_match};
    ABSL_RETURN_IF_ERROR(context.Check());
    ABSL_RETURN_IF_ERROR(output.Scan(input, !context.HoldsOneValue(),
                                     [&]() -> DecodedRecordFunction {
                                       return internal::ValueWriter(context);
                                     }));
    if (!has_match && sources.size() == 1) input.ExplainEmptyResult();
    return absl::OkStatus();
  };
  absl::Status status =
      internal::ForEachInput(sources, types, reader_options, query).status();
  if (status.ok() && !has_match) {
    status = output.MakeNoMatchError("the path matched nothing");
  }
  return output.file().Close(status);
}

}  // namespace dynmsg
