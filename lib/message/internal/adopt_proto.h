// Turns a libprotobuf message into a Message or Builder, for layers that
// populate it with one of libprotobuf's parsers.

#ifndef DYNMSG_MESSAGE_INTERNAL_ADOPT_PROTO_H_
#define DYNMSG_MESSAGE_INTERNAL_ADOPT_PROTO_H_

#include <memory>

#include "dynmsg/message/builder.h"
#include "dynmsg/message/message.h"
#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/schema/schema.h"
#include "google/protobuf/arena.h"
#include "google/protobuf/message.h"

namespace dynmsg::internal {

// Keeps one entry for each key in every map of `proto`, recursively: the last
// value, at the first position. `proto` must be within the depth limit. Also
// adds an empty message value to each entry that lacks one, as serialization
// would. Returns whether it added any, which may increase the nesting depth.
bool ResolveDuplicateKeys(const MessageLayout& layout,
                          google::protobuf::Message& proto);

// These take ownership of `proto`, without a copy or a check. It must come from
// New() on the type's prototype, be within the depth limit, and hold no
// duplicate map keys and no invalid UTF-8 in fields that forbid it.
Message AdoptMessage(const Type& type,
                     std::unique_ptr<google::protobuf::Message> proto);
Builder AdoptBuilder(const Type& type,
                     std::unique_ptr<google::protobuf::Message> proto);

// The same for a message on `arena`, which is faster to allocate and free.
Message AdoptMessage(const Type& type,
                     std::unique_ptr<google::protobuf::Arena> arena,
                     const google::protobuf::Message& proto);

}  // namespace dynmsg::internal

#endif  // DYNMSG_MESSAGE_INTERNAL_ADOPT_PROTO_H_
