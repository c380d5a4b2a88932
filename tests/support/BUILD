load("//tools/toolchain:rules.bzl", "test_library", "tool_library")

package(default_visibility = ["//tests:__subpackages__"])

test_library(
    name = "support",
    srcs = ["files.cc"],
    hdrs = [
        "files.h",
        "status.h",
    ],
)

test_library(
    name = "schemas",
    srcs = ["schemas.cc"],
    hdrs = ["schemas.h"],
    deps = [
        ":support",
        "//lib/schema",
    ],
)

test_library(
    name = "sample",
    srcs = ["sample.cc"],
    hdrs = ["sample.h"],
    deps = [
        ":schemas",
        ":support",
        "//lib/format",
    ],
)

# --config=tsan links this into every program.
tool_library(
    name = "tsan_mutex",
    srcs = ["tsan_mutex.cc"],
    tags = ["manual"],
    visibility = ["//visibility:public"],
    alwayslink = True,
)
