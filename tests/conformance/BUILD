load("//tools/toolchain:rules.bzl", "tool_binary")

# tests/conformance/run builds it and runs protobuf's suite against it.
tool_binary(
    name = "testee",
    testonly = True,
    srcs = ["testee.cc"],
    tags = ["manual"],
    deps = ["//lib:dynmsg"],
)
