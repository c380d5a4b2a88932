#include "dynmsg/source/internal/wire_fields.h"

#include <cstdint>
#include <optional>

#include "dynmsg/schema/internal/layout.h"
#include "dynmsg/wire/internal/record.h"

namespace dynmsg::internal {

MessageSetItem ParseMessageSetItem(const MessageLayout& layout, Record group) {
  MessageSetItem item{.record = group};
  std::optional<uint32_t> id;
  std::optional<Record> message;
  // Reading the group has already shown that its records are well formed.
  ForEachRecord(group.payload, [&](const Record& inner) {
    if (inner.tag == kMessageSetTypeIdTag && !id.has_value()) {
      id = static_cast<uint32_t>(inner.raw);
    } else if (inner.tag == kMessageSetPayloadTag && !message.has_value()) {
      message = inner;
    } else {
      item.has_dropped_records = true;
    }
  });
  if (!id.has_value() || !message.has_value()) {
    item.has_dropped_records = true;
    return item;
  }
  item.field = layout.FindField(*id);
  // An unknown item whose ID is not a valid field number remains a group.
  if (item.field == nullptr && (*id == 0 || *id > kMaxFieldNumber)) return item;
  item.record.tag = MakeTag(*id, WireType::kLength);
  item.record.body = message->body;
  item.record.payload = message->payload;
  return item;
}

}  // namespace dynmsg::internal
