#include "dynmsg/edit/edit.h"
#include "tools/command/editing.h"
#include "tools/command/flags.h"
#include "tools/command/verb.h"

namespace dynmsg::command {

constexpr Verb kSub = {
    .name = "sub",
    .summary = "Replace text in strings and bytes.",
    .operands = {"PATH REGEX REPLACEMENT", 3, WordKind::kPath},
    .flags = kEditFlags,
    .details =
        "Every match of the RE2 expression is replaced, in each value that "
        "PATH selects. In REPLACEMENT, \\1 to \\9 are its groups and \\0 "
        "is the whole match.",
    .examples =
        "dynmsg sub -d shop.proto -t Order 'items[*].sku' '^tea-(.*)' "
        "'\\1-tea' -i order.binpb",
    .run = RunStep<EditVerb::kSubstitute>,
};

}  // namespace dynmsg::command
