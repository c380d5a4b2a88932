load("//tools/toolchain:rules.bzl", "dynmsg_test", "test_library")

test_library(
    name = "samples",
    srcs = ["samples.cc"],
    hdrs = ["samples.h"],
    deps = [
        "//lib/message",
        "//tests/message/java:replay",
    ],
)

dynmsg_test(
    name = "message_test",
    srcs = [
        "builder_test.cc",
        "limits_test.cc",
        "message_test.cc",
        "redaction_test.cc",
        "value_test.cc",
        "wrap_test.cc",
    ],
    data = [
        "//tests/data:wire/cases.tsv",
        "//tests/data:wire_schema",
    ],
    tags = ["threads"],
    deps = [
        ":samples",
        "//lib/message",
        "//tests/message/java:replay",
        "//tests/support",
        "//tests/support:schemas",
    ],
)
