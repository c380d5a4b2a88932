#include "dynmsg/io/internal/compression/compressor.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include <cstddef>
#include <memory>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/base/status.h"
#include "dynmsg/io/framing.h"
#include "dynmsg/io/internal/compression/decompressor.h"

namespace dynmsg::internal {
namespace {

constexpr size_t kOutputBytes = size_t{128} << 10;

absl::Status MakeCompressionError(absl::string_view cause) {
  return absl::InternalError(absl::StrCat("cannot compress: ", cause));
}

class IdentityCompressor final : public Compressor {
 public:
  absl::Status Compress(absl::string_view input, FlushMode,
                        Sink output) override {
    return output(input);
  }
};

class ZlibCompressor final : public Compressor {
 public:
  explicit ZlibCompressor(Compression compression) {
    // After a failure here, deflate fails too.
    deflateInit2(&stream_, Z_DEFAULT_COMPRESSION, Z_DEFLATED,
                 GetZlibWindowBits(compression), /*memLevel=*/8,
                 Z_DEFAULT_STRATEGY);
  }
  ~ZlibCompressor() override { deflateEnd(&stream_); }

  absl::Status Compress(absl::string_view input, FlushMode flush_mode,
                        Sink output) override {
    for (; input.size() > kZlibMaxInput; input.remove_prefix(kZlibMaxInput)) {
      ABSL_RETURN_IF_ERROR(
          Deflate(input.substr(0, kZlibMaxInput), Z_NO_FLUSH, output));
    }
    if (flush_mode == FlushMode::kContinue) {
      return Deflate(input, Z_NO_FLUSH, output);
    }
    return Deflate(
        input, flush_mode == FlushMode::kEnd ? Z_FINISH : Z_SYNC_FLUSH, output);
  }

 private:
  absl::Status Deflate(absl::string_view input, int flush, Sink output) {
    stream_.next_in = reinterpret_cast<const Bytef*>(input.data());
    stream_.avail_in = input.size();
    do {
      stream_.next_out = reinterpret_cast<Bytef*>(buffer_);
      stream_.avail_out = kOutputBytes;
      const int result = deflate(&stream_, flush);
      if (result == Z_STREAM_ERROR) return MakeCompressionError(zError(result));
      ABSL_RETURN_IF_ERROR(output({buffer_, kOutputBytes - stream_.avail_out}));
    } while (stream_.avail_out == 0);
    return absl::OkStatus();
  }

  z_stream stream_ = {};
  char buffer_[kOutputBytes];
};

class ZstdCompressor final : public Compressor {
 public:
  ZstdCompressor() {
    if (context_ == nullptr) return;
    ZSTD_CCtx_setParameter(context_, ZSTD_c_checksumFlag, 1);
  }
  ~ZstdCompressor() override { ZSTD_freeCCtx(context_); }

  absl::Status Compress(absl::string_view input, FlushMode flush_mode,
                        Sink output) override {
    if (context_ == nullptr) return MakeCompressionError("out of memory");
    ZSTD_EndDirective directive = ZSTD_e_continue;
    if (flush_mode == FlushMode::kFlush) directive = ZSTD_e_flush;
    if (flush_mode == FlushMode::kEnd) directive = ZSTD_e_end;
    ZSTD_inBuffer in = {input.data(), input.size(), 0};
    size_t pending = 0;
    do {
      ZSTD_outBuffer out = {buffer_, kOutputBytes, 0};
      pending = ZSTD_compressStream2(context_, &out, &in, directive);
      if (ZSTD_isError(pending) != 0) {
        return MakeCompressionError(ZSTD_getErrorName(pending));
      }
      ABSL_RETURN_IF_ERROR(output({buffer_, out.pos}));
    } while (in.pos < in.size ||
             (flush_mode != FlushMode::kContinue && pending > 0));
    return absl::OkStatus();
  }

 private:
  ZSTD_CCtx* context_ = ZSTD_createCCtx();
  char buffer_[kOutputBytes];
};

}  // namespace

std::unique_ptr<Compressor> Compressor::Create(Compression compression) {
  if (compression == Compression::kNone) {
    return std::make_unique<IdentityCompressor>();
  }
  if (compression == Compression::kZstd) {
    return std::make_unique<ZstdCompressor>();
  }
  return std::make_unique<ZlibCompressor>(compression);
}

}  // namespace dynmsg::internal
