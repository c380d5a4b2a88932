#include "dynmsg/io/input.h"

#include <fcntl.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/io/framing.h"
#include "dynmsg/io/internal/compression/decompressor.h"
#include "dynmsg/io/internal/compression/magic_number.h"
#include "dynmsg/io/internal/files/byte_queue.h"
#include "dynmsg/io/internal/files/posix.h"
#include "dynmsg/io/internal/files/stored_bytes.h"

namespace dynmsg {

class Input::Impl {
 public:
  Impl(absl::string_view name, absl::string_view bytes, InputOptions options)
      : file_name_(name),
        name_(internal::EscapeFileName(name)),
        options_(std::move(options)),
        stored_(bytes) {}
  Impl(absl::string_view name, int descriptor, InputOptions options)
      : file_name_(name),
        name_(internal::EscapeFileName(name)),
        options_(std::move(options)),
        stored_(descriptor, name_, options_.use_mmap) {}

  static absl::StatusOr<Input> CreateInput(std::unique_ptr<Impl> impl) {
    const absl::StatusOr<Compression> compression = impl->ChooseCompression();
    if (!compression.ok()) {
      return internal::AnnotateFileError(impl->file_name_,
                                         compression.status());
    }
    impl->compression_ = *compression;
    if (*compression != Compression::kNone) {
      impl->decompressor_ = internal::Decompressor::Create(*compression);
    }
    return Input(std::move(impl));
  }

 private:
  friend class Input;

  absl::StatusOr<Compression> ChooseCompression() {
    if (options_.compression) return *options_.compression;
    const std::optional<Compression> extension_compression =
        ParseFileName(path_).encoding.compression;
    if (extension_compression && !options_.detect_by_content) {
      return *extension_compression;
    }
    while (!stored_.at_end() &&
           (internal::NeedsLongerPrefix(stored_.view()) ||
            (options_.detect_by_content && stored_.view().size() < 2))) {
      ABSL_RETURN_IF_ERROR(stored_.ReadMore(options_.should_cancel));
    }
    const Compression apparent = GetApparentCompression();
    return apparent == Compression::kZlib && !options_.detect_by_content
               ? Compression::kNone
               : apparent;
  }

  Compression GetApparentCompression() const {
    return internal::FindCompressionByMagicNumber(stored_.prefix());
  }

  // Data that fails at its first bytes may have another compression, or none.
  absl::Status SuggestCompression(const absl::Status& error) const {
    if (error.ok() || offset_ > 0 || !view().empty()) return error;
    const Compression apparent = GetApparentCompression();
    if (apparent == compression_ &&
        (compression_ != Compression::kZstd ||
         ParseFileName(path_).encoding.compression)) {
      return error;
    }
    const Compression likely =
        apparent == compression_ ? Compression::kNone : apparent;
    return AttachErrorDetail(
        ReclassifyError(error, error.code(), ErrorReason::kUnspecified),
        {.reason = ErrorReason::kInputCompressionRequired,
         .suggested_value = std::string(GetCompressionName(likely))});
  }

  absl::string_view view() const {
    return decompressor_ ? decompressed_.view() : stored_.view();
  }
  bool at_end() const {
    return decompressor_ ? is_decompression_done_ : stored_.at_end();
  }

  // Buffers `size` bytes, or stops at the end or an error. Returns false if
  // that would block and `may_block` is false.
  bool FillBuffer(size_t size, bool may_block) {
    stored_.ReleaseSkippedPages();
    while (view().size() < size && !at_end() && error_.ok()) {
      if (decompressor_ && !needs_input_) {
        error_ = internal::CheckNotCancelled(options_.should_cancel);
        if (error_.ok()) error_ = DecompressChunk();
      } else if (may_block || stored_.CanReadWithoutBlocking()) {
        error_ = stored_.ReadMore(options_.should_cancel);
        needs_input_ = false;
      } else {
        return false;
      }
    }
    return true;
  }

  absl::Status DecompressChunk() {
    ABSL_ASSIGN_OR_RETURN(const absl::Span<char> buffer,
                          decompressed_.GetAppendBuffer());
    const internal::Decompressor::Result result =
        decompressor_->Decompress(stored_.view(), buffer);
    stored_.Skip(result.consumed_size);
    stored_.ReleaseSkippedPages();
    decompressed_.CommitAppend(result.produced_size);
    if (!result.status.ok()) {
      return absl::IsDataLoss(result.status) ? SuggestCompression(result.status)
                                             : result.status;
    }
    if (result.made_progress()) {
      return internal::CheckExpansion(
          stored_.position() - stored_position_at_last_skip_, view().size());
    }
    needs_input_ = !stored_.at_end();
    if (needs_input_) return absl::OkStatus();
    is_decompression_done_ = decompressor_->is_between_members();
    if (is_decompression_done_) return absl::OkStatus();
    return AttachErrorReason(
        absl::DataLossError(absl::StrCat(
            "the ", GetCompressionName(compression_), " data is truncated",
            stored_.position() == 0 ? ": the file is empty" : "")),
        ErrorReason::kTruncated);
  }

