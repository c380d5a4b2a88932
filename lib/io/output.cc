#include "dynmsg/io/output.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/status.h"
#include "dynmsg/io/framing.h"
#include "dynmsg/io/internal/compression/compressor.h"
#include "dynmsg/io/internal/files/atomic_file_writer.h"
#include "dynmsg/io/internal/files/posix.h"

namespace dynmsg {
namespace {

namespace fs = std::filesystem;
using FlushMode = internal::Compressor::FlushMode;

constexpr size_t kBufferBytes = size_t{64} << 10;

// The N of a path that is, or resolves to, /proc/self/fd/N.
std::optional<int> ParseOwnDescriptorPath(const fs::path& path) {
  std::error_code ignored_error;
  int descriptor = 0;
  if (absl::SimpleAtoi(path.filename().native(), &descriptor) &&
      fs::equivalent(path.parent_path(), "/proc/self/fd", ignored_error)) {
    return descriptor;
  }
  return std::nullopt;
}

// Follows links as open() would, also to a file that does not exist yet, but
// stops at one of the process's descriptors. The result is absolute.
absl::StatusOr<fs::path> FollowLinks(const std::string& start) {
  constexpr int kMaxLinks = 40;  // As in Linux.
  std::error_code error;
  fs::path path = fs::absolute(start, error);
  if (error) return absl::ErrnoToStatus(error.value(), "cannot open");
  for (int link_count = 0; link_count < kMaxLinks; ++link_count) {
    const fs::path target = fs::read_symlink(path, error);
    if (error || ParseOwnDescriptorPath(path)) return path;
    path = path.parent_path() / target;
  }
  return absl::ErrnoToStatus(ELOOP, "cannot open");
}

}  // namespace

class Output::Impl {
 public:
  Impl(int descriptor, absl::string_view name, Compression compression)
      : name_(name),
        descriptor_(descriptor),
        compressor_(internal::Compressor::Create(compression)) {}

 private:
  friend class Output;

  absl::Status Open(const std::string& given_path, bool is_edit) {
    ABSL_ASSIGN_OR_RETURN(const fs::path path, FollowLinks(given_path));
    if (const std::optional<int> own_descriptor =
            ParseOwnDescriptorPath(path)) {
      descriptor_ = *own_descriptor;
      return absl::OkStatus();
    }
    if (WouldReplaceFile(path)) {
      ABSL_ASSIGN_OR_RETURN(atomic_writer_,
                            internal::AtomicFileWriter::Create(path, !is_edit));
      descriptor_ = atomic_writer_->descriptor();
      return absl::OkStatus();
    }
    device_ = internal::OpenFd(path, O_WRONLY);
    descriptor_ = device_.get();
    return device_.is_open() ? absl::OkStatus()
                             : internal::MakeSystemError("open");
  }

  void CompressAndWrite(absl::string_view bytes, FlushMode flush_mode) {
    if (!status_.ok()) return;
    const auto write = [&](absl::string_view compressed) {
      return internal::WriteAll(descriptor_, compressed);
    };
    status_ = internal::AnnotateFileError(
        name_, compressor_->Compress(bytes, flush_mode, write));
  }

  void DrainBuffer(FlushMode flush_mode) {
    CompressAndWrite({buffer_.get(), std::exchange(buffered_size_, 0)},
                     flush_mode);
  }

  // Runs a step of the replacement, if there is one and nothing has failed.
  template <typename Method>
  absl::Status RunWriterStep(Method step) {
    if (status_.ok() && atomic_writer_ != nullptr) {
      status_ = internal::AnnotateFileError(name_, ((*atomic_writer_).*step)());
    }
    if (!status_.ok()) atomic_writer_.reset();
    return status_;
  }

  absl::Status MakeFinishedError() const {
    return internal::AnnotateFileError(
        name_, absl::FailedPreconditionError("the output is finished"));
  }

