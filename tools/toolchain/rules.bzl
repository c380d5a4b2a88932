"""The rules that dynmsg's BUILD files use. All code gets Abseil and protobuf."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")
load(":dependencies.bzl", "ABSEIL_TARGETS")

# GCC takes the files of a translation unit for headers when it checks linkage.
_COPTS = ["-std=c++20", "-Wno-subobject-linkage"]

# Pairing loads of pointers and sizes that were just stored singly stalls the
# processor, and readers pass such views on for every record.
_LIBRARY_COPTS = _COPTS + ["-fno-tree-slp-vectorize"]

# Test code takes far longer to optimize than to run.
_TEST_COPTS = _COPTS + ["-O0", "-U_FORTIFY_SOURCE"]

_DEPS = ["@com_google_protobuf//:protobuf"] + [
    "@com_google_absl//%s:%s" % (package, name)
    for package, names in ABSEIL_TARGETS.items()
    for name in names
]

def _group_sources(name, srcs, testonly):
    """Returns `srcs` with its .cc files concatenated into one translation unit.

    Parsing protobuf's and Abseil's headers takes longer than compiling a typical
    source file, and a unit parses them once. #line directives keep the original
    locations in diagnostics. File-local names must be unique within a unit.
    """
    sources = [src for src in srcs if src.endswith(".cc")]
    if len(sources) < 2:
        return srcs
    native.genrule(
        name = name + "_unit",
        testonly = testonly,
        srcs = sources,
        outs = [name + ".unit.cc"],
        cmd = """awk 'FNR == 1 { print "#line 1 \\"" FILENAME "\\"" } 1' $(SRCS) >$@""",
        tags = ["translation_unit"],
        visibility = ["//visibility:private"],
    )
    return [name + ".unit.cc"] + [src for src in srcs if src not in sources]

def dynmsg_layer(name, deps = [], generated_srcs = []):
    """One layer of the library, with its internal headers.

    lib/a/b.h is included as "dynmsg/a/b.h". Only the later layers and the tests
    may depend on a layer; //lib:dynmsg exports only its public headers.

    Args:
      name: The layer's name, which is that of its package.
      deps: Earlier layers and other libraries.
      generated_srcs: Sources that the package generates.
    """
    cc_library(
        name = "headers",
        hdrs = native.glob(["**/*.h"]),
        include_prefix = "dynmsg",
        strip_include_prefix = "/lib",
        deps = deps + _DEPS,
    )
    cc_library(
        name = "objects",
        srcs = _group_sources(name, native.glob(["**/*.cc"]) + generated_srcs, False),
        copts = _LIBRARY_COPTS,
        implementation_deps = [":headers"],
        visibility = ["//lib:__pkg__"],
    )
    cc_library(
        name = name,
        visibility = ["//lib:from_" + name],
        deps = [":headers", ":objects"],
    )
    native.filegroup(
        name = "public_headers",
        srcs = native.glob(["*.h"], allow_empty = True),
        visibility = ["//lib:__pkg__"],
    )

def dynmsg_public_library(name, hdrs, layers, **kwargs):
    """The public headers of `layers`, linked with all their code."""
    cc_library(
        name = name,
        hdrs = hdrs + [layer + ":public_headers" for layer in layers],
        include_prefix = "dynmsg",
        strip_include_prefix = "/lib",
        deps = [layer + ":objects" for layer in layers] + _DEPS,
        **kwargs
    )

def tool_library(name, srcs = [], deps = [], copts = [], testonly = False, **kwargs):
    """Code outside the library, included by its path in the repository."""
    cc_library(
        name = name,
        testonly = testonly,
        srcs = _group_sources(name, srcs, testonly),
        copts = _COPTS + copts,
        deps = deps + _DEPS,
        **kwargs
    )

def tool_binary(name, srcs = [], deps = [], copts = [], testonly = False, **kwargs):
    """A program."""
    cc_binary(
        name = name,
        testonly = testonly,
        srcs = _group_sources(name, srcs, testonly),
        copts = _COPTS + copts,
        deps = deps + _DEPS,
        **kwargs
    )

def test_library(name, srcs = [], deps = [], **kwargs):
    """Code that tests share."""
    cc_library(
        name = name,
        testonly = True,
        srcs = _group_sources(name, srcs, True),
        copts = _TEST_COPTS,
        deps = deps + _DEPS + ["@com_google_googletest//:gtest"],
        **kwargs
    )

def dynmsg_test(name, srcs = [], deps = [], **kwargs):
    """A GoogleTest program."""
    cc_test(
        name = name,
        srcs = _group_sources(name, srcs, True),
        copts = _TEST_COPTS,
        deps = deps + _DEPS + ["@com_google_googletest//:gtest_main"],
        **kwargs
    )

def descriptor_set(name, srcs, import_root = None, **kwargs):
    """Compiles `srcs` to NAME.desc, with their imports and comments.

    Args:
      name: The target's name.
      srcs: The .proto files, with all that they import but the well-known ones.
      import_root: The directory that imports are relative to; by default the package.
      **kwargs: Passed to genrule.
    """
    native.genrule(
        name = name,
        srcs = srcs,
        outs = [name + ".desc"],
        cmd = "$(execpath @com_google_protobuf//:protoc) --include_imports --include_source_info" +
              " -I%s -o $@ $(SRCS)" % (import_root or native.package_name()),
        tools = ["@com_google_protobuf//:protoc"],
        **kwargs
    )
