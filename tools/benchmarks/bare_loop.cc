#include <cstdint>

#include "absl/strings/string_view.h"
#include "google/protobuf/descriptor.h"
#include "tools/benchmarks/baseline_path.h"
#include "tools/benchmarks/baselines.h"

namespace dynmsg::bench {
namespace {

uint64_t ReadVarint(const char*& position) {
  uint64_t value = 0;
  for (int shift = 0;; shift += 7) {
    const auto byte = static_cast<uint8_t>(*position++);
    value |= uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return value;
  }
}

// Visits the payloads of the length-delimited field `number`.
template <typename Fn>
void ForEachPayload(absl::string_view bytes, int number, const Fn& fn) {
  const char* const end = bytes.data() + bytes.size();
  for (const char* position = bytes.data(); position < end;) {
    const uint64_t tag = ReadVarint(position);
    if ((tag & 7) == 2) {
      const uint64_t size = ReadVarint(position);
      if (tag >> 3 == static_cast<uint64_t>(number)) {
        fn(absl::string_view(position, size));
      }
      position += size;
    } else if ((tag & 7) == 0) {
      ReadVarint(position);
    } else {
      position += (tag & 7) == 1 ? 8 : 4;
    }
  }
}

absl::string_view FindLastPayload(absl::string_view bytes, int number) {
  absl::string_view last;
  ForEachPayload(bytes, number,
                 [&](absl::string_view payload) { last = payload; });
  return last;
}

void EvaluateSegments(absl::string_view bytes, const PathSegment* segment,
                      const PathSegment* last, Digest& digest) {
  const bool is_map = segment->field->is_map();
  const bool is_packed = segment == last && segment->field->is_packable();
  ForEachPayload(bytes, segment->field->number(), [&](absl::string_view value) {
    if (segment->key.has_value() &&
        FindLastPayload(value, 1) != *segment->key) {
      return;
    }
    if (is_map) value = FindLastPayload(value, 2);
    if (segment->is_filtered &&
        !segment->MatchesFilter(
            segment->filter_field == nullptr
                ? value
                : FindLastPayload(value, segment->filter_field->number()))) {
      return;
    }
    if (segment != last) {
      return EvaluateSegments(value, segment + 1, last, digest);
    }
    if (!is_packed) return digest.Add(value);
    for (const char* position = value.data();
         position < value.data() + value.size();) {
      digest.Add(ReadVarint(position));
    }
  });
}

}  // namespace

void RunBareLoopQuery(absl::string_view bytes,
                      const BaselinePath& baseline_path, Digest& digest) {
  EvaluateSegments(bytes, &baseline_path.segments.front(),
                   &baseline_path.segments.back(), digest);
}

}  // namespace dynmsg::bench
