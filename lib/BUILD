load("//tools/toolchain:rules.bzl", "dynmsg_public_library")

# A layer is visible to the layers after it, through the group from_LAYER.
LAYERS = [
    "base",
    "wire",
    "io",
    "schema",
    "source",
    "message",
    "format",
    "load",
    "path",
    "edit",
    "inspect",
    "file",
]

[
    package_group(
        name = "from_" + layer,
        packages = ["//lib/" + user for user in LAYERS[position:]] + [
            "//lib",
            "//tests/...",
        ],
    )
    for position, layer in enumerate(LAYERS)
]

dynmsg_public_library(
    name = "dynmsg",
    hdrs = ["dynmsg.h"],
    layers = ["//lib/" + layer for layer in LAYERS],
    visibility = ["//visibility:public"],
)
