// Validates uninterpreted options, which a file has until it is built.

#ifndef DYNMSG_LOAD_INTERNAL_UNINTERPRETED_OPTIONS_H_
#define DYNMSG_LOAD_INTERNAL_UNINTERPRETED_OPTIONS_H_

#include "absl/status/statusor.h"
#include "google/protobuf/descriptor.pb.h"

namespace dynmsg::internal {

// Returns whether an option of `file` has an aggregate (text-format) value.
//   ResourceExhausted: an option nests deeper than kMaxOptionNesting, which
//   could overflow the stack in libprotobuf.
absl::StatusOr<bool> CheckUninterpretedOptions(
    const google::protobuf::FileDescriptorProto& file);

}  // namespace dynmsg::internal

#endif  // DYNMSG_LOAD_INTERNAL_UNINTERPRETED_OPTIONS_H_
