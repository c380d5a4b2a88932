#include "dynmsg/io/internal/compression/decompressor.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/status.h"
#include "dynmsg/io/framing.h"

namespace dynmsg::internal {
namespace {

absl::Status MakeCorruptDataError(Compression compression,
                                  absl::string_view cause) {
  return AttachErrorReason(
      absl::DataLossError(absl::StrCat("the ", GetCompressionName(compression),
                                       " data is corrupt (", cause, ")")),
      ErrorReason::kMalformed);
}

class ZlibDecompressor final : public Decompressor {
 public:
  explicit ZlibDecompressor(Compression compression)
      : compression_(compression) {
    // After a failure here, inflate fails too.
    inflateInit2(&stream_, GetZlibWindowBits(compression));
  }
  ~ZlibDecompressor() override { inflateEnd(&stream_); }

  Result Decompress(absl::string_view input, absl::Span<char> output) override {
    input = input.substr(0, kZlibMaxInput);
    if (is_between_members()) {
      // Like gzip itself, ignore the zeros that pad a file to a block size.
      const size_t padding =
          std::min(input.find_first_not_of('\0'), input.size());
      if (padding > 0 || input.empty()) return {padding, 0, absl::OkStatus()};
      inflateReset(&stream_);
    }
    stream_.next_in = reinterpret_cast<const Bytef*>(input.data());
    stream_.avail_in = input.size();
    stream_.next_out = reinterpret_cast<Bytef*>(output.data());
    stream_.avail_out = output.size();
    const int result = inflate(&stream_, Z_NO_FLUSH);
    set_between_members(result == Z_STREAM_END);
    return {input.size() - stream_.avail_in, output.size() - stream_.avail_out,
            ToStatus(result)};
  }

 private:
  absl::Status ToStatus(int result) const {
    if (result == Z_OK || result == Z_STREAM_END || result == Z_BUF_ERROR) {
      return absl::OkStatus();
    }
    return MakeCorruptDataError(
        compression_, stream_.msg != nullptr ? stream_.msg : zError(result));
  }

  Compression compression_;
  z_stream stream_ = {};
};

class ZstdDecompressor final : public Decompressor {
 public:
  ZstdDecompressor() {
    if (context_ == nullptr) return;
    ZSTD_DCtx_setParameter(context_, ZSTD_d_windowLogMax, kMaxZstdWindowLog);
  }
  ~ZstdDecompressor() override { ZSTD_freeDCtx(context_); }

  Result Decompress(absl::string_view input, absl::Span<char> output) override {
    if (context_ == nullptr) return {0, 0, MakeOutOfMemoryError()};
    if (is_between_members() && input.empty()) return {};
    ZSTD_inBuffer in = {input.data(), input.size(), 0};
    ZSTD_outBuffer out = {output.data(), output.size(), 0};
    const size_t result = ZSTD_decompressStream(context_, &out, &in);
    set_between_members(result == 0);
    return {in.pos, out.pos, ToStatus(result)};
  }

 private:
  static absl::Status MakeOutOfMemoryError() {
    return absl::ResourceExhaustedError("out of memory for zstd");
  }

  static absl::Status ToStatus(size_t result) {
    switch (ZSTD_getErrorCode(result)) {
      case ZSTD_error_no_error:
        return absl::OkStatus();
      case ZSTD_error_memory_allocation:
        return MakeOutOfMemoryError();
      case ZSTD_error_frameParameter_windowTooLarge:
        return absl::ResourceExhaustedError(
            absl::StrCat("the zstd window is over the limit of ",
                         1 << (kMaxZstdWindowLog - 20),
                         " MiB; pipe the file through `zstd -dc --long=31`"));
      default:
        return MakeCorruptDataError(Compression::kZstd,
                                    ZSTD_getErrorName(result));
    }
  }

  ZSTD_DCtx* context_ = ZSTD_createDCtx();
};

}  // namespace

std::unique_ptr<Decompressor> Decompressor::Create(Compression compression) {
  if (compression == Compression::kZstd) {
    return std::make_unique<ZstdDecompressor>();
  }
  return std::make_unique<ZlibDecompressor>(compression);
}

int GetZlibWindowBits(Compression compression) {
  return compression == Compression::kGzip ? MAX_WBITS + 16 : MAX_WBITS;
}

absl::Status CheckExpansion(uint64_t stored_size, uint64_t expanded_size) {
  if (expanded_size <=
      std::max(kUnrestrictedExpansionBytes, stored_size * kMaxExpansionRatio)) {
    return absl::OkStatus();
  }
  return absl::ResourceExhaustedError(absl::StrCat(
      "one message expands past the decompression limit of ",
      kUnrestrictedExpansionBytes >> 20, " MiB or ", kMaxExpansionRatio,
      " times its stored size; if you trust the file, decompress it first"));
}

}  // namespace dynmsg::internal
