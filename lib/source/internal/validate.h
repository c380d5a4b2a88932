// Checks serialized bytes against a type, as a full parse would.

#ifndef DYNMSG_SOURCE_INTERNAL_VALIDATE_H_
#define DYNMSG_SOURCE_INTERNAL_VALIDATE_H_

#include <cstdint>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/schema/internal/layout.h"

namespace dynmsg::internal {

// Properties of valid bytes that affect how they are parsed.
struct WireSummary {
  bool has_map_entries = false;  // If so, keys may be duplicated.
  uint64_t unknown_fields = 0;
  // The first record with the number of a declared field but another wire type.
  const char* first_wire_type_conflict = nullptr;
  const FieldInfo* conflicting_field = nullptr;
};

// Succeeds if libprotobuf would parse `bytes` as `layout`, missing required
// fields aside, when the message is nested at `depth`. It also rejects tags of
// more than 32 bits. Any payloads are plain bytes here. Unless
// `parse_extensions` is set, extensions are treated as unknown fields.
//   DataLoss: "byte 17, in items[2].sku: ...", for structure and UTF-8.
//   ResourceExhausted: the size or depth limit.
absl::Status ValidateWire(const MessageLayout& layout, absl::string_view bytes,
                          int depth = 0, WireSummary* summary = nullptr,
                          bool parse_extensions = true);

// As ValidateWire, but also validates each Any payload whose type is known.
absl::Status ValidateWireAndPayloads(const MessageLayout& layout,
                                     absl::string_view bytes,
                                     WireSummary& summary);

// Receives the events of a validation, in input order.
class WireObserver {
 public:
  virtual ~WireObserver() = default;

  // A message begins or ends. `layout` is null for an unknown group.
  virtual void OnEnter(const MessageLayout* layout) = 0;
  virtual void OnLeave() = 0;

  // A record begins, possibly a malformed one. `field` is null if it is
  // unknown.
  virtual void OnRecord(const FieldInfo* field, absl::string_view payload) = 0;

  // An error in the current record. Returns whether to continue.
  virtual bool OnError(const char* position, const absl::Status& cause) = 0;
};

// As ValidateWire, but continues after an error: with the next record, or after
// an unreadable one with the next record of the parent.
WireSummary ObserveWire(const MessageLayout& layout, absl::string_view bytes,
                        int depth, WireObserver& observer);

}  // namespace dynmsg::internal

#endif  // DYNMSG_SOURCE_INTERNAL_VALIDATE_H_
