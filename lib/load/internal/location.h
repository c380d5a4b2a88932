// The location of an error in a schema's input.

#ifndef DYNMSG_LOAD_INTERNAL_LOCATION_H_
#define DYNMSG_LOAD_INTERNAL_LOCATION_H_

#include <string>

#include "absl/status/status.h"
#include "dynmsg/base/status.h"

namespace dynmsg::internal {

struct SchemaLocation {
  // "a.proto:3:7" or "a.proto in x.desc", escaped.
  std::string ToString() const;

  // Returns `cause` with this location in its message and its ErrorDetail. An
  // InvalidArgument or FailedPrecondition without a reason gets `reason`.
  absl::Status Annotate(const absl::Status& cause,
                        ErrorReason reason = ErrorReason::kMalformed) const;

  std::string file = {};
  std::string set_entry = {};  // In a descriptor set, the name of one file.
  int line = 0;                // 1-based; 0 if unknown.
  int column = 0;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_LOAD_INTERNAL_LOCATION_H_
