load("//tools/toolchain:rules.bzl", "dynmsg_test", "test_library")

test_library(
    name = "samples",
    srcs = ["samples.cc"],
    hdrs = ["samples.h"],
    deps = [
        "//lib/format",
        "//tests/support:schemas",
    ],
)

dynmsg_test(
    name = "inspect_test",
    srcs = glob(
        ["**/*_test.cc"],
        exclude = ["corpus_test.cc"],
    ),
    deps = [
        ":samples",
        "//lib/inspect",
        "//lib/load",
    ],
)

dynmsg_test(
    name = "corpus_test",
    srcs = ["corpus_test.cc"],
    tags = ["corpus"],
    deps = [
        "//lib/inspect",
        "//lib/io",
        "//lib/load",
        "//tests/support",
    ],
)
