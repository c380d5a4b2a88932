# What dynmsg links against, and protoc.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - libprotobuf=7.35.1
  - libabseil=20260526.0
  - re2=2025.11.05
  - gtest=1.17.0
  - gmock=1.17.0
  - benchmark=1.9.5
  - zlib=1.3.2
  - zstd=1.5.7
  - isa-l=2.32.1
  - leveldb=1.23
  - snappy=1.2.2
