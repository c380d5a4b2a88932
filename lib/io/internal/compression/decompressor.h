// Streaming decompression, through zlib and zstd.

#ifndef DYNMSG_IO_INTERNAL_COMPRESSION_DECOMPRESSOR_H_
#define DYNMSG_IO_INTERNAL_COMPRESSION_DECOMPRESSOR_H_

#include <cstddef>
#include <cstdint>
#include <memory>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/io/framing.h"

namespace dynmsg::internal {

// Decodes any number of members or frames, one after the other.
class Decompressor {
 public:
  // The bytes produced before an error are valid.
  struct Result {
    bool made_progress() const {
      return consumed_size > 0 || produced_size > 0;
    }

    size_t consumed_size = 0;
    size_t produced_size = 0;
    absl::Status status;
  };

  // Requires a compression other than kNone.
  static std::unique_ptr<Decompressor> Create(Compression compression);
  virtual ~Decompressor() = default;

  // No progress means that it needs more input.
  virtual Result Decompress(absl::string_view input,
                            absl::Span<char> output) = 0;

  // Whether the data could end here: no member is open.
  bool is_between_members() const { return is_between_members_; }

 protected:
  void set_between_members(bool between) { is_between_members_ = between; }

 private:
  bool is_between_members_ = false;  // Empty input is not valid.
};

// The maximum input size of one zlib call, since it counts in 32 bits.
inline constexpr size_t kZlibMaxInput = size_t{1} << 30;

// The windowBits argument that makes zlib use kGzip or kZlib.
int GetZlibWindowBits(Compression compression);

// Rejects a decompression bomb: `stored_size` bytes that expanded to
// `expanded_size`.
absl::Status CheckExpansion(uint64_t stored_size, uint64_t expanded_size);

}  // namespace dynmsg::internal

#endif  // DYNMSG_IO_INTERNAL_COMPRESSION_DECOMPRESSOR_H_