  std::string file_name_;
  std::string name_;
  std::string path_;
  InputOptions options_;
  internal::OwnedFd file_;
  internal::StoredBytes stored_;
  uint64_t offset_ = 0;
  absl::Status error_;  // Reported after the preceding bytes are consumed.

  Compression compression_ = Compression::kNone;
  std::unique_ptr<internal::Decompressor> decompressor_;
  internal::ByteQueue decompressed_;
  bool needs_input_ = false;  // The decoder needs more stored bytes.
  bool is_decompression_done_ = false;
  uint64_t stored_position_at_last_skip_ = 0;
};

absl::StatusOr<Input> Input::Open(const std::string& path,
                                  const InputOptions& options) {
  internal::OwnedFd file = internal::OpenFd(path, O_RDONLY);
  if (!file.is_open()) {
    const absl::Status error = internal::MakeSystemError("open");
    return internal::AnnotateFileError(path, error);
  }
  auto impl = std::make_unique<Impl>(path, file.get(), options);
  impl->path_ = path;
  impl->file_ = std::move(file);
  return Impl::CreateInput(std::move(impl));
}

absl::StatusOr<Input> Input::FromDescriptor(int descriptor,
                                            absl::string_view name,
                                            const InputOptions& options) {
  return Impl::CreateInput(std::make_unique<Impl>(name, descriptor, options));
}

absl::StatusOr<Input> Input::FromBytes(absl::string_view bytes,
                                       absl::string_view name,
                                       const InputOptions& options) {
  return Impl::CreateInput(std::make_unique<Impl>(name, bytes, options));
}

Input::Input(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Input::Input(Input&&) noexcept = default;
Input& Input::operator=(Input&&) noexcept = default;
Input::~Input() = default;

const std::string& Input::name() const { return impl_->name_; }
const std::string& Input::path() const { return impl_->path_; }
Compression Input::compression() const { return impl_->compression_; }
Compression Input::GetApparentCompression() const {
  return impl_->GetApparentCompression();
}
const InputOptions& Input::options() const { return impl_->options_; }
uint64_t Input::offset() const { return impl_->offset_; }
uint64_t Input::stored_position() const { return impl_->stored_.position(); }

std::optional<uint64_t> Input::stored_size() const {
  return impl_->stored_.size();
}

bool Input::is_stable() const {
  return impl_->decompressor_ == nullptr && impl_->stored_.has_full_content();
}

absl::StatusOr<absl::string_view> Input::ReadAll() {
  ABSL_ASSIGN_OR_RETURN(const absl::string_view content,
                        Peek(kMaxMessageBytes + 1));
  if (content.size() <= kMaxMessageBytes) return content;
  return AnnotateError(MakeMessageTooLargeError(content.size()));
}

absl::StatusOr<absl::string_view> Input::Peek(size_t size) {
  absl::StatusOr<absl::string_view> bytes = PeekWithoutAnnotation(size);
  if (!bytes.ok()) return AnnotateError(bytes.status());
  return bytes;
}

absl::StatusOr<absl::string_view> Input::PeekWithoutAnnotation(size_t size) {
  ABSL_RETURN_IF_ERROR(
      internal::CheckNotCancelled(impl_->options_.should_cancel));
  impl_->FillBuffer(size, /*may_block=*/true);
  if (impl_->view().size() >= size || impl_->error_.ok()) return impl_->view();
  return impl_->error_;
}

absl::Status Input::AnnotateError(const absl::Status& status) const {
  return internal::AnnotateFileError(impl_->file_name_, status);
}

bool Input::IsReady(size_t size) {
  return impl_->FillBuffer(size, /*may_block=*/false);
}

void Input::Skip(size_t size) {
  if (size == 0) return;
  impl_->offset_ += size;
  if (impl_->decompressor_ == nullptr) return impl_->stored_.Skip(size);
  impl_->decompressed_.Skip(size);
  impl_->stored_position_at_last_skip_ = stored_position();
}

absl::Status Input::CheckNotTruncated() const {
  return AnnotateError(impl_->stored_.CheckNotTruncated());
}

}  // namespace dynmsg
