load("//tools/toolchain:rules.bzl", "dynmsg_layer")

dynmsg_layer(
    name = "base",
    deps = ["@com_google_protobuf//third_party/utf8_range:utf8_validity"],
)
