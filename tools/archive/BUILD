load(":archive.bzl", "archive")

archive(
    name = "archive",
    out = "dynmsg.tar.gz",
    command = "//tools/command:main",
    library = "//lib:dynmsg",
    visibility = ["//tools:__pkg__"],
)
