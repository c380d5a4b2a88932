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
    name = "format_test",
    srcs = glob(
        ["**/*_test.cc"],
        exclude = ["corpus_test.cc"],
    ),
    deps = [
        ":samples",
        "//lib/format",
    ],
)

dynmsg_test(
    name = "corpus_test",
    srcs = ["corpus_test.cc"],
    tags = ["corpus"],
    deps = [
        ":samples",
        "//lib/io",
    ],
)
