#include "dynmsg/edit/edit.h"
#include "tools/command/editing.h"
#include "tools/command/flags.h"
#include "tools/command/verb.h"

namespace dynmsg::command {

constexpr Verb kMerge = {
    .name = "merge",
    .summary = "Merge a value into a message, list or map.",
    .operands = {"PATH VALUE", 2, WordKind::kPath},
    .flags = kEditFlags | kValueFlags,
    .details =
        "As in protobuf's mergeFrom, scalars are replaced, lists grow and "
        "messages merge. The path \".\" is the whole message.",
    .examples =
        "dynmsg merge -d shop.proto -t Order . '{\"status\": \"OPEN\"}' -i "
        "order.binpb\n"
        "dynmsg merge -d shop.proto -t Order . --value-file order.txtpb "
        "order.binpb --dry-run",
    .run = RunStep<EditVerb::kMerge>,
};

}  // namespace dynmsg::command
