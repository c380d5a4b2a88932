load("@rules_shell//shell:sh_test.bzl", "sh_test")

sh_test(
    name = "restock_test",
    srcs = ["restock_test.sh"],
    data = [
        "//examples:data",
        "//examples:restock",
        "//examples:restock.out",
        "//proto:sources",
    ],
)
