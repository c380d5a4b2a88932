load("//tools/toolchain:rules.bzl", "dynmsg_layer")

exports_files(["internal/embed_bytes.sh"])

genrule(
    name = "builtin_set",
    srcs = [
        "@com_google_protobuf//:descriptor_proto_srcs",
        "@com_google_protobuf//:well_known_type_protos",
    ],
    outs = ["builtin_set.cc"],
    cmd = """
      set -- $(SRCS)
      $(execpath @com_google_protobuf//:protoc) --include_source_info -I"$${1%/google/protobuf/*}" -o /dev/stdout "$$@" |
        $(execpath internal/embed_bytes.sh) dynmsg/load/internal/builtin_set.h dynmsg::internal::GetBuiltinDescriptorSet >$@
    """,
    tools = [
        "internal/embed_bytes.sh",
        "@com_google_protobuf//:protoc",
    ],
)

dynmsg_layer(
    name = "load",
    generated_srcs = ["builtin_set.cc"],
    deps = [
        "//lib/format",
        "//lib/io",
    ],
)
