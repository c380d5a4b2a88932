// How a file stores its messages, and the encoding that a file name implies.

#ifndef DYNMSG_BASE_ENCODING_H_
#define DYNMSG_BASE_ENCODING_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace dynmsg {

// The representation of one message.
enum class Format : uint8_t { kBinary, kText, kJson };

// How messages are separated.
enum class Framing : uint8_t {
  kNone,           // The whole content is one message.
  kDelimited,      // A varint length before each, as writeDelimitedTo writes.
  kTfRecord,       // TensorFlow's lengths and checksums.
  kGrpc,           // A flag byte and a 4-byte big-endian length before each.
  kBe32,           // A 4-byte big-endian length before each.
  kJsonl,          // One message on each line that is not blank.
  kTfTable,        // Every value of a TensorFlow V1 checkpoint.
  kTfBundle,       // The entries of a V2 .index file, without its header.
  kTfObjectGraph,  // The object graph that a V2 .index file points to.
};

// Applies to a whole file, around any framing.
enum class Compression : uint8_t { kNone, kGzip, kZlib, kZstd };

struct FileEncoding {
  friend bool operator==(const FileEncoding&, const FileEncoding&) = default;

  Format format = Format::kBinary;
  Framing framing = Framing::kNone;
  Compression compression = Compression::kNone;
};

// The parts of a FileEncoding that a caller or a file name specifies.
struct EncodingOptions {
  std::optional<Format> format = std::nullopt;
  std::optional<Framing> framing = std::nullopt;
  std::optional<Compression> compression = std::nullopt;
};

// The names that the command and the manual use, such as "text", "tf-table" and
// "gzip". Parsing ignores case; for another name, the error lists the names.
absl::string_view GetFormatName(Format format);
absl::string_view GetFramingName(Framing framing);
absl::string_view GetCompressionName(Compression compression);
absl::StatusOr<Format> ParseFormat(absl::string_view name);
absl::StatusOr<Framing> ParseFraming(absl::string_view name);
absl::StatusOr<Compression> ParseCompression(absl::string_view name);

// Whether `framing` is one of the three for checkpoints, which are read-only.
constexpr bool IsCheckpoint(Framing framing) {
  return framing == Framing::kTfTable || framing == Framing::kTfBundle ||
         framing == Framing::kTfObjectGraph;
}

// Whether a file with `framing` holds any number of messages, not exactly one.
constexpr bool IsStream(Framing framing) {
  return framing != Framing::kNone && framing != Framing::kTfObjectGraph;
}

// Fails with FailedPrecondition for a read-only framing.
absl::Status CheckWritable(Framing framing);

// The format that the records of `framing` usually have; none for kNone.
std::optional<Format> GetDefaultFormat(Framing framing);

struct FileName {
  // In lower case, known or not, and without a compression extension or a shard
  // number: ".json" for "A.JSON-00001-of-00002.gz". Empty if there is none.
  std::string extension;
  // What the extensions specify. A known `extension` always gives the format.
  EncodingOptions encoding;
};
FileName ParseFileName(absl::string_view path);

}  // namespace dynmsg

#endif  // DYNMSG_BASE_ENCODING_H_
