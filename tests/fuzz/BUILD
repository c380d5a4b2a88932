load("//tools/toolchain:rules.bzl", "dynmsg_test", "test_library", "tool_binary")

test_library(
    name = "targets",
    srcs = [
        "edit_fuzzer.cc",
        "framing_fuzzer.cc",
        "json_fuzzer.cc",
        "path_fuzzer.cc",
        "sample.cc",
        "sample.h",
        "schema_fuzzer.cc",
        "wire_fuzzer.cc",
    ],
    hdrs = ["target.h"],
    deps = [
        "//lib/edit",
        "//lib/format",
        "//lib/io",
        "//lib/load",
        "//lib/message",
        "//lib/path",
        "//lib/source",
        "//tests/io:streams",
        "//tests/support",
    ],
)

dynmsg_test(
    name = "replay_test",
    srcs = ["replay_test.cc"],
    data = glob(["findings/*"]),
    deps = [":targets"],
)

# Needs clang; the script `run` builds it.
tool_binary(
    name = "fuzzer",
    testonly = True,
    srcs = ["entry.cc"],
    linkopts = ["-fsanitize=fuzzer"],
    tags = ["manual"],
    deps = [":targets"],
)
