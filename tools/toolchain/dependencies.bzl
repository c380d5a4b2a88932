"""Declares dynmsg's dependencies, under the labels that their makers use."""

load("@bazel_tools//tools/build_defs/repo:utils.bzl", "maybe")

# The parts of Abseil that dynmsg uses, by package.
ABSEIL_TARGETS = {
    "absl/algorithm": ["container"],
    "absl/base": ["base", "core_headers", "no_destructor"],
    "absl/cleanup": ["cleanup"],
    "absl/container": ["btree", "flat_hash_map", "flat_hash_set", "inlined_vector", "node_hash_map"],
    "absl/functional": ["any_invocable", "function_ref"],
    "absl/hash": ["hash"],
    "absl/log": ["globals", "initialize"],
    "absl/memory": ["memory"],
    "absl/numeric": ["bits", "int128"],
    "absl/status": ["status", "status_macros", "statusor"],
    "absl/strings": ["cord", "str_format", "strings"],
    "absl/synchronization": ["synchronization"],
    "absl/time": ["time"],
    "absl/types": ["span"],
}

# Repository -> label in it -> target of prefix.BUILD that serves it.
_ALIASES = {
    "com_github_google_benchmark": {":benchmark": "benchmark"},
    "com_github_google_leveldb": {":leveldb": "leveldb"},
    "com_google_absl": {
        package + ":" + name: "absl"
        for package, names in ABSEIL_TARGETS.items()
        for name in names
    },
    "com_google_googletest": {":gtest": "gtest", ":gtest_main": "gtest_main"},
    "com_google_protobuf": {
        ":descriptor_proto_srcs": "well_known_type_protos",
        ":protobuf": "protobuf",
        ":protoc": "bin/protoc",
        ":well_known_type_protos": "well_known_type_protos",
        "third_party/utf8_range:utf8_validity": "utf8_validity",
        "upb:upb": "upb",
    },
    "com_googlesource_code_re2": {":re2": "re2"},
    "isal": {":isal": "isal"},
    "snappy": {":snappy": "snappy"},
    "zlib": {":zlib": "zlib"},
    "zstd": {":zstd": "zstd"},
}

def _prefix_impl(ctx):
    prefix = ctx.getenv("DYNMSG_PREFIX")
    if not prefix:
        ctx.watch(Label(":libraries.yml"))
        result = ctx.execute([ctx.path(Label(":install")), "libraries"], timeout = 1800)
        if result.return_code != 0:
            fail(result.stderr + "Or set DYNMSG_PREFIX to a directory with the packages of libraries.yml.")
        prefix = result.stdout.strip()
    for entry in ["bin/protoc", "include", "lib/libupb.a"]:
        ctx.symlink(prefix + "/" + entry, entry)
    abseil = sorted([
        "-l" + path.basename.removeprefix("lib").removesuffix(".so")
        for path in ctx.path(prefix + "/lib").readdir()
        if path.basename.startswith("libabsl_") and path.basename.endswith(".so")
    ])
    ctx.file("prefix.bzl", "LIB_DIR = %r\nABSEIL_LINKOPTS = %r\n" % (prefix + "/lib", abseil))
    ctx.symlink(Label(":prefix.BUILD"), "BUILD")

_prefix = repository_rule(implementation = _prefix_impl, local = True)

def _aliases_impl(ctx):
    packages = {}
    for label, actual in ctx.attr.aliases.items():
        package, name = label.split(":")
        packages.setdefault(package, []).append(
            'alias(name = "%s", actual = "@dynmsg_prefix//:%s", visibility = ["//visibility:public"])\n' % (name, actual),
        )
    for package, aliases in packages.items():
        ctx.file((package or ".") + "/BUILD", "".join(aliases))

_aliases = repository_rule(
    implementation = _aliases_impl,
    attrs = {"aliases": attr.string_dict()},
)

# buildifier: disable=unnamed-macro
def dynmsg_dependencies():
    """Declares each dependency that the calling workspace does not have yet."""
    maybe(_prefix, name = "dynmsg_prefix")
    for name, aliases in _ALIASES.items():
        maybe(_aliases, name = name, aliases = aliases)
