load("//tools/toolchain:rules.bzl", "dynmsg_test")

dynmsg_test(
    name = "tensorflow_test",
    srcs = ["tensorflow_test.cc"],
    data = ["//proto:tensorflow"],
    tags = ["corpus"],
    deps = [
        "//lib/schema",
        "//tests/support",
        "//tests/support:schemas",
    ],
)
