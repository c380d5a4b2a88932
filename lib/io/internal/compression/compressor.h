// Streaming compression, through zlib and zstd.

#ifndef DYNMSG_IO_INTERNAL_COMPRESSION_COMPRESSOR_H_
#define DYNMSG_IO_INTERNAL_COMPRESSION_COMPRESSOR_H_

#include <cstdint>
#include <memory>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/io/framing.h"

namespace dynmsg::internal {

class Compressor {
 public:
  // What to do after a chunk of input.
  enum class FlushMode : uint8_t {
    kContinue,
    kFlush,  // A reader can decode everything so far.
    kEnd,
  };

  // For kNone, the result forwards its input unchanged.
  static std::unique_ptr<Compressor> Create(Compression compression);
  virtual ~Compressor() = default;

  virtual absl::Status Compress(absl::string_view input, FlushMode flush_mode,
                                Sink output) = 0;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_IO_INTERNAL_COMPRESSION_COMPRESSOR_H_
