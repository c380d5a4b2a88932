# The BUILD file of @dynmsg_prefix: prebuilt libraries under one prefix.

load("@rules_cc//cc:defs.bzl", "cc_library")
load(":prefix.bzl", "ABSEIL_LINKOPTS", "LIB_DIR")

package(default_visibility = ["//visibility:public"])

exports_files(["bin/protoc"])

cc_library(
    name = "prefix",
    includes = ["include"],
    linkopts = [
        "-L" + LIB_DIR,
        "-Wl,-rpath," + LIB_DIR,
        "-Wl,--as-needed",
        "-pthread",
    ],
)

cc_library(
    name = "absl",
    hdrs = glob(["include/absl/**"]),
    linkopts = ["-Wl,--as-needed"] + ABSEIL_LINKOPTS,
    deps = [":prefix"],
)

cc_library(
    name = "utf8_validity",
    hdrs = glob(["include/utf8_*.h"]),
    linkopts = ["-lutf8_validity"],
    deps = [":absl"],
)

cc_library(
    name = "protobuf",
    hdrs = glob(["include/google/**"]),
    defines = ["PROTOBUF_USE_DLLS"],
    linkopts = ["-lprotobuf"],
    deps = [":utf8_validity"],
)

filegroup(
    name = "well_known_type_protos",
    srcs = glob(["include/google/protobuf/**/*.proto"]),
)

cc_library(
    name = "upb",
    srcs = ["lib/libupb.a"],
    hdrs = glob(["include/upb/**"]),
    deps = [":protobuf"],
)

cc_library(
    name = "re2",
    hdrs = glob(["include/re2/**"]),
    linkopts = ["-lre2"],
    deps = [":absl"],
)

cc_library(
    name = "gtest",
    hdrs = glob([
        "include/gmock/**",
        "include/gtest/**",
    ]),
    linkopts = [
        "-lgmock",
        "-lgtest",
    ],
    deps = [":prefix"],
)

cc_library(
    name = "gtest_main",
    linkopts = ["-lgmock_main"],
    deps = [":gtest"],
)

cc_library(
    name = "benchmark",
    hdrs = glob(["include/benchmark/**"]),
    linkopts = ["-lbenchmark"],
    deps = [":prefix"],
)

cc_library(
    name = "zlib",
    hdrs = [
        "include/zconf.h",
        "include/zlib.h",
    ],
    linkopts = ["-lz"],
    deps = [":prefix"],
)

cc_library(
    name = "zstd",
    hdrs = glob(["include/zstd*.h"]),
    linkopts = ["-lzstd"],
    deps = [":prefix"],
)

cc_library(
    name = "isal",
    hdrs = ["include/isa-l/crc.h"],
    linkopts = ["-lisal"],
    deps = [":prefix"],
)

cc_library(
    name = "leveldb",
    hdrs = glob(["include/leveldb/**"]),
    linkopts = ["-lleveldb"],
    deps = [":prefix"],
)

# LevelDB's package depends on it.
cc_library(
    name = "snappy",
    hdrs = glob(["include/snappy*.h"]),
    linkopts = ["-lsnappy"],
    deps = [":prefix"],
)
