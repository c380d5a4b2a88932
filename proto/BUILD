load("//tools/toolchain:rules.bzl", "descriptor_set")

package(default_visibility = ["//visibility:public"])

# Wire-compatible with TensorFlow's types of the same names.
descriptor_set(
    name = "tensorflow",
    srcs = glob(["tensorflow/*.proto"]),
)

descriptor_set(
    name = "shop",
    srcs = ["shop.proto"],
)

filegroup(
    name = "sources",
    srcs = glob(["**/*.proto"]),
)
