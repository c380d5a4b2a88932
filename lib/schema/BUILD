load("//tools/toolchain:rules.bzl", "dynmsg_layer")

dynmsg_layer(
    name = "schema",
    deps = ["//lib/wire"],
)
