load("//tools/toolchain:rules.bzl", "dynmsg_test")
load(":pages.bzl", "page_examples")

# Every page with C++ examples, by the name of its test.
PAGES = {
    "builders": "docs/builders.md",
    "files": "docs/files.md",
    "formats": "docs/formats.md",
    "inspecting": "docs/inspecting.md",
    "library": "docs/library.md",
    "readme": "README.md",
}

[
    page_examples(
        name = name + "_page",
        page = page,
    )
    for name, page in PAGES.items()
]

dynmsg_test(
    name = "pages_test",
    srcs = [
        "page.cc",
        "page.h",
    ] + [name + "_page.cc" for name in PAGES],
    data = [
        "//examples:data",
        "//proto:sources",
    ],
    deps = [
        "//lib:dynmsg",
        "//tests/support",
    ],
)
