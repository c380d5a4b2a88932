// Reads the custom options of descriptors.
//
//   Message options = *ReadOptionsOf(schema, field->options());
//   auto unit = options.Get<std::string>(*schema.FindExtension("shop.unit"));

#ifndef DYNMSG_LOAD_OPTIONS_H_
#define DYNMSG_LOAD_OPTIONS_H_

#include "absl/status/statusor.h"
#include "dynmsg/message/message.h"
#include "dynmsg/schema/schema.h"
#include "google/protobuf/descriptor.pb.h"  // IWYU pragma: export
#include "google/protobuf/message.h"

namespace dynmsg {

// A descriptor's options() is a generated message, in which the schema's custom
// options are unknown fields. This reparses it as the schema's own type of
// that name, where they are extensions.
absl::StatusOr<Message> ReadOptionsOf(const Schema& schema,
                                      const google::protobuf::Message& options);

}  // namespace dynmsg

#endif  // DYNMSG_LOAD_OPTIONS_H_
