"""Builds the relocatable archive that docs/install.md describes."""

load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain", "use_cpp_toolchain")

# Built into Bazel 7, whose rules_cc does not export them yet.
# buildifier: disable=native-cc-info
_CcInfo = CcInfo

# buildifier: disable=native-cc-common
_cc_common = cc_common

def _get_linker_inputs(target):
    return target[_CcInfo].linking_context.linker_inputs.to_list()

def _get_link_flags(target):
    return [flag for part in _get_linker_inputs(target) for flag in part.user_link_flags]

def _link_target(ctx, name, target, output_type, flags):
    """Links all of `target`'s code, without the run path of the build machine."""
    toolchain = find_cpp_toolchain(ctx)
    objects = [
        object
        for part in _get_linker_inputs(target)
        for library in part.libraries
        for object in library.pic_objects
    ]
    return _cc_common.link(
        name = name,
        actions = ctx.actions,
        cc_toolchain = toolchain,
        feature_configuration = _cc_common.configure_features(ctx = ctx, cc_toolchain = toolchain),
        compilation_outputs = _cc_common.create_compilation_outputs(pic_objects = depset(objects)),
        output_type = output_type,
        user_link_flags = flags + [
            flag
            for flag in _get_link_flags(target)
            if not flag.startswith("-Wl,-rpath,")
        ],
    )

def _archive_impl(ctx):
    command = _link_target(ctx, "bin/dynmsg", ctx.attr.command, "executable", [
        "-Wl,-rpath,$ORIGIN/../lib",
    ]).executable
    library = _link_target(ctx, "lib/dynmsg", ctx.attr.library, "dynamic_library", [
        "-Wl,-rpath,$ORIGIN",
        "-Wl,-soname,libdynmsg.so",
        "-Wl,--no-undefined",
    ]).library_to_link.resolved_symlink_dynamic_library

    headers = ctx.attr.library[_CcInfo].compilation_context.headers
    prebuilt = [flag for flag in _get_link_flags(ctx.attr.library) if flag.startswith("-L")][0]

    ctx.actions.run(
        executable = ctx.executable._pack,
        arguments = [
            ctx.outputs.out.path,
            command.path,
            library.path,
            prebuilt.removeprefix("-L").removesuffix("/lib"),
            ctx.files._templates[0].dirname,
        ] + [
            header.path
            for header in headers.to_list()
            if "/_virtual_includes/" in header.path
        ],
        inputs = depset([command, library] + ctx.files._templates, transitive = [headers]),
        outputs = [ctx.outputs.out],
        progress_message = "Packing %{output}",
        use_default_shell_env = True,
    )

archive = rule(
    implementation = _archive_impl,
    doc = "Packs the command and the library with the prebuilt libraries they use.",
    attrs = {
        "command": attr.label(providers = [_CcInfo], doc = "A library with main()."),
        "library": attr.label(providers = [_CcInfo]),
        "out": attr.output(),
        "_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
        "_pack": attr.label(default = "pack.sh", allow_single_file = True, executable = True, cfg = "exec"),
        "_templates": attr.label_list(
            default = ["dynmsg.pc.in", "dynmsgConfig.cmake", "dynmsgConfigVersion.cmake.in"],
            allow_files = True,
        ),
    },
    fragments = ["cpp"],
    toolchains = use_cpp_toolchain(),
)
