#include "dynmsg/edit/edit.h"
#include "tools/command/editing.h"
#include "tools/command/flags.h"
#include "tools/command/verb.h"

namespace dynmsg::command {

constexpr Verb kAdd = {
    .name = "add",
    .summary = "Append or insert list elements.",
    .operands = {.usage = "PATH VALUE...",
                 .count = 2,
                 .kind = WordKind::kPath,
                 .last_repeats = true},
    .flags = kEditFlags | kValueFlags | FlagSet{Flag::kAt},
    .details =
        "It takes one VALUE, or several if -- or -i comes between them and the "
        "inputs.",
    .examples =
        "dynmsg add -d shop.proto -t Order 'items[0].tags' sale new -i "
        "order.binpb\n"
        "dynmsg add -d shop.proto -t Order --at 0 items 'sku: \"spoon\"' -i "
        "order.binpb",
    .run = RunStep<EditVerb::kAdd>,
};

}  // namespace dynmsg::command
