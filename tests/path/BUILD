load("//tools/toolchain:rules.bzl", "dynmsg_test")

dynmsg_test(
    name = "path_test",
    srcs = glob(["**/*_test.cc"]),
    tags = ["threads"],
    deps = [
        "//lib/format",
        "//lib/path",
        "//tests/support:sample",
    ],
)
