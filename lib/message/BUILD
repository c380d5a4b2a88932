load("//tools/toolchain:rules.bzl", "dynmsg_layer")

dynmsg_layer(
    name = "message",
    deps = ["//lib/source"],
)
