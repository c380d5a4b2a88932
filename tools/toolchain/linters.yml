# For development only. clang supplies the built-in headers of clang-tidy.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=22
  - clang=22
  - buildifier=8.5.1
