load("//tools/toolchain:rules.bzl", "dynmsg_test")

dynmsg_test(
    name = "edit_test",
    srcs = glob(["**/*_test.cc"]),
    deps = [
        "//lib/edit",
        "//lib/path",
        "//lib/schema",
        "//tests/support",
        "//tests/support:sample",
        "//tests/support:schemas",
    ],
)
