load("//tools/toolchain:rules.bzl", "dynmsg_layer")

dynmsg_layer(
    name = "file",
    deps = [
        "//lib/edit",
        "//lib/inspect",
        "//lib/io",
        "//lib/load",
    ],
)
