load("//tools/toolchain:rules.bzl", "dynmsg_test")

dynmsg_test(
    name = "source_test",
    srcs = glob(["**/*_test.cc"]),
    data = [
        "//tests/data:wire/cases.tsv",
        "//tests/data:wire_schema",
    ],
    deps = [
        "//lib/message",
        "//tests/support",
        "//tests/support:schemas",
    ],
)
