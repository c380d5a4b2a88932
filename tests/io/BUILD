load("//tools/toolchain:rules.bzl", "dynmsg_test", "test_library")

test_library(
    name = "streams",
    srcs = ["streams.cc"],
    hdrs = ["streams.h"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//lib/io",
        "//tests/support",
    ],
)

dynmsg_test(
    name = "io_test",
    srcs = [
        "checkpoint_test.cc",
        "input_test.cc",
        "internal/records/checksum_test.cc",
        "output_test.cc",
        "records_test.cc",
    ],
    # Outside the sandbox, root can test files of another owner.
    tags = ["no-sandbox"],
    deps = [
        ":streams",
        "@com_github_google_leveldb//:leveldb",
    ],
)

dynmsg_test(
    name = "threads_test",
    srcs = ["threads_test.cc"],
    tags = ["threads"],
    deps = [":streams"],
)

dynmsg_test(
    name = "corpus_test",
    srcs = ["corpus_test.cc"],
    tags = ["corpus"],
    deps = [":streams"],
)
