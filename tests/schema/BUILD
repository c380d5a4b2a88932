load("//tools/toolchain:rules.bzl", "dynmsg_test")

dynmsg_test(
    name = "schema_test",
    srcs = glob(["**/*_test.cc"]),
    deps = [
        "//lib/base",
        "//lib/schema",
        "//lib/wire",
        "//tests/support",
        "//tests/support:schemas",
    ],
)
