#include "dynmsg/edit/edit.h"
#include "tools/command/editing.h"
#include "tools/command/flags.h"
#include "tools/command/verb.h"

namespace dynmsg::command {

constexpr Verb kKeep = {
    .name = "keep",
    .summary = "Delete everything but some paths.",
    .operands = {.usage = "PATH...",
                 .count = 1,
                 .kind = WordKind::kPath,
                 .last_repeats = true},
    .flags = kEditFlags,
    .details =
        "It takes one PATH, which may be several joined by commas, or several "
        "if -- or -i comes between them and the inputs. Unknown fields go too, "
        "unless a path names them.\n"
        "The paths must match in every input file. With --where, it needs "
        "--unselected.",
    .examples =
        "dynmsg keep -d shop.proto -t Order id 'items[*].sku' --to text -- "
        "order.binpb\n"
        "dynmsg keep -d shop.proto -t Order id,customer.name orders.jsonl",
    .run = RunStep<EditVerb::kKeep>,
};

}  // namespace dynmsg::command
