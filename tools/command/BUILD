load("//tools/toolchain:rules.bzl", "tool_library")

tool_library(
    name = "main",
    srcs = glob([
        "**/*.cc",
        "*.h",
    ]),
    # The library does the work, so optimizing this would only slow the build.
    copts = ["-O1"],
    visibility = ["//tools:__subpackages__"],
    deps = ["//lib:dynmsg"],
    alwayslink = True,
)
