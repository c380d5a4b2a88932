# For fuzzing only: clang with libFuzzer and the sanitizers.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clangxx=22
  - compiler-rt=22
  - llvm-tools=22
