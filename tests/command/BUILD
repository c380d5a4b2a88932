load("//tools/toolchain:rules.bzl", "dynmsg_test", "test_library")

test_library(
    name = "shell",
    srcs = ["shell.cc"],
    hdrs = ["shell.h"],
    data = [
        "//examples:data",
        "//proto:sources",
        "//tools:dynmsg",
        "@com_google_protobuf//:protoc",
    ],
    visibility = ["//tests:__subpackages__"],
    deps = ["//tests/support"],
)

dynmsg_test(
    name = "command_test",
    srcs = glob(
        ["*_test.cc"],
        exclude = ["corpus_test.cc"],
    ) + [
        "cases.cc",
        "cases.h",
    ],
    data = [
        "//:pages",
        "//docs:pages",
    ],
    shard_count = 2,
    deps = [
        ":shell",
        "//tests/support",
        "@com_googlesource_code_re2//:re2",
    ],
)

dynmsg_test(
    name = "corpus_test",
    srcs = ["corpus_test.cc"],
    tags = ["corpus"],
    deps = [
        ":shell",
        "//tests/support",
    ],
)
