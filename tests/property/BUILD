load("//tools/toolchain:rules.bzl", "dynmsg_test", "test_library")

test_library(
    name = "generators",
    srcs = [
        "byte_preservation.cc",
        "model.cc",
        "model_schema.cc",
        "random_bytes.cc",
        "random_edit.cc",
        "random_path.cc",
        "random_schema.cc",
        "random_text.cc",
        "reference_edit.cc",
        "reference_path.cc",
        "reference_wire.cc",
    ],
    hdrs = [
        "byte_preservation.h",
        "model.h",
        "model_schema.h",
        "random.h",
        "random_bytes.h",
        "random_edit.h",
        "random_path.h",
        "random_schema.h",
        "random_text.h",
        "reference_edit.h",
        "reference_path.h",
        "reference_wire.h",
    ],
    deps = [
        "//lib/base",
        "//lib/edit",
        "//lib/message",
        "//lib/path",
        "//lib/schema",
        "//tests/support",
    ],
)

dynmsg_test(
    name = "property_test",
    srcs = ["property_test.cc"],
    deps = [
        ":generators",
        "//lib/edit",
        "//lib/format",
        "//lib/message",
        "//lib/path",
        "//lib/schema",
        "//lib/source",
        "//tests/support",
        "//tests/support:schemas",
    ],
)
