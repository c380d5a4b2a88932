load("//tools/toolchain:rules.bzl", "dynmsg_layer")

dynmsg_layer(
    name = "source",
    deps = ["//lib/schema"],
)
