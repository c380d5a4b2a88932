load("//tools/toolchain:rules.bzl", "descriptor_set")

package(default_visibility = ["//tests:__subpackages__"])

exports_files(["wire/cases.tsv"])

descriptor_set(
    name = "wire_schema",
    srcs = glob(["wire/*.proto"]),
    import_root = "tests/data/wire",
)
