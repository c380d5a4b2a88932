#include "dynmsg/edit/edit.h"
#include "tools/command/editing.h"
#include "tools/command/flags.h"
#include "tools/command/verb.h"

namespace dynmsg::command {

constexpr Verb kDel = {
    .name = "del",
    .summary = "Clear fields, or remove list elements and map entries.",
    .operands = {"PATH", 1, WordKind::kPath},
    .flags = kEditFlags,
    .details =
        "A oneof's name clears whichever member is set. #* selects all "
        "unknown fields. In a stream, \"del .\" drops the records that --where "
        "selects.",
    .examples =
        "dynmsg del -d shop.proto -t Order payment -i order.binpb\n"
        "dynmsg del -d shop.proto -t Order 'items[?price < 5]' order.binpb "
        "--dry-run",
    .run = RunStep<EditVerb::kDelete>,
};

}  // namespace dynmsg::command
