workspace(name = "dynmsg")

load("//tools/toolchain:dependencies.bzl", "dynmsg_dependencies")
load("//tools/toolchain:stand_ins.bzl", "offline_stand_ins")

offline_stand_ins()

dynmsg_dependencies()
