// Sorts unknown fields as Java serializes them: by number, then by wire type,
// then by insertion order, including inside groups. Messages store them in
// insertion order.

#ifndef DYNMSG_MESSAGE_INTERNAL_UNKNOWN_FIELD_ORDER_H_
#define DYNMSG_MESSAGE_INTERNAL_UNKNOWN_FIELD_ORDER_H_

#include <string>

#include "dynmsg/message/internal/private_access.h"
#include "dynmsg/schema/internal/layout.h"

namespace dynmsg::internal {

// Returns the unknown fields of `proto` itself, sorted, in wire format.
std::string SerializeSortedUnknownFields(const Proto& proto);

// These apply to `proto` and all its submessages, recursively.
bool AreAllUnknownFieldsSorted(const MessageLayout& layout, const Proto& proto);
void SortAllUnknownFields(const MessageLayout& layout, Proto& proto);

}  // namespace dynmsg::internal

#endif  // DYNMSG_MESSAGE_INTERNAL_UNKNOWN_FIELD_ORDER_H_
