#include "dynmsg/base/encoding.h"

#include <cstddef>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"

namespace dynmsg {
namespace {

// In the order of the enums.
constexpr absl::string_view kFormatNames[] = {"binary", "text", "json"};
constexpr absl::string_view kFramingNames[] = {
    "none",  "delimited", "tfrecord",  "grpc",           "be32",
    "jsonl", "tf-table",  "tf-bundle", "tf-object-graph"};
constexpr absl::string_view kCompressionNames[] = {"none", "gzip", "zlib",
                                                   "zstd"};

constexpr absl::string_view kTfEventsExtension = ".tfevents";

constexpr std::pair<absl::string_view, EncodingOptions> kExtensions[] = {
    {".binpb", {Format::kBinary}},
    {".pb", {Format::kBinary}},
    {".bin", {Format::kBinary}},
    {".pbbin", {Format::kBinary}},
    {".desc", {Format::kBinary}},
    {".protoset", {Format::kBinary}},
    {".txtpb", {Format::kText}},
    {".textproto", {Format::kText}},
    {".textpb", {Format::kText}},
    {".pbtxt", {Format::kText}},
    {".pbtext", {Format::kText}},
    {".prototxt", {Format::kText}},
    {".asciipb", {Format::kText}},
    {".txt", {Format::kText}},
    {".json", {Format::kJson}},
    {".jsonl", {Format::kJson, Framing::kJsonl}},
    {".ndjson", {Format::kJson, Framing::kJsonl}},
    {".delimited", {Format::kBinary, Framing::kDelimited}},
    {".tfrecord", {Format::kBinary, Framing::kTfRecord}},
    {".tfrecords", {Format::kBinary, Framing::kTfRecord}},
    {".tfrec", {Format::kBinary, Framing::kTfRecord}},
    {kTfEventsExtension, {Format::kBinary, Framing::kTfRecord}},
    {".grpc", {Format::kBinary, Framing::kGrpc}},
    {".be32", {Format::kBinary, Framing::kBe32}},
    {".gz", {.compression = Compression::kGzip}},
    {".gzip", {.compression = Compression::kGzip}},
    {".zlib", {.compression = Compression::kZlib}},
    {".zz", {.compression = Compression::kZlib}},
    {".zst", {.compression = Compression::kZstd}},
    {".zstd", {.compression = Compression::kZstd}},
};

template <typename Enum>
absl::StatusOr<Enum> ParseEnumName(absl::string_view enum_name,
                                   absl::string_view name,
                                   absl::Span<const absl::string_view> names) {
  for (size_t i = 0; i < names.size(); ++i) {
    if (absl::EqualsIgnoreCase(name, names[i])) return static_cast<Enum>(i);
  }
  return absl::InvalidArgumentError(
      absl::StrCat("unknown ", enum_name, " \"", absl::CEscape(name),
                   "\"; expected one of ", absl::StrJoin(names, ", ")));
}

EncodingOptions FindExtensionEncoding(absl::string_view extension) {
  for (const auto& [known_extension, encoding] : kExtensions) {
    if (known_extension == extension) return encoding;
  }
  return {};
}

absl::string_view GetLastExtension(absl::string_view name) {
  const size_t dot = name.rfind('.');
  return dot == absl::string_view::npos ? "" : name.substr(dot);
}

// Removes "-00001-of-00010" or "-00001" from the end of `name`.
absl::string_view StripShardNumber(absl::string_view name) {
  for (const absl::string_view prefix : {"-of-", "-"}) {
    const absl::string_view stem =
        name.substr(0, name.find_last_not_of("0123456789") + 1);
    if (stem != name && stem.ends_with(prefix)) {
      name = stem.substr(0, stem.size() - prefix.size());
    }
  }
  return name;
}

// TensorBoard appends a timestamp, a host name and more to the extension.
bool IsTfEventsName(absl::string_view name) {
  const size_t index = name.find(absl::StrCat(kTfEventsExtension, "."));
  if (index == absl::string_view::npos) return false;
  const absl::string_view rest =
      name.substr(index + kTfEventsExtension.size() + 1);
  return !rest.empty() && absl::ascii_isdigit(rest.front());
}

}  // namespace

absl::string_view GetFormatName(Format format) {
  return kFormatNames[static_cast<size_t>(format)];
}

absl::string_view GetFramingName(Framing framing) {
  return kFramingNames[static_cast<size_t>(framing)];
}

absl::string_view GetCompressionName(Compression compression) {
  return kCompressionNames[static_cast<size_t>(compression)];
}

absl::StatusOr<Format> ParseFormat(absl::string_view name) {
  return ParseEnumName<Format>("format", name, kFormatNames);
}

absl::StatusOr<Framing> ParseFraming(absl::string_view name) {
  return ParseEnumName<Framing>("framing", name, kFramingNames);
}

absl::StatusOr<Compression> ParseCompression(absl::string_view name) {
  return ParseEnumName<Compression>("compression", name, kCompressionNames);
}

absl::Status CheckWritable(Framing framing) {
  if (!IsCheckpoint(framing)) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrCat("the ", GetFramingName(framing),
                   " framing is read-only: dynmsg does not write TensorFlow "
                   "checkpoints"));
}

std::optional<Format> GetDefaultFormat(Framing framing) {
  if (framing == Framing::kNone) return std::nullopt;
  return framing == Framing::kJsonl ? Format::kJson : Format::kBinary;
}

FileName ParseFileName(absl::string_view path) {
  const std::string base_name =
      absl::AsciiStrToLower(path.substr(path.rfind('/') + 1));
  absl::string_view name = StripShardNumber(base_name);
  const std::optional<Compression> compression =
      FindExtensionEncoding(GetLastExtension(name)).compression;
  if (compression) {
    name.remove_suffix(GetLastExtension(name).size());
    name = StripShardNumber(name);
  }
  absl::string_view extension = GetLastExtension(name);
  if (!FindExtensionEncoding(extension).format && IsTfEventsName(name)) {
    extension = kTfEventsExtension;
  }
  FileName parsed = {std::string(extension), FindExtensionEncoding(extension)};
  parsed.encoding.compression = compression;
  return parsed;
}

}  // namespace dynmsg
