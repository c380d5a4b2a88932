# For tests/docs/with_other_programs only.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - buf=1.66
  - onnx=1.22
  - parallel
  - protobuf=7.35.1
  - zsh
