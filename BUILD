exports_files(glob(
    ["*.md"],
    allow_empty = True,
))

filegroup(
    name = "pages",
    srcs = glob(
        ["*.md"],
        allow_empty = True,
    ),
    visibility = ["//tests:__subpackages__"],
)
