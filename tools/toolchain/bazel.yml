# Bazel has a prefix of its own because it pins an older protobuf.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - bazel=7.7.1
