load("//tools/toolchain:rules.bzl", "dynmsg_layer")

dynmsg_layer(
    name = "wire",
    deps = ["//lib/base"],
)
