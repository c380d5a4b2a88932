load("//tools/toolchain:rules.bzl", "dynmsg_test")

dynmsg_test(
    name = "wire_test",
    srcs = glob(["**/*_test.cc"]),
    deps = [
        "//lib/wire",
        "//tests/support",
    ],
)
