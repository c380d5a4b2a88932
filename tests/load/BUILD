load("//tools/toolchain:rules.bzl", "dynmsg_test", "test_library")

test_library(
    name = "descriptor_sets",
    srcs = ["descriptor_sets.cc"],
    hdrs = ["descriptor_sets.h"],
    deps = [
        "//lib/load",
        "//tests/support",
        "//tests/support:schemas",
    ],
)

dynmsg_test(
    name = "load_test",
    srcs = glob(
        ["**/*_test.cc"],
        exclude = [
            "corpus_test.cc",
            "lazy_test.cc",
        ],
    ),
    data = [
        "//examples:data",
        "//proto:shop",
        "//proto:sources",
        "//proto:tensorflow",
    ],
    deps = [
        ":descriptor_sets",
        "//lib/base",
        "//lib/format",
        "//lib/io",
        "//lib/load",
        "//lib/message",
        "//tests/support",
        "//tests/support:schemas",
    ],
)

dynmsg_test(
    name = "lazy_test",
    srcs = ["lazy_test.cc"],
    tags = ["threads"],
    deps = [
        ":descriptor_sets",
        "//lib/base",
        "//lib/load",
        "//lib/message",
        "//lib/schema",
        "//tests/support",
        "//tests/support:schemas",
    ],
)

dynmsg_test(
    name = "corpus_test",
    srcs = ["corpus_test.cc"],
    tags = ["corpus"],
    deps = [
        "//lib/format",
        "//lib/load",
        "//lib/message",
        "//tests/support",
    ],
)
