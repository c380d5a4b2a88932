// Collects per-path statistics of text format and JSON messages without a
// schema.

#ifndef DYNMSG_INSPECT_INTERNAL_TYPE_DETECTION_NAMED_FIELD_STATISTICS_H_
#define DYNMSG_INSPECT_INTERNAL_TYPE_DETECTION_NAMED_FIELD_STATISTICS_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "absl/strings/string_view.h"
#include "dynmsg/format/internal/text/text_tokens.h"
#include "dynmsg/inspect/internal/type_detection/type_scorer.h"
#include "dynmsg/schema/internal/layout.h"

namespace dynmsg::internal {

// All values at the same path of names.
struct NamedFieldNode {
  bool has_list = false;
  bool has_message = false;
  bool has_scalar = false;
  bool has_number = false;
  bool has_string = false;
  std::string enum_name;  // The first identifier, or JSON string.
  std::map<std::string, NamedFieldNode, std::less<>> children;
};

// One lenient parser reads both syntaxes and skips unexpected tokens.
class NamedFieldStatistics {
 public:
  explicit NamedFieldStatistics(bool is_json) : is_json_(is_json) {}

  void Add(absl::string_view text);

  // The points of a type that matches every field, and those of `type`.
  int64_t ComputeMaxPoints() const;
  int64_t ComputePoints(const MessageLayout& type, TypeScorer& scorer) const;

 private:
  // These return false at the node or nesting limit, which stops parsing.
  bool AddFields(TextTokenizer& tokens, NamedFieldNode& node, int depth);
  bool AddValue(TextTokenizer& tokens, NamedFieldNode& node, int depth);
  void AddScalar(TextTokenizer& tokens, NamedFieldNode& node) const;

  bool is_json_;
  NamedFieldNode root_;
  size_t node_count_ = 0;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_INSPECT_INTERNAL_TYPE_DETECTION_NAMED_FIELD_STATISTICS_H_
