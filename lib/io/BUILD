load("//tools/toolchain:rules.bzl", "dynmsg_layer")

dynmsg_layer(
    name = "io",
    deps = [
        "//lib/wire",
        "@com_github_google_leveldb//:leveldb",
        "@isal",
        "@snappy",
        "@zlib",
        "@zstd",
    ],
)
