load("//tools/toolchain:rules.bzl", "tool_binary")

tool_binary(
    name = "java_replay",
    testonly = True,
    srcs = ["java_replay.cc"],
    deps = ["//tests/message/java:replay"],
)
