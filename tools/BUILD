load("//tools/toolchain:rules.bzl", "tool_binary")

tool_binary(
    name = "dynmsg",
    visibility = ["//visibility:public"],
    deps = ["//tools/command:main"],
)

alias(
    name = "archive",
    actual = "//tools/archive",
)

alias(
    name = "bench",
    actual = "//tools/benchmarks:bench",
)
