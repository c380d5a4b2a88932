load("//tools/toolchain:rules.bzl", "dynmsg_test")

dynmsg_test(
    name = "file_test",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    data = [
        "//examples:data",
        "//proto:sources",
    ],
    tags = ["threads"],
    deps = [
        "//lib:dynmsg",
        "//tests/support",
    ],
)
