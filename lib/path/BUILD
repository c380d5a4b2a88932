load("//tools/toolchain:rules.bzl", "dynmsg_layer")

dynmsg_layer(
    name = "path",
    deps = [
        "//lib/format",
        "@com_googlesource_code_re2//:re2",
    ],
)
