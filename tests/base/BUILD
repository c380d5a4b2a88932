load("//tools/toolchain:rules.bzl", "dynmsg_test")

dynmsg_test(
    name = "base_test",
    srcs = glob(["**/*_test.cc"]),
    deps = [
        "//lib/base",
        "//tests/support",
    ],
)
