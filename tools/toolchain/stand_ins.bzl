"""Replaces the rule sets that Bazel 7 would download for any workspace."""

_FORWARD = "def {0}(**kwargs):\n    native.{0}(**kwargs)\n"
_EMPTY = "def {0}(**kwargs):\n    pass\n"

def _stub_repository_impl(ctx):
    ctx.file("BUILD")
    ctx.file(ctx.path(ctx.attr.path).dirname.get_child("BUILD"))
    ctx.file(ctx.attr.path, ctx.attr.content)

_stub_repository = repository_rule(
    implementation = _stub_repository_impl,
    attrs = {"content": attr.string(), "path": attr.string()},
)

# buildifier: disable=unnamed-macro
def offline_stand_ins():
    """Lets a workspace that only builds C++ do so without downloads."""
    _stub_repository(
        name = "rules_cc",
        path = "cc/defs.bzl",
        content = "".join([
            _FORWARD.format("cc_" + kind)
            for kind in ["binary", "import", "library", "test", "toolchain", "toolchain_suite"]
        ]),
    )
    _stub_repository(
        name = "bazel_skylib",
        path = "bzl_library.bzl",
        content = _EMPTY.format("bzl_library"),
    )
    _stub_repository(
        name = "rules_shell",
        path = "shell/sh_test.bzl",
        content = _FORWARD.format("sh_test"),
    )
    _stub_repository(
        name = "rules_python",
        path = "python/defs.bzl",
        content = _EMPTY.format("py_binary") + _EMPTY.format("py_test"),
    )
