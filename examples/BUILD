load("//tools/toolchain:rules.bzl", "tool_binary")

package(default_visibility = ["//visibility:public"])

exports_files(["restock.out"])

filegroup(
    name = "data",
    srcs = glob(["data/*"]),
)

tool_binary(
    name = "restock",
    srcs = ["restock.cc"],
    deps = ["//lib:dynmsg"],
)
