load("//tools/toolchain:rules.bzl", "descriptor_set", "dynmsg_test", "test_library")

package(default_visibility = ["//tests:__subpackages__"])

descriptor_set(
    name = "oracle",
    srcs = glob(["schemas/*.proto"]),
    import_root = package_name() + "/schemas",
)

# Compiled in, so that java_replay runs from any directory.
genrule(
    name = "oracle_bytes",
    srcs = [":oracle"],
    outs = ["oracle_descriptor_set.cc"],
    cmd = "$(execpath //lib/load:internal/embed_bytes.sh) tests/message/java/oracle_descriptor_set.h dynmsg::test::GetOracleDescriptorSet <$< >$@",
    tools = ["//lib/load:internal/embed_bytes.sh"],
)

test_library(
    name = "replay",
    srcs = [
        "java_methods.cc",
        "oracle_descriptor_set.cc",
        "oracle_descriptor_set.h",
        "script_call.cc",
        "script_interpreter.cc",
        "script_values.cc",
    ],
    hdrs = [
        "script_call.h",
        "script_interpreter.h",
        "script_values.h",
    ],
    deps = ["//lib/message"],
)

test_library(
    name = "scripts",
    srcs = [
        "random_script.cc",
        "random_values.cc",
        "transcript.cc",
    ],
    hdrs = [
        "random_script.h",
        "random_values.h",
        "transcript.h",
    ],
    deps = [
        ":replay",
        "//lib/message",
        "//tests/support",
    ],
)

dynmsg_test(
    name = "replay_test",
    srcs = ["replay_test.cc"],
    data = ["quirks.tsv"] + glob(["cases/*.tsv"]),
    deps = [
        ":replay",
        ":scripts",
        "//tests/support",
    ],
)

# Needs Debian's libprotobuf-java, protobuf-compiler and default-jdk-headless.
dynmsg_test(
    name = "live_oracle_test",
    srcs = ["live_oracle_test.cc"],
    tags = [
        "corpus",
        "manual",
    ],
    deps = [
        ":scripts",
        "//tests/support",
    ],
)
