#include "dynmsg/file/output_file.h"

#include <cstddef>
#include <optional>
#include <string>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/base/status.h"
#include "dynmsg/file/file_ref.h"
#include "dynmsg/file/internal/output_encoding.h"
#include "dynmsg/file/type_resolver.h"
#include "dynmsg/io/file_lock.h"
#include "dynmsg/io/internal/files/posix.h"
#include "dynmsg/io/output.h"

namespace dynmsg {
namespace {

constexpr size_t kBytesPerCancellationCheck = size_t{256} << 10;

}  // namespace

absl::StatusOr<OutputFile> OutputFile::Open(
    const FileTarget& target, absl::Span<const FileSource> sources,
    const TypeResolver& types, OutputFileOptions options) {
  ABSL_ASSIGN_OR_RETURN(
      FileLock lock,
      FileLock::Acquire(target.IsRegularOrAbsent() ? target.path() : "",
                        options.should_cancel));
  const std::optional<int> descriptor = target.descriptor();
  const bool replaces_source = target.ReplacesAnyOf(sources);
  ABSL_ASSIGN_OR_RETURN(Output output,
                        descriptor
                            ? Output::ToDescriptor(*descriptor, target.name())
                        : replaces_source ? Output::ReplaceFile(target.path())
                                          : Output::ToFile(target.path()));
  OutputFile file(target, types, std::move(options), std::move(lock),
                  std::move(output));
  file.replaces_source_ = replaces_source;
  ABSL_RETURN_IF_ERROR(file.CheckNotProtected());
  return file;
}

OutputFile::OutputFile(FileTarget target, TypeResolver types,
                       OutputFileOptions options, FileLock lock, Output output)
    : target_(std::move(target)),
      types_(std::move(types)),
      options_(std::move(options)),
      lock_(std::move(lock)),
      output_(std::move(output)),
      is_terminal_(output_.is_terminal()) {}

absl::Status OutputFile::SetEncoding(const FileEncoding& encoding) {
  const auto refuse = [](absl::string_view kind, ErrorReason reason,
                         const char* value) {
    return AttachErrorDetail(absl::FailedPreconditionError(absl::StrCat(
                                 kind,
                                 " data is not written to a terminal; write it "
                                 "to a file or a pipe")),
                             {.reason = reason, .suggested_value = value});
  };
  if (is_terminal_) {
    if (encoding.format == Format::kBinary) {
      return refuse("binary", ErrorReason::kOutputFormatRequired, "text");
    }
    if (GetDefaultFormat(encoding.framing) == Format::kBinary) {
      return refuse("length-prefixed", ErrorReason::kOutputFramingRequired,
                    "none");
    }
    if (encoding.compression != Compression::kNone) {
      return refuse("compressed", ErrorReason::kOutputCompressionRequired,
                    "none");
    }
  }
  output_.SetCompression(encoding.compression);
  return absl::OkStatus();
}

absl::Status OutputFile::StartReport() {
  if (replaces_source_) {
    return internal::AnnotateFileError(
        target_.name(),
        absl::InvalidArgumentError("the report would replace this input"));
  }
  ABSL_ASSIGN_OR_RETURN(const std::optional<Compression> compression,
                        internal::GetNamedCompression(target_));
  return SetEncoding({Format::kText, Framing::kNone,
                      compression.value_or(Compression::kNone)});
}

absl::Status OutputFile::operator()(absl::string_view piece) {
  if (is_terminal_ && options_.before_terminal_write) {
    options_.before_terminal_write();
  }
  // A callback for each small piece would cost more than writing it.
  unpolled_bytes_ += piece.size();
  if (unpolled_bytes_ >= kBytesPerCancellationCheck) {
    unpolled_bytes_ = 0;
    ABSL_RETURN_IF_ERROR(internal::CheckNotCancelled(options_.should_cancel));
  }
  return output_.Write(piece);
}

absl::Status OutputFile::CountUnframedMessage() {
  if (++unframed_message_count_ == 1) return absl::OkStatus();
  return AttachErrorReason(
      absl::FailedPreconditionError(
          "there are several messages, which would read back as one "
          "without a framing such as delimited or jsonl"),
      ErrorReason::kOutputFramingRequired);
}

absl::Status OutputFile::Close(const absl::Status& result) {
  if (result.ok()) {
    // Headers may have loaded more schemas since Open.
    ABSL_RETURN_IF_ERROR(CheckNotProtected());
    ABSL_RETURN_IF_ERROR(internal::CheckNotCancelled(options_.should_cancel));
    return output_.Finish();
  }
  if (output_.replaces_file()) return result;
  if (GetErrorReason(result) == ErrorReason::kNoMatch) {
    absl::Status status = output_.Finish();
    if (!status.ok() && GetErrorReason(status) != ErrorReason::kClosedPipe) {
      return status;
    }
  } else if (unframed_message_count_ == 0) {
    output_.Flush().IgnoreError();
  }
  return result;
}

absl::Status OutputFile::CheckNotProtected() const {
  if (!output_.replaces_file()) return absl::OkStatus();
  const FileSource replaced(target_.path());
  if (!replaced.IsRegularFile()) return absl::OkStatus();
  const auto is_replaced = [&](const std::string& path) {
    return replaced.IsSameFile(path);
  };
  const bool is_schema = absl::c_any_of(types_.ListSchemaFiles(), is_replaced);
  if (!is_schema && absl::c_none_of(options_.protected_paths, is_replaced)) {
    return absl::OkStatus();
  }
  return internal::AnnotateFileError(
      target_.name(), absl::InvalidArgumentError(absl::StrCat(
                          "the output would replace ",
                          is_schema ? "a schema" : "a file that is in use")));
}

}  // namespace dynmsg
