# For tests/conformance/run only. The runner needs a newer glibc and libstdc++
# than some systems have, and npm fetches it.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - sysroot_linux-64=2.39
  - libstdcxx
  - nodejs=22
