load("//tools/toolchain:rules.bzl", "tool_binary")

tool_binary(
    name = "builder_bench",
    srcs = ["builder_bench.cc"],
    deps = [
        "//lib:dynmsg",
        "@com_github_google_benchmark//:benchmark",
    ],
)

tool_binary(
    name = "bench",
    srcs = [
        "bare_loop.cc",
        "baseline_path.cc",
        "baseline_path.h",
        "baselines.h",
        "bench.cc",
        "comparison.cc",
        "comparison.h",
        "dynamic_message_baseline.cc",
        "upb_baseline.cc",
        "workloads.h",
    ],
    visibility = ["//tools:__pkg__"],
    deps = [
        "//lib:dynmsg",
        "@com_github_google_benchmark//:benchmark",
        "@com_google_protobuf//upb",
        "@com_googlesource_code_re2//:re2",
    ],
)
