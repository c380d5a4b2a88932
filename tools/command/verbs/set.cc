#include "dynmsg/edit/edit.h"
#include "tools/command/editing.h"
#include "tools/command/flags.h"
#include "tools/command/verb.h"

namespace dynmsg::command {

constexpr Verb kSet = {
    .name = "set",
    .summary = "Set a field, a list element or a map entry.",
    .operands = {"PATH VALUE", 2, WordKind::kPath},
    .flags = kEditFlags | kValueFlags,
    .details =
        "VALUE is read by the field's type: a string is taken literally, a "
        "message is text format or JSON, and a whole list is [a, b]. Absent "
        "parents and map entries are created.",
    .examples =
        "dynmsg set -d shop.proto -t Order status SHIPPED -i order.binpb\n"
        "dynmsg set -d shop.proto -t Order 'items[?sku == \"cup\"].price' 6.5 "
        "order.binpb --dry-run\n"
        "dynmsg set -d shop.proto -t Order customer 'name: \"Grace\"' "
        "order.binpb -o new.binpb",
    .run = RunStep<EditVerb::kSet>,
};

}  // namespace dynmsg::command
