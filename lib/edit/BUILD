load("//tools/toolchain:rules.bzl", "dynmsg_layer")

dynmsg_layer(
    name = "edit",
    deps = ["//lib/path"],
)
