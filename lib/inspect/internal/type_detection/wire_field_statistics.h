// Collects per-path statistics of binary messages once, without a schema, so
// that the cost of scoring a type is proportional to the paths that it matches.

#ifndef DYNMSG_INSPECT_INTERNAL_TYPE_DETECTION_WIRE_FIELD_STATISTICS_H_
#define DYNMSG_INSPECT_INTERNAL_TYPE_DETECTION_WIRE_FIELD_STATISTICS_H_

#include <cstddef>
#include <cstdint>
#include <map>

#include "absl/container/inlined_vector.h"
#include "absl/strings/string_view.h"
#include "dynmsg/inspect/internal/type_detection/type_scorer.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/wire/internal/record.h"

namespace dynmsg::internal {

// All records with the same tag at the same path of tags.
struct WireFieldNode {
  // Whether the payloads are more likely messages than anything else.
  bool is_likely_message() const {
    return all_parse_as_message && has_non_text_message;
  }

  bool is_likely_any() const {
    return type_url_count > 0 && type_url_count >= message_count;
  }

  uint64_t parent_count = 0;  // Parent messages that contain the tag.
  uint64_t last_parent_index = 0;
  bool is_repeated = false;  // Within one message.
  bool has_zero = false;

  // Varints.
  bool exceeds_bool = false;
  bool exceeds_int32 = false;
  bool exceeds_uint32 = false;
  absl::InlinedVector<uint64_t, 8> values;  // The first few distinct ones.

  // Payloads. Only the first ones are sampled.
  uint64_t payload_count = 0;
  size_t size_bits = 0;  // The bitwise OR of all sizes.
  bool all_utf8 = true;
  bool all_text = true;
  bool all_varints = true;
  bool all_parse_as_message = true;
  bool has_non_text_message = false;

  uint64_t message_count = 0;   // Payloads whose fields are in `children`.
  uint64_t type_url_count = 0;  // Of those, how many start with a type URL.
  bool is_incomplete = false;   // Some of those were only partly read.
  std::map<uint32_t, WireFieldNode> children;
};

class WireFieldStatistics {
 public:
  void Add(absl::string_view message) { AddFields(message, root_, 0); }

  // The points of a type that matches every field, and those of `type`.
  int64_t ComputeMaxPoints() const;
  int64_t ComputePoints(const MessageLayout& type, TypeScorer& scorer) const;

 private:
  void AddFields(absl::string_view bytes, WireFieldNode& node, int depth);
  WireFieldNode* AddRecord(const Record& record, WireFieldNode& parent);
  void AddPayload(const Record& record, bool is_truncated, WireFieldNode& node,
                  int depth);

  WireFieldNode root_;
  size_t node_count_ = 0;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_INSPECT_INTERNAL_TYPE_DETECTION_WIRE_FIELD_STATISTICS_H_
