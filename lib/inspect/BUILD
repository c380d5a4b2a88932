load("//tools/toolchain:rules.bzl", "dynmsg_layer")

dynmsg_layer(
    name = "inspect",
    deps = [
        "//lib/path",
        "@com_googlesource_code_re2//:re2",
    ],
)
