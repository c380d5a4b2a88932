load("//tools/toolchain:rules.bzl", "dynmsg_layer")

dynmsg_layer(
    name = "format",
    deps = [
        "//lib/message",
    ],
)
