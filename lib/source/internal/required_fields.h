// Finds the missing required fields of a message and its submessages.

#ifndef DYNMSG_SOURCE_INTERNAL_REQUIRED_FIELDS_H_
#define DYNMSG_SOURCE_INTERNAL_REQUIRED_FIELDS_H_

#include <optional>

#include "absl/algorithm/container.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/source/internal/field_path_node.h"
#include "dynmsg/source/view.h"

namespace dynmsg::internal {

struct FieldLocation {
  const FieldPathNode* path_node = nullptr;
  // The first byte of the innermost serialized message that is in the input.
  const char* message_begin = nullptr;
  int depth = 0;
};

// The visitors return whether to continue.
struct RequiredFieldSearch {
  // Receives each missing field: those of a message in declaration order, then
  // those of its submessages by field number.
  absl::FunctionRef<bool(const FieldLocation& field)> on_missing;

  // Receives each Any. The search does not enter payloads by itself.
  std::optional<absl::FunctionRef<bool(absl::string_view type_url,
                                       absl::string_view payload,
                                       const FieldLocation& any)>>
      on_any = std::nullopt;

  // Formats paths as Java does: `by_name[0].value.id`, not `by_name["a"].id`.
  bool treats_maps_as_lists = false;
};

// Searches `message`, which is at `location`, and returns false if a visitor
// did. Malformed bytes are not reported: a message with a malformed record
// lacks no field, and only its fields before that record are searched. Bytes
// past the depth limit are skipped.
bool VisitMissingRequiredFields(const MessageView& message,
                                const RequiredFieldSearch& search,
                                const FieldLocation& location = {});

inline bool DeclaresRequiredField(const MessageLayout& layout) {
  return absl::c_any_of(layout.fields(),
                        [](const FieldInfo& field) { return field.required; });
}

// FailedPrecondition with ErrorReason::kMissingRequiredField and `field_path`.
absl::Status MakeMissingRequiredFieldError(absl::string_view field_path,
                                           absl::string_view message);

}  // namespace dynmsg::internal

#endif  // DYNMSG_SOURCE_INTERNAL_REQUIRED_FIELDS_H_