  std::string name_;
  int descriptor_;
  internal::OwnedFd device_;
  std::unique_ptr<internal::AtomicFileWriter> atomic_writer_;
  std::unique_ptr<internal::Compressor> compressor_;
  absl::Status status_;
  size_t buffered_size_ = 0;
  std::unique_ptr<char[]> buffer_ =
      std::make_unique_for_overwrite<char[]>(kBufferBytes);
  bool is_staged_ = false;
};

Output Output::ToDescriptor(int descriptor, absl::string_view name,
                            Compression compression) {
  return Output(std::make_unique<Impl>(descriptor, name, compression));
}

absl::StatusOr<Output> Output::ToFile(const std::string& path,
                                      Compression compression) {
  auto impl = std::make_unique<Impl>(-1, path, compression);
  ABSL_RETURN_IF_ERROR(
      internal::AnnotateFileError(path, impl->Open(path, /*is_edit=*/false)));
  return Output(std::move(impl));
}

bool Output::WouldReplaceFile(const std::string& path) {
  const absl::StatusOr<fs::path> target = FollowLinks(path);
  if (!target.ok() || ParseOwnDescriptorPath(*target)) return false;
  std::error_code ignored;
  const fs::file_type type = fs::status(*target, ignored).type();
  return type == fs::file_type::regular || type == fs::file_type::not_found;
}

absl::StatusOr<Output> Output::ReplaceFile(const std::string& path) {
  auto impl = std::make_unique<Impl>(-1, path, Compression::kNone);
  absl::Status status;
  if (access(path.c_str(), F_OK) != 0) {
    status = internal::MakeSystemError("open");
  } else if (!WouldReplaceFile(path)) {
    status =
        absl::InvalidArgumentError("an edit in place needs a regular file");
  } else {
    status = impl->Open(path, /*is_edit=*/true);
  }
  ABSL_RETURN_IF_ERROR(internal::AnnotateFileError(path, status));
  return Output(std::move(impl));
}

Output::Output(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Output::Output(Output&&) noexcept = default;
Output& Output::operator=(Output&&) noexcept = default;
Output::~Output() = default;

void Output::SetCompression(Compression compression) {
  impl_->compressor_ = internal::Compressor::Create(compression);
}

absl::Status Output::Write(absl::string_view chunk) {
  Impl& impl = *impl_;
  if (impl.is_staged_) {
    return impl.status_.ok() ? impl.MakeFinishedError() : impl.status_;
  }
  const bool is_large = chunk.size() >= kBufferBytes / 2;
  if (is_large || chunk.size() > kBufferBytes - impl.buffered_size_) {
    impl.DrainBuffer(FlushMode::kContinue);
  }
  if (is_large) {
    impl.CompressAndWrite(chunk, FlushMode::kContinue);
  } else {
    impl.buffered_size_ +=
        chunk.copy(impl.buffer_.get() + impl.buffered_size_, chunk.size());
  }
  return impl.status_;
}

absl::Status Output::Flush() {
  if (!impl_->is_staged_ && !replaces_file()) {
    impl_->DrainBuffer(FlushMode::kFlush);
  }
  return impl_->status_;
}

absl::Status Output::Stage(bool close_descriptor) {
  Impl& impl = *impl_;
  if (!std::exchange(impl.is_staged_, true)) {
    impl.DrainBuffer(FlushMode::kEnd);
    impl.compressor_.reset();
    impl.buffer_.reset();
    impl.device_ = internal::OwnedFd();
    ABSL_RETURN_IF_ERROR(impl.RunWriterStep(&internal::AtomicFileWriter::Sync));
  }
  return close_descriptor
             ? impl.RunWriterStep(&internal::AtomicFileWriter::Close)
             : impl.status_;
}

absl::Status Output::Finish() { return FinishAll({this, 1}); }

absl::Status Output::FinishAll(absl::Span<Output> outputs) {
  for (Output& output : outputs) {
    ABSL_RETURN_IF_ERROR(output.Stage(/*close_descriptor=*/true));
  }
  // Commit verifies too, but by then earlier files are replaced.
  for (size_t i = 1; i < outputs.size(); ++i) {
    ABSL_RETURN_IF_ERROR(outputs[i].impl_->RunWriterStep(
        &internal::AtomicFileWriter::VerifyTarget));
  }
  for (size_t i = 0; i < outputs.size(); ++i) {
    Impl& impl = *outputs[i].impl_;
    ABSL_RETURN_IF_ERROR(AppendHint(
        impl.RunWriterStep(&internal::AtomicFileWriter::Commit),
        i == 0 ? ""
               : absl::StrCat("the ", i,
                              " files before it are already replaced")));
    impl.atomic_writer_.reset();
    impl.status_ = impl.MakeFinishedError();
  }
  return absl::OkStatus();
}

bool Output::is_terminal() const { return isatty(impl_->descriptor_) == 1; }

bool Output::replaces_file() const { return impl_->atomic_writer_ != nullptr; }

}  // namespace dynmsg
